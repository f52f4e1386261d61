"""dict, defaultdict and Counter."""

import collections
from typing import Any

from ginsim.bots.compiling.stand_ins.hashes import constant_hash, hashed
from ginsim.bots.compiling.stand_ins.primitives import (
    FORMS,
    REAL,
    One,
    buffer,
    rare,
    refuse,
    stands_for,
)
from ginsim.bots.compiling.stand_ins.sequences import contains, same, unchanged, watching
from ginsim.jit.exact.images import Form
from ginsim.jit.exact.kinds import Buffer

_NOTHING: Any = object()
_GONE = -1
"""In place of the hash of an entry that has been deleted. No value has this one."""
_FIRST_ROOM, _SLOTS_AN_ENTRY = 16, 4


def _home(code: int) -> int:
    """Mixes a hash, so that sets of cards spread out while each card keeps a slot to itself."""
    high = (code >> 32 ^ code >> 6) & 0x7FFF_FFFF
    return (code & 63) + (high * 0x9E37_79B1 >> 24)


@stands_for(dict)
class Dict:
    """Entries in the order that they were added, and slots that hold their numbers plus 1."""

    def __init__(self, given: One = (), /) -> None:
        self.size = self.changes = 0
        self._make_room(_FIRST_ROOM)
        Dict.update(self, given)

    def _make_room(self, room: int) -> None:
        self.hashes, self.names, self.held = buffer(room), buffer(room), buffer(room)
        self.slots = buffer(room * _SLOTS_AN_ENTRY, True)
        self.room, self.end = room, 0

    def _find(self, key: Any, code: int) -> int:
        """The number of a key's entry, or -1."""
        slot = _home(code)
        while at := self.slots[slot & self.room * _SLOTS_AN_ENTRY - 1]:
            if self.hashes[at - 1] == code and same(self.names[at - 1], key):
                return at - 1  # type: ignore[no-any-return]
            slot += 1
        return -1

    def number_of(self, key: Any) -> int:
        """The same, for a key that hasn't been hashed."""
        return self._find(key, hashed(key))

    def _add(self, key: Any, code: int, value: Any) -> None:
        at, slot, last = self.end, _home(code), self.room * _SLOTS_AN_ENTRY - 1
        while self.slots[slot & last]:
            slot += 1
        self.slots[slot & last] = self.end = at + 1
        self.hashes[at], self.names[at], self.held[at] = code, key, value

    @rare
    def _grow(self) -> None:
        hashes, names, held, end = self.hashes, self.names, self.held, self.end
        self._make_room(self.room * 2 if self.size * 2 > self.room else self.room)
        for at in range(end):
            if hashes[at] != _GONE:
                self._add(names[at], hashes[at], held[at])

    def __setitem__(self, key: Any, value: Any) -> None:
        if (at := self._find(key, code := hashed(key))) >= 0:
            self.held[at] = value
            return
        if self.end == self.room:
            self._grow()
        self._add(key, code, value)
        self.size, self.changes = self.size + 1, self.changes + 1

    def __getitem__(self, key: Any) -> Any:
        at = self.number_of(key)
        return self.held[at] if at >= 0 else self._missing(key)

    def _missing(self, key: Any) -> Any:
        raise KeyError

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __contains__(self, key: Any) -> bool:
        return self.number_of(key) >= 0

    def __len__(self) -> int:
        return self.size

    def _next(self, cursor: int) -> int:
        """The number of the entry that a loop comes to next, or -1."""
        at = unchanged(cursor, self.changes)
        while at < self.end and self.hashes[at] == _GONE:
            at += 1
        return at if at < self.end else -1

    def __step__(self, cursor: int) -> Any:
        at = self._next(cursor)
        return (self.names[at], watching(at + 1, self.changes)) if at >= 0 else None

    def __eq__(self, other: One) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        if isinstance(self, collections.Counter) and isinstance(other, collections.Counter):
            refuse("comparing two Counters")
        return len(self) == len(other) and all(
            k in other and same(v, other[k]) for k, v in self.items()
        )

    def __ior__(self, other: Any) -> Any:
        Dict.update(self, other)
        return self

    def __or__(self, other: One) -> Any:
        if type(other) is not dict:
            refuse("| on anything but two dicts")
        made = self.copy()
        made |= other
        return made

    def get(self, key: Any, default: Any = None, /) -> Any:
        """dict.get"""
        at = self.number_of(key)
        return self.held[at] if at >= 0 else default

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        """dict.setdefault"""
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, default: One = _NOTHING, /) -> Any:
        """dict.pop"""
        if (at := self.number_of(key)) < 0:
            assert default is not _NOTHING
            return default
        self.hashes[at], self.size, self.changes = _GONE, self.size - 1, self.changes + 1
        return self.held[at]

    def clear(self) -> None:
        """dict.clear"""
        for slot in range(self.room * _SLOTS_AN_ENTRY):
            self.slots[slot] = 0
        self.size, self.end, self.changes = 0, 0, self.changes + 1

    def update(self, given: One = (), /) -> None:
        """dict.update"""
        if hasattr(given, "keys") and not isinstance(given, dict):
            refuse("a mapping that is no dict")
        for key, value in given.items() if isinstance(given, dict) else given:
            self[key] = value

    def copy(self) -> Any:
        """dict.copy"""
        return type(self)(self)

    def keys(self) -> Any:
        """dict.keys"""
        return Keys(self)

    def values(self) -> Any:
        """dict.values"""
        return Values(self)

    def items(self) -> Any:
        """dict.items"""
        return Items(self)

    @classmethod
    def fromkeys(cls, keys: Any, value: Any = None, /) -> Any:
        """dict.fromkeys"""
        assert cls is dict  # type: ignore[comparison-overlap]
        return {key: value for key in keys}  # noqa: C420


class _View:
    _fields = ("of",)

    def __init__(self, of: Dict) -> None:
        self.of = of

    def __len__(self) -> int:
        return self.of.size

    __contains__ = contains


class Keys(_View):
    """dict.keys()"""

    def __step__(self, cursor: int) -> Any:
        return self.of.__step__(cursor)

    def __contains__(self, key: Any) -> bool:
        return key in self.of


class Values(_View):
    """dict.values()"""

    def __step__(self, cursor: int) -> Any:
        at = self.of._next(cursor)
        return (self.of.held[at], watching(at + 1, self.of.changes)) if at >= 0 else None


class Items(_View):
    """dict.items()"""

    def __step__(self, cursor: int) -> Any:
        of = self.of
        at = of._next(cursor)
        return ((of.names[at], of.held[at]), watching(at + 1, of.changes)) if at >= 0 else None


@stands_for(collections.defaultdict)
class DefaultDict(Dict):
    """defaultdict"""

    def __init__(self, factory: Any = None, given: Any = (), /) -> None:
        self.factory = factory
        Dict.__init__(self, given)

    def _missing(self, key: Any) -> Any:
        made = self[key] = self.factory()
        return made

    def copy(self) -> "DefaultDict":
        """defaultdict.copy"""
        return DefaultDict(self.factory, self)


@stands_for(collections.Counter)
class Counter(Dict):
    """Counter"""

    def __init__(self, given: Any = (), /) -> None:
        Dict.__init__(self)
        self.update(given)

    def _missing(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def update(self, given: One = (), /) -> None:
        """Counter.update"""
        if not isinstance(given, dict):
            for key in given:
                self[key] = self.get(key, 0) + 1
        elif not len(self):
            Dict.update(self, given)
        else:
            for key, count in given.items():
                self[key] = count + self.get(key, 0)

    def subtract(self, given: One = (), /) -> None:
        """Counter.subtract"""
        for key in given:
            self[key] = self.get(key, 0) - (given[key] if isinstance(given, dict) else 1)

    def _combined(self, other: One, sign: int) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        counts = [(key, count + sign * other[key]) for key, count in self.items()]
        counts += [(key, sign * count) for key, count in other.items() if key not in self]
        return Counter({key: count for key, count in counts if count > 0})

    def __add__(self, other: Any) -> Any:
        return self._combined(other, 1)

    def __sub__(self, other: Any) -> Any:
        return self._combined(other, -1)

    def __iadd__(self, other: Any) -> Any:
        for key, count in other.items():
            self[key] += count
        for key in [key for key, count in self.items() if not count > 0]:
            del self[key]
        return self

    def __or__(self, other: Any) -> Any:
        refuse("| on Counters")

    __ior__ = __or__

    def total(self) -> Any:
        """Counter.total"""
        return sum(self.values())

    def most_common(self, n: Any = None) -> list[Any]:
        """Counter.most_common"""
        ranked = sorted(self.items(), key=lambda item: item[1], reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]


def _form(given: Any) -> Form:
    made: Any = Dict.__new__(Dict)
    made._make_room(max(_FIRST_ROOM, 1 << len(given).bit_length()))
    for key, value in given.items():
        made._add(key, constant_hash(key), value)
    fields = vars(made) | {"size": len(given), "changes": 0}
    fields |= {name: Buffer(fields[name][: len(given)]) for name in ("hashes", "names", "held")}
    if type(given) is collections.defaultdict:
        return DefaultDict, fields | {"factory": given.default_factory}
    return Dict if type(given) is dict else Counter, fields


REAL.update({Keys: type({}.keys()), Values: type({}.values()), Items: type({}.items())})
FORMS.update(dict.fromkeys((dict, collections.defaultdict, collections.Counter), _form))
