"""The methods of numbers, and the functions of several: sum(), `math` and `statistics`."""

import math
import operator
import statistics
import sys
import typing
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.primitives import (
    REAL,
    One,
    Whole,
    bits,
    count_bits,
    leading_zeros,
    methods_of,
    refuse,
    stands_for,
)

_COMPENSATES = sys.version_info >= (3, 12)


@methods_of(int)
class _IntMethods:
    def bit_count(self: Any) -> Any:
        return count_bits(abs(self))

    def bit_length(self: Any) -> Any:
        return 64 - leading_zeros(abs(self))


@methods_of(np.generic)
class _ScalarMethods:
    def item(self: Any) -> Any:
        if isinstance(self, np.bool_):
            return bool(self)
        return int(self) if isinstance(self, np.integer) else float(self)


@stands_for(operator.index)
def index(value: One) -> int:
    """An int, or what may stand for one as an index."""
    assert isinstance(value, Whole)
    return int(value)


@stands_for(int)
def _zero() -> int:
    return 0


@stands_for(float)
def _zero_float() -> float:
    return 0.0


class _Binary:
    """The result of bin(), which is only for counting bits."""

    _fields = ("number",)
    number: int

    def __init__(self, number: int) -> None: ...

    def count(self, digit: One, /) -> int:
        return self.number.bit_count() if digit == "1" else refuse("this use of bin()")


@stands_for(bin)
def _bin(number: Any, /) -> _Binary:
    return _Binary(index(number))


REAL[_Binary] = str


@stands_for(divmod)
def _divmod(left: Any, right: Any, /) -> tuple[Any, Any]:
    return left // right, left % right


@stands_for(pow)
def _pow(base: Any, exp: Any) -> Any:
    return base**exp


@stands_for(math.pow)
def _math_pow(base: Any, exponent: Any, /) -> Any:
    return _real(base) ** _real(exponent)


def _real(value: One) -> float:
    assert isinstance(value, int | float | np.generic)
    return float(value)


@stands_for(math.log)
def _log(value: Any, base: Any, /) -> float:
    return math.log(value) / math.log(base)


@stands_for(round)
def _round(number: One, ndigits: One) -> Any:
    if ndigits is None:
        return round(number)
    assert 0 <= ndigits <= 15
    if isinstance(number, int):
        return int(number)
    scale = float(10 ** index(ndigits))
    scaled = number * scale
    assert abs(scaled) < 1e9
    if type(number) is float:
        # Python rounds the exact value, which the product may have moved across a half.
        assert abs(scaled % 1 - 0.5) > 1e-6
    elif type(number) is not np.float64:
        refuse("round() of this number to so many digits")
    rounded = round(scaled) / scale
    return type(number)(rounded if rounded else number * 0.0)


@stands_for(math.copysign)
def _copysign(size: Any, sign: Any, /) -> float:
    return -abs(_real(size)) if bits(_real(sign)) < 0 else abs(_real(size))


@stands_for(math.comb)
def _comb(n: Any, k: Any, /) -> int:
    total, chosen, ways = index(n), index(k), 1
    assert min(total, chosen) >= 0
    for step in range(min(chosen, total - chosen)):
        ways = ways * (total - step) // (step + 1)
    return ways if chosen <= total else 0


@stands_for(math.factorial)
def _factorial(n: Any, /) -> Any:
    assert n >= 0
    return _prod(range(2, index(n) + 1))


@stands_for(math.prod)
def _prod(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@stands_for(math.isclose)
def _isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> bool:
    first, second = _real(a), _real(b)
    assert min(rel_tol, abs_tol) >= 0
    gap = abs(first - second)
    assert math.isfinite(gap)
    return bool(gap <= rel_tol * max(abs(first), abs(second)) or gap <= abs_tol)


def sum_from(start: One) -> Any:
    """A sum so far: its total, what rounding has lost, and whether Python makes up for that.

    It has done so since 3.12, for as long as it adds only floats and ints of its own.
    """
    assert not isinstance(start, str)
    return start, 0.0, _COMPENSATES and (type(start) is int or type(start) is float)


def sum_with(so_far: Any, item: Any) -> Any:
    """The same after one more item."""
    return (
        _added(so_far[0], so_far[1], so_far[2], item)
        if _COMPENSATES
        else (so_far[0] + item, 0.0, False)
    )


def _added(total: One, lost: float, is_own: bool, item: One) -> Any:
    if not (isinstance(item, int) or type(item) is float):
        return sum_of((total, lost, is_own)) + item, 0.0, False
    if type(total) is float and is_own:
        more = _lost(total, float(item))
        assert type(item) is float or not more  # Versions differ on this.
        lost += more
    return total + item, lost, is_own


def sum_of(so_far: Any) -> Any:
    """Its result."""
    return _made_up(so_far[0], so_far[1])


def _made_up(total: One, lost: float) -> Any:
    return total + lost if type(total) is float and lost else total


@stands_for(sum)
def _sum(items: Any, /, start: Any = 0) -> Any:
    so_far = sum_from(start)
    for item in items:
        so_far = sum_with(so_far, item)
    return sum_of(so_far)


def _lost(before: Any, item: Any) -> Any:
    after = before + item
    assert math.isfinite(after)
    return before - after + item if abs(before) >= abs(item) else item - after + before


@stands_for(math.fsum)
def _fsum(items: Any, /) -> float:
    """Shewchuk's exact sum: floats that don't overlap, the smallest first, rounded at the end."""
    parts: list[float] = []
    for item in items:
        total, kept = _real(item), 0
        for part in parts:
            if lost := _lost(total, part):
                parts[kept], kept = lost, kept + 1
            total += part
        assert math.isfinite(total)
        while len(parts) > kept:
            parts.pop()
        parts.append(total)
    total = lost = 0.0
    while parts and not lost:
        part = parts.pop()
        total, lost = total + part, _lost(total, part)
    # A loss of just half a last place is a tie only if nothing smaller lies on the same side.
    if parts and (lost < 0) == (parts[-1] < 0) and total + 2 * lost - total == 2 * lost:
        total += 2 * lost
    return total


@stands_for(statistics.mean)
def _mean(data: Any) -> Any:
    """Python rounds only the exact quotient, so a first one is put right by what it leaves."""
    items = list(data)
    assert all(type(item) in (int, float) for item in items)
    if all(type(item) is int for item in items):
        total = sum(items)
        return total / len(items) if total % len(items) else total // len(items)
    near = _fsum(items) / len(items)
    return near + _fsum(items + [-near] * len(items)) / len(items)


@stands_for(statistics.fmean)
def _fmean(data: Any) -> float:
    return _fsum(items := list(data)) / len(items)


@stands_for(typing.cast)
def _cast(typ: Any, val: Any) -> Any:
    return val


@stands_for(statistics.median)
def _median(data: Any) -> Any:
    items = sorted(data)
    half = len(items) // 2
    return items[half] if len(items) % 2 else (items[half - 1] + items[half]) / 2
