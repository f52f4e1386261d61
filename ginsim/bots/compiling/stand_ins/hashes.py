"""Python's hashes, which decide the order of a set."""

import enum
import math
import sys
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.numbers import index
from ginsim.bots.compiling.stand_ins.primitives import (
    One,
    bits,
    is_constant,
    is_fixed,
    is_named,
    never,
    own_method,
    refuse,
    shifted_down,
    stands_for,
    wrapped_add,
    wrapped_mul,
)
from ginsim.jit.exact.kinds import UnsureError, label

_MODULUS, _OF_INFINITY, _HASH_BITS = sys.hash_info.modulus, sys.hash_info.inf, 61
_XX_1, _XX_2, _XX_5 = -7046029288634856825, -4417276706812531889, 2870177450012600261
"""The primes of xxHash that CPython's tuples use, as signed ints."""


def hashed(value: One) -> Any:
    """Python's hash, except that a Choice or an object has one of its own."""
    if isinstance(value, int | np.integer | np.bool_):
        whole = int(value)
        return whole if 0 <= whole < _MODULUS else _signed(abs(whole) % _MODULUS, whole < 0)
    if isinstance(value, float | np.floating):
        return _float_hash(float(value))
    if isinstance(value, tuple):
        mixed = _mixed_in(_XX_5, value)
        mixed = wrapped_add(mixed, len(value) ^ _XX_5 ^ 3527539)
        return 1546275796 if mixed == -1 else mixed
    if is_constant(value):
        if not is_named(value):
            refuse("a key of this class")
        return bits(value)
    own = own_method(value, "__hash__")
    code = bits(value) if own is None else index(own(value))
    return -2 if code == -1 else code


def _signed(size: int, negative: bool) -> int:
    return (-2 if size == 1 else -size) if negative else size


def _float_hash(value: float) -> int:
    assert not math.isnan(value)
    if math.isinf(value):
        return _signed(_OF_INFINITY, value < 0)
    stored = bits(abs(value))
    exponent, fraction = stored >> 52, stored & (1 << 52) - 1
    fraction |= 1 << 52 if exponent else 0
    turn = (max(exponent, 1) - 1075) % _HASH_BITS
    low = fraction & (1 << _HASH_BITS - turn) - 1
    return _signed(low << turn | fraction >> _HASH_BITS - turn, value < 0)


def _mixed_in(mixed: int, items: Any) -> int:
    if is_fixed(items):
        return _mixed_in(_mix(mixed, items[0]), items[1:]) if len(items) else mixed
    for item in items:
        mixed = _mix(mixed, item)
    return mixed


def _mix(mixed: int, item: Any) -> Any:
    mixed = wrapped_add(mixed, wrapped_mul(hashed(item), _XX_2))
    return wrapped_mul(wrapped_mul(mixed, 1 << 31) | shifted_down(mixed, 33), _XX_1)


def check_hash(value: One) -> None:
    """Refuses a value whose hash isn't Python's, for a use that shows it."""
    if isinstance(value, tuple | frozenset):
        for item in value if never() else ():
            check_hash(item)
    elif not isinstance(value, int | float | np.generic):
        refuse("the order of a set of anything but numbers and tuples of numbers")


@stands_for(hash)
def _hash(value: Any, /) -> Any:
    check_hash(value)
    return hashed(value)


def constant_hash(value: Any) -> int:
    """What `hashed` gives for a constant."""

    def replaced(each: Any) -> Any:
        if isinstance(each, tuple | frozenset):
            return (tuple if isinstance(each, tuple) else frozenset)(map(replaced, each))
        if isinstance(each, int | float | np.generic):
            return each
        if not (type(each) is str or each is None or isinstance(each, type | enum.Enum)):
            raise UnsureError("a global dict or set whose keys are objects")
        return label(each)

    return hash(replaced(value))
