"""Tuples, and what all sequences share: indices, slices and comparisons."""

import operator
from types import GeneratorType
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.numbers import index
from ginsim.bots.compiling.stand_ins.primitives import (
    FORMS,
    REAL,
    One,
    is_fixed,
    is_object,
    methods_of,
    pick,
    refuse,
    stands_for,
    wrapped_add,
)
from ginsim.jit.exact.kinds import Buffer


def do_nothing() -> None:
    """Stands for the constructor of `object`."""


def same_int(left: Any, right: Any) -> bool:
    """`is`, for which only small ints are sure to be one object."""
    assert left != right or -5 <= left <= 256
    return bool(left == right)


def same(left: One, right: One) -> bool:
    """Equality as containers test it. Whether NaN is itself depends on which objects they are."""
    if isinstance(left, np.ndarray):
        refuse("comparing containers that hold arrays")
    if is_object(left) and left is right:
        return True
    assert not isinstance(left, float | np.floating) or left == left
    return bool(left == right)


def contains(items: Any, wanted: Any) -> bool:
    """`wanted in items`"""
    for item in items:  # noqa: SIM110
        if same(item, wanted):
            return True
    return False


def unpacked(items: Any, least: int, exact: bool) -> list[Any]:
    """The items for an assignment to several targets."""
    found = list(items)
    assert len(found) == least if exact else len(found) >= least
    return found


def joined(*items: Any) -> Any:
    """A tuple whose length is still known."""
    return items


def several(items: Any) -> Any:
    """The arguments of min() or max(), which would take a single one for a collection."""
    assert len(items) > 1
    return items


def length(size: Any) -> int:
    """What len() makes of the result of a user's `__len__`."""
    assert size >= 0
    return index(size)


def iterator(made: One) -> Any:
    """The result of a user's `__iter__`."""
    return made if isinstance(made, GeneratorType) else refuse("an iterator that is a class")


def place(key: Any, size: int) -> int:
    """An index, checked and counted from the start."""
    at = index(key)
    at = at + size if at < 0 else at
    assert 0 <= at < size
    return at


def places(key: Any, size: int) -> Any:
    """The range of the indices in a slice."""
    start, stop, given = key.start, key.stop, key.step
    step = 1 if given is None else index(given)
    low, high = (0, size) if step > 0 else (-1, size - 1)
    first = (low if step > 0 else high) if start is None else clamped(start, size, low, high)
    end = (high if step > 0 else low) if stop is None else clamped(stop, size, low, high)
    return range(first, end, step)


def clamped(end: Any, size: int, low: int, high: int) -> int:
    """An end of a slice, as a place between two bounds."""
    at = index(end)
    return max(low, at + size) if at < 0 else min(at, high)


def _compared(sign: Any, left: Any, right: Any) -> Any:
    if is_fixed(left) and is_fixed(right):
        if not len(left) or not len(right):
            return sign(len(left), len(right))
        if same(left[0], right[0]):
            return _compared(sign, left[1:], right[1:])
        return False if sign is operator.eq else sign(left[0], right[0])
    for at in range(min(len(left), len(right))):
        if not same(left[at], right[at]):
            return False if sign is operator.eq else sign(left[at], right[at])
    return sign(len(left), len(right))


class _Ordered:
    """What lists and tuples share."""

    def _compare(self: Any, sign: Any, other: One) -> Any:
        alike = isinstance(other, tuple) if isinstance(self, tuple) else isinstance(other, list)
        return _compared(sign, self, other) if alike else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return _Ordered._compare(self, operator.eq, other)

    def __lt__(self, other: Any) -> Any:
        return _Ordered._compare(self, operator.lt, other)

    def __le__(self, other: Any) -> Any:
        return _Ordered._compare(self, operator.le, other)

    def __gt__(self, other: Any) -> Any:
        return _Ordered._compare(self, operator.gt, other)

    def __ge__(self, other: Any) -> Any:
        return _Ordered._compare(self, operator.ge, other)

    def __add__(self: Any, other: One) -> Any:
        if not (isinstance(other, tuple) if isinstance(self, tuple) else isinstance(other, list)):
            return NotImplemented
        both = list(self)
        both.extend(other)
        return _like(self, both)

    def __mul__(self: Any, times: One) -> Any:
        if isinstance(times, np.ndarray):
            return NotImplemented
        repeated: list[Any] = []
        for _ in range(times):
            repeated.extend(self)
        return _like(self, repeated)

    __rmul__, __contains__ = __mul__, contains

    def _sliced(self: Any, key: Any) -> Any:
        found = []
        for at in places(key, len(self)):
            found.append(self[at])
        return _like(self, found)

    def index(self: Any, wanted: Any, /) -> int:
        for at in range(len(self)):
            if same(self[at], wanted):
                return at
        raise ValueError

    def count(self: Any, wanted: Any, /) -> int:
        return sum(same(item, wanted) for item in self)


def _like(model: Any, items: Any) -> Any:
    return LongTuple(items) if isinstance(model, tuple) else items


@methods_of(tuple)
class _TupleMethods(_Ordered):
    def __len__(self) -> int:
        raise NotImplementedError  # The translator knows it.

    def __getitem__(self: Any, key: One) -> Any:
        if isinstance(key, slice):
            return _Ordered._sliced(self, key)
        return pick(self, place(key, len(self)))

    def __step__(self: Any, cursor: int) -> Any:
        return (pick(self, cursor), cursor + 1) if len(self) and cursor < len(self) else None


class Row(_Ordered):
    """So many items in a buffer."""

    items: Any
    size: int

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, key: One) -> Any:
        return self._sliced(key) if isinstance(key, slice) else self.items[place(key, self.size)]

    def __step__(self, cursor: int) -> Any:
        return (self.items[cursor], wrapped_add(cursor, 1)) if cursor < self.size else None


class LongTuple(Row):
    """A tuple whose length varies, or is large."""

    def __init__(self, taken: Any) -> None:
        self.items, self.size = taken.items, taken.size


@stands_for(tuple)
def _tuple(items: One = (), /) -> Any:
    return items if type(items) is tuple else LongTuple(list(items))


def watching(at: int, changes: int) -> int:
    """A cursor for a container that must not change during a loop."""
    return changes << 32 | at


def unchanged(cursor: int, changes: int) -> int:
    """The place in such a cursor."""
    assert not cursor or cursor >> 32 == changes
    return cursor & 0xFFFF_FFFF


def row_of(items: Any) -> dict[str, Any]:
    """The fields of a constant."""
    return {"items": Buffer(items), "size": len(items), "room": len(items)}


REAL[LongTuple] = tuple
FORMS[tuple] = lambda items: (LongTuple, row_of(items))
