"""Lists and deques."""

import collections
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.numbers import index
from ginsim.bots.compiling.stand_ins.primitives import (
    FORMS,
    One,
    buffer,
    never,
    rare,
    refuse,
    stands_for,
    wrapped_add,
)
from ginsim.bots.compiling.stand_ins.sequences import (
    Row,
    clamped,
    place,
    places,
    row_of,
    unchanged,
    watching,
)

_FIRST_ROOM = 16
_SHORT_RUN = 12


class _Growing(Row):
    """What lists and deques share."""

    room: int

    @rare
    def _grow(self) -> None:
        self.room = 2 * self.room + _FIRST_ROOM
        larger = buffer(self.room)
        for at in range(self.size):
            larger[at] = self.items[at]
        self.items = larger

    def append(self, item: Any, /) -> None:
        if self.size == self.room:
            self._grow()
        self.items[self.size] = item
        self.size = wrapped_add(self.size, 1)

    def extend(self, items: One, /) -> None:
        assert not isinstance(items, _Growing) or items is not self
        for item in items:
            self.append(item)

    def __iadd__(self, items: One) -> Any:
        if isinstance(items, np.ndarray):
            return NotImplemented  # Python asks the array first.
        self.extend(items)
        return self

    def _taken(self, at: int) -> Any:
        item = self.items[at]
        self.size -= 1
        for later in range(at, self.size):
            self.items[later] = self.items[later + 1]
        return item

    def _put(self, at: int, item: Any) -> None:
        _Growing.append(self, item)
        for later in range(self.size - 1, at, -1):
            self.items[later] = self.items[later - 1]
        self.items[at] = item

    def remove(self, wanted: Any, /) -> None:
        self._taken(self.index(wanted))

    def clear(self) -> None:
        self.size = 0

    def reverse(self) -> None:
        items, last = self.items, self.size - 1
        for at in range(self.size // 2):
            items[at], items[last - at] = items[last - at], items[at]


@stands_for(list)
class List(_Growing):
    """list"""

    def __init__(self, items: Any = (), /) -> None:
        self.items, self.size, self.room = buffer(_FIRST_ROOM), 0, _FIRST_ROOM
        for item in items:
            self.append(item)

    def __setitem__(self, key: One, value: Any) -> None:
        if isinstance(key, slice):
            new, span = List(value), places(key, self.size)
            assert span.step == 1
            new.extend(self[span.start + len(span) :])
            self.size = span.start
            self.extend(new)
        else:
            self.items[place(key, self.size)] = value

    def __imul__(self, times: Any) -> Any:
        self[:] = self * index(times)
        return self

    def __delitem__(self, key: One) -> None:
        if isinstance(key, slice):
            self[key] = ()
        else:
            self.pop(key)

    def pop(self, key: Any = -1, /) -> Any:
        """list.pop"""
        return self._taken(place(key, self.size))

    def insert(self, key: Any, item: Any, /) -> None:
        """list.insert"""
        self._put(clamped(key, self.size, 0, self.size), item)

    def copy(self) -> "List":
        """list.copy"""
        return List(self)

    def sort(self, *, key: One = None, reverse: Any = False) -> None:
        """Any stable sort gives Python's order, as long as no key is NaN."""
        # Python's list is empty while its keys are worked out.
        items, size, ranked = self.items, self.size, buffer(self.size)
        self.size, backwards = 0, index(reverse) != 0
        for at in range(size):
            rank = items[at] if key is None else key(items[at])
            _check_ordered(rank)
            assert not isinstance(rank, float | np.floating) or rank == rank
            ranked[size - 1 - at if backwards else at] = rank, items[at]
        assert not self.size
        _sort(ranked, size)
        for at in range(size):
            items[at] = ranked[size - 1 - at if backwards else at][1]
        self.size = size


def _check_ordered(key: One) -> None:
    if isinstance(key, set | frozenset):
        refuse("sorting by sets, of which neither of two need come first")
    if isinstance(key, tuple | list):
        for item in key if never() else ():
            _check_ordered(item)


def _sort(ranked: Any, size: int) -> None:
    """Sorts short runs by insertion, and then merges them."""
    for last in range(size):
        entry, at, first = ranked[last], last, last - last % _SHORT_RUN
        while at > first and entry[0] < ranked[at - 1][0]:
            ranked[at] = ranked[at - 1]
            at -= 1
        ranked[at] = entry
    width, spare = _SHORT_RUN, buffer(size)
    while width < size:
        for first in range(0, size - width, 2 * width):
            for at in range(width):
                spare[at] = ranked[first + at]
            left, right, end = 0, first + width, min(first + 2 * width, size)
            while left < width:
                to = left + right - width
                if right < end and ranked[right][0] < spare[left][0]:
                    ranked[to], right = ranked[right], right + 1
                else:
                    ranked[to], left = spare[left], left + 1
        width *= 2


@stands_for(collections.deque)
class Deque(_Growing):
    """A short deque, whose items all move when the first goes."""

    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        self.items, self.size, self.room = buffer(_FIRST_ROOM), 0, _FIRST_ROOM
        self.changes, self.most = 0, -1 if maxlen is None else index(maxlen)
        assert maxlen is None or maxlen > 0
        self.extend(iterable)

    def _taken(self, at: int) -> Any:
        self.changes += 1
        return _Growing._taken(self, place(at, self.size))

    def append(self, item: Any, /) -> None:
        """deque.append"""
        self.changes += 1
        if self.size == self.most:
            self._taken(0)
        _Growing.append(self, item)

    @property
    def maxlen(self) -> int | None:
        """deque.maxlen"""
        return None if self.most < 0 else self.most

    def appendleft(self, item: Any, /) -> None:
        """deque.appendleft"""
        self.changes += 1
        if self.size == self.most:
            self._taken(-1)
        self._put(0, item)

    def pop(self) -> Any:
        """deque.pop"""
        return self._taken(-1)

    def popleft(self) -> Any:
        """deque.popleft"""
        return self._taken(0)

    def clear(self) -> None:
        """deque.clear"""
        self.size, self.changes = 0, self.changes + 1

    def __getitem__(self, key: Any) -> Any:
        return self.items[place(key, self.size)]

    def _other(self, *_: Any) -> Any:
        refuse("this operation on a deque")

    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __add__ = __mul__ = reverse = _other

    def __step__(self, cursor: int) -> Any:
        at = unchanged(cursor, self.changes)
        return (self.items[at], watching(at + 1, self.changes)) if at < self.size else None


FORMS[collections.deque] = lambda items: (
    Deque,
    row_of(items) | {"changes": 0, "most": -1 if items.maxlen is None else items.maxlen},
)
FORMS[list] = lambda items: (List, row_of(items))
