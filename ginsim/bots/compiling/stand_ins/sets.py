"""set and frozenset. A loop shows the order of CPython's table, so this keeps the same table."""

import ctypes
from typing import Any

from ginsim.bots.compiling.stand_ins.hashes import check_hash, constant_hash, hashed
from ginsim.bots.compiling.stand_ins.primitives import (
    FORMS,
    One,
    buffer,
    rare,
    refuse,
    shifted_down,
    stands_for,
    wrapped_add,
    wrapped_mul,
)
from ginsim.bots.compiling.stand_ins.sequences import same, unchanged, watching
from ginsim.jit.exact.images import Form

_EMPTY, _LIVE, _DELETED = range(3)
_SMALLEST, _NEIGHBOURS = 8, 9


def _onwards(slot: int, rest: int) -> tuple[int, int]:
    """Where a search goes after a slot and its neighbours, by the unused bits of the hash."""
    rest = rest >> 5 & (1 << 59) - 1
    return slot * 5 + 1 + (rest & 0xFFFF_FFFF), rest


class _Table:
    """What the two classes share."""

    def __init__(self, items: Any = (), /) -> None:
        self.size = self.changes = self.finger = 0
        self._start(_SMALLEST)
        self._update(items)

    def _new(self, items: Any) -> Any:
        return Set(items) if isinstance(self, Set) else FrozenSet(items)

    def _start(self, room: int) -> None:
        self.states, self.entries = buffer(room, True), buffer(room)
        self.mask, self.filled = room - 1, 0

    def _search(self, key: Any, code: int) -> int:
        """The slot of a key. For a new key, the slot that it should get, less the table's size."""
        slot, rest, reused = code & self.mask, code, -1
        while True:
            for at in range(slot, slot + 1 + _NEIGHBOURS * (slot + _NEIGHBOURS <= self.mask)):
                if (state := self.states[at]) == _EMPTY:
                    return (at if reused < 0 else reused) - self.mask - 1
                if state == _DELETED:
                    reused = at
                elif self.entries[at][0] == code and same(self.entries[at][1], key):
                    return at
            slot, rest = _onwards(slot, rest)
            slot &= self.mask

    def _place(self, at: int, entry: Any) -> None:
        self.filled += self.states[at] == _EMPTY
        self.states[at], self.entries[at] = _LIVE, entry

    def _place_new(self, entry: Any) -> None:
        self._place(self._search(entry[1], entry[0]) + self.mask + 1, entry)

    @rare
    def _resize(self, least: int) -> None:
        states, entries, room = self.states, self.entries, self.mask + 1
        self._start(max(1 << least.bit_length(), _SMALLEST))
        for at in range(room):
            if states[at] == _LIVE:
                self._place_new(entries[at])

    def _loosen(self) -> None:
        self._resize(self.size * (2 if self.size > 50_000 else 4))

    def _add(self, key: Any, /) -> None:
        if (at := self._search(key, code := hashed(key))) < 0:
            filled = self.filled
            self._place(at + self.mask + 1, (code, key))
            self.size, self.changes = self.size + 1, self.changes + 1
            if self.filled > filled and self.filled * 5 >= self.mask * 3:
                self._loosen()

    def _discard(self, key: Any) -> bool:
        if (at := self._search(key, hashed(key))) >= 0:
            self.states[at], self.size, self.changes = _DELETED, self.size - 1, self.changes + 1
        return at >= 0

    def _update(self, items: One) -> None:
        if isinstance(items, _Table) and (items is self or not items.size):
            return
        if isinstance(items, _Table) or type(items) is dict:
            if (self.filled + len(items)) * 5 >= self.mask * 3:
                self._resize((self.size + len(items)) * 2)
            self.changes += 1
        if isinstance(items, _Table) and not self.filled:
            alike = self.mask == items.mask and items.filled == items.size
            for at in range(items.mask + 1):
                if items.states[at] == _LIVE and alike:
                    self._place(at, items.entries[at])
                elif items.states[at] == _LIVE:
                    self._place_new(items.entries[at])
            self.size = items.size
        else:
            for key in unordered(items):
                self._add(key)

    def _remove_all(self, items: One) -> None:
        if isinstance(items, _Table):
            assert items is not self
        for key in unordered(items):
            self._discard(key)
        if self.filled - self.size > self.mask // 4:
            self._loosen()

    def _toggle(self, items: One) -> None:
        if type(items) is dict:
            refuse("this operation on a set and a dict")
        others: Any = items if isinstance(items, _Table) else Set(items)
        assert others is not self
        for key in unordered(others):
            if not self._discard(key):
                self._add(key)

    def _next(self, cursor: int) -> Any:
        at = unchanged(cursor, self.changes)
        while at <= self.mask:
            if self.states[at] == _LIVE:
                return self.entries[at][1], watching(at + 1, self.changes)
            at += 1
        return None

    def __step__(self, cursor: int) -> Any:
        if (step := self._next(cursor)) is not None:
            check_hash(step[0])
        return step

    def __len__(self) -> int:
        return self.size

    def __contains__(self, key: Any) -> bool:
        return self._search(key, hashed(key)) >= 0

    def union(self, /, *others: Any) -> Any:
        made = self._new(self)
        for items in others:
            if not (isinstance(items, _Table) and items is self):
                made._update(items)
        return made

    def intersection(self, other: One, /) -> Any:
        if isinstance(other, _Table) and other is self:
            return self.union()
        made = self._new(())
        if isinstance(other, _Table) and len(other) > len(self):
            made._update([key for key in unordered(self) if key in other])
        else:
            made._update([key for key in unordered(other) if key in self])
        return made

    def difference(self, other: One, /) -> Any:
        if (isinstance(other, _Table) or type(other) is dict) and len(self) >> 2 <= len(other):
            return self._new([key for key in unordered(self) if key not in other])
        made = self.union()
        made._remove_all(other)
        return made

    def symmetric_difference(self, other: Any, /) -> Any:
        made = self._new(other)
        made._toggle(self)
        return made

    def issubset(self, other: One, /) -> bool:
        others = other if isinstance(other, _Table) else Set(other)
        return len(self) <= len(others) and all(key in others for key in unordered(self))

    def issuperset(self, other: Any, /) -> bool:
        return all(key in self for key in unordered(other))

    def isdisjoint(self, other: Any, /) -> bool:
        return not any(key in self for key in unordered(other))

    def __or__(self, other: One) -> Any:
        return self.union(other) if isinstance(other, _Table) else NotImplemented

    def __and__(self, other: One) -> Any:
        return self.intersection(other) if isinstance(other, _Table) else NotImplemented

    def __sub__(self, other: One) -> Any:
        return self.difference(other) if isinstance(other, _Table) else NotImplemented

    def __xor__(self, other: One) -> Any:
        return self.symmetric_difference(other) if isinstance(other, _Table) else NotImplemented

    def __le__(self, other: One) -> Any:
        return self.issubset(other) if isinstance(other, _Table) else NotImplemented

    def __ge__(self, other: One) -> Any:
        return self.issuperset(other) if isinstance(other, _Table) else NotImplemented

    def __lt__(self, other: One) -> Any:
        return (
            len(self) < len(other) and self <= other
            if isinstance(other, _Table)
            else NotImplemented
        )

    def __gt__(self, other: One) -> Any:
        return other < self if isinstance(other, _Table) else NotImplemented

    def __eq__(self, other: One) -> Any:
        if not isinstance(other, _Table):
            return NotImplemented
        return len(self) == len(other) and self.issubset(other)


class _Unordered:
    _fields = ("of",)

    def __init__(self, of: _Table) -> None:
        self.of = of

    def __step__(self, cursor: int) -> Any:
        return self.of._next(cursor)


def unordered(items: One) -> Any:
    """The same items, for a loop whose order doesn't show."""
    return _Unordered(items) if isinstance(items, _Table) else items


@stands_for(frozenset)
class FrozenSet(_Table):
    """frozenset"""

    def __hash__(self) -> Any:
        mixed = 0
        for key in unordered(self):
            code = hashed(key)
            mixed ^= wrapped_mul(code ^ 89869747 ^ wrapped_mul(code, 1 << 16), 3644798167)
        mixed ^= (self.size + 1) * 1927868237
        mixed ^= shifted_down(mixed, 11) ^ shifted_down(mixed, 25)
        mixed = wrapped_add(wrapped_mul(mixed, 69069), 907133923)
        return 590923713 if mixed == -1 else mixed


@stands_for(frozenset)
def _frozenset(items: One = (), /) -> Any:
    return items if type(items) is frozenset else FrozenSet(items)


@stands_for(set)
class Set(_Table):
    """set"""

    add = _Table._add

    def copy(self) -> Any:
        """set.copy"""
        return self.union()

    def discard(self, key: Any, /) -> None:
        """set.discard"""
        self._discard(key)

    def remove(self, key: Any, /) -> None:
        """set.remove"""
        if not self._discard(key):
            raise KeyError

    def pop(self) -> Any:
        """set.pop"""
        assert self.size
        at = self.finger & self.mask
        while self.states[at] != _LIVE:
            at = at + 1 & self.mask
        self.finger, key = at + 1, self.entries[at][1]
        check_hash(key)
        self._discard(key)
        return key

    def clear(self) -> None:
        """set.clear"""
        self.size, self.changes = 0, self.changes + 1
        self._start(_SMALLEST)

    def update(self, /, *others: Any) -> None:
        """set.update"""
        for items in others:
            self._update(items)

    def difference_update(self, other: Any, /) -> None:
        """set.difference_update"""
        self._remove_all(other)

    def intersection_update(self, other: Any, /) -> None:
        """set.intersection_update"""
        kept = self.intersection(other)
        self.states, self.entries, self.mask = kept.states, kept.entries, kept.mask
        self.size, self.filled, self.changes = kept.size, kept.filled, self.changes + 1

    def _in_place(self, change: Any, other: One) -> Any:
        if not isinstance(other, _Table):
            return NotImplemented
        change(self, other)
        return self

    def __ior__(self, other: Any) -> Any:
        return self._in_place(_Table._update, other)

    def __isub__(self, other: Any) -> Any:
        return self._in_place(_Table._remove_all, other)

    def __ixor__(self, other: Any) -> Any:
        return self._in_place(_Table._toggle, other)

    def __iand__(self, other: Any) -> Any:
        return self._in_place(Set.intersection_update, other)


class _CSet(ctypes.Structure):
    """The start of CPython's PySetObject. Each entry is a key's address and its hash."""

    _fields_ = (
        ("head", ctypes.c_byte * object.__basicsize__),
        *((name, ctypes.c_ssize_t) for name in ("filled", "size", "mask")),
        ("entries", ctypes.POINTER(ctypes.c_ssize_t * 2)),
    )


def _form(given: Any) -> Form:
    """A copy of the set's own table, or a new one if its hashes aren't those of compiled code."""
    made: Any = _Table.__new__(_Table)
    table, keys = _CSet.from_address(id(given)), {id(key): key for key in given}
    made._start(table.mask + 1)
    if all(hash(key) == constant_hash(key) for key in given):
        for at, (address, code) in enumerate(table.entries[: table.mask + 1]):
            if address:
                made._place(at, (code, keys[address]) if address in keys else made.entries[at])
                made.states[at] = _LIVE if address in keys else _DELETED
    else:
        for key in given:
            made._place_new((constant_hash(key), key))
    fields = vars(made) | {"size": len(given), "changes": 0, "finger": 0}
    return Set if type(given) is set else FrozenSet, fields


FORMS.update(dict.fromkeys((set, frozenset), _form))
