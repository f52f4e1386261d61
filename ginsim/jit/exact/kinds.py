"""The kinds of value that a translated bot has, and the kind that holds any two of them."""

import hashlib
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, ClassVar, NoReturn

import numpy as np

BOOLS = frozenset({bool, np.bool_})
INTS = frozenset({int, *(np.dtype(f"{sign}{size}").type for sign in "iu" for size in (1, 2, 4, 8))})
FLOATS = frozenset({float, np.float32, np.float64})
NUMBERS = BOOLS | INTS | FLOATS
LARGEST_COPIED = 1 << 20
"""In bytes. Machine code points to a larger global array, and so can't be stored."""
MOST_ITEMS = 200_000
"""Of all the lists, dicts and sets among a bot's globals."""
_DEEPEST, _MOST_LENGTHS = 6, 8


class TripError(Exception):
    """Compiled code has met a case that only plain Python can decide."""


class UnsureError(Exception):
    """Something that isn't compiled. Its text completes "ginsim doesn't compile".

    A second argument is Numba's own message, which may name a line.
    """


def refuse(what: str) -> NoReturn:
    """Says that an operation isn't compiled for these kinds."""
    raise UnsureError(what)


class Kind:
    """What is known of a value before the bot runs."""

    @property
    def family(self) -> Hashable:
        """Kinds of one family merge into one. Those of several make a Union."""
        return self


Typed = tuple[Kind, Callable[..., Any]]
"""The kind of a result, and what emits it, given a Machine and the arguments."""
Operation = Callable[..., Typed]


@dataclass(frozen=True)
class Number(Kind):
    """A number of one of Python's or NumPy's classes."""

    cls: type


@dataclass(frozen=True)
class Choice(Kind):
    """One of some constants, such as None, texts, functions or members of an enum."""

    labels: frozenset[int]

    @property
    def family(self) -> Hashable:
        """They all merge."""
        return Choice

    @property
    def values(self) -> list[Any]:
        """The constants."""
        return [labelled[each] for each in sorted(self.labels)]


@dataclass(frozen=True)
class Tuple(Kind):
    """So many values that can't change: a tuple, a slice, a closure or a bound method."""

    items: tuple[Kind, ...]
    cls: Any = tuple

    @property
    def family(self) -> Hashable:
        """Its class and length."""
        return self.cls, len(self.items)


@dataclass(frozen=True)
class Array(Kind):
    """A NumPy array. One that is part of a global isn't writable."""

    dtype: np.dtype[Any]
    ndim: int
    contiguous: bool = True
    writable: bool = True

    @property
    def family(self) -> Hashable:
        """Its dtype and dimensions."""
        return self.dtype, self.ndim, Array


@dataclass(frozen=True)
class Record(Kind):
    """An item of a NumPy array that has fields."""

    dtype: np.dtype[Any]
    writable: bool = True


@dataclass(frozen=True)
class Foreign(Kind):
    """A value that only Numba looks into, such as a view."""

    type: Any


@dataclass(frozen=True)
class Union(Kind):
    """A value of one of several families, with a tag that says which."""

    members: frozenset[Kind]


class Object(Kind):
    """The objects that one place in the code makes, and all that ever share a variable with them.

    The kinds of their fields widen as more of the bot is translated.
    """

    changes: ClassVar[int] = 0
    """How often any has widened. The translation is repeated until none does."""

    def __init__(self, cls: Any, constant: bool = False) -> None:
        self.cls, self._merged = cls, self
        self._fields: dict[str, Kind] = {}
        self._origins = {constant}
        self._asked: set[str] = set()

    @property
    def _root(self) -> "Object":
        while self._merged._merged is not self._merged:
            self._merged = self._merged._merged
        return self._merged

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and self._root is other._root

    def __hash__(self) -> int:
        return hash(self.cls)

    @property
    def family(self) -> Hashable:
        """Its class."""
        return Object, self.cls

    @property
    def fields(self) -> dict[str, Kind]:
        """The kind of each field that has been assigned to."""
        return self._root._fields

    @property
    def asked(self) -> set[str]:
        """The fields that need a flag to say whether they are set."""
        return self._root._asked

    @property
    def is_global(self) -> set[bool]:
        """Whether such objects are globals: True, False or both."""
        return self._root._origins

    def widen(self, name: str, kind: Kind) -> None:
        """Lets a field hold this kind too."""
        # Unifying can merge this very object with another, so the field is looked up afresh.
        while (wider := unify(self.fields.get(name, NEVER), kind)) != self.fields.get(name):
            self.fields[name] = unify(self.fields.get(name, NEVER), wider)
            Object.changes += 1

    def merge(self, other: "Object") -> None:
        """Makes the two one kind."""
        kept, gone = self._root, other._root
        gone._merged = kept
        kept._origins |= gone._origins
        kept._asked |= gone._asked
        Object.changes += 1
        for name, kind in gone._fields.items():
            kept.widen(name, kind)


class Buffer(list[Any]):
    """The class of a row of items in memory. Its Object has the one field `item`."""


labelled: dict[int, Any] = {}
"""Each constant that a Choice may hold, by the int that stands for it in machine code."""
_dtypes: dict[np.dtype[Any], np.dtype[Any]] = {}


def label(value: object) -> int:
    """The int for a constant. A text's is the same in every process, so a seat can hold it."""
    if type(value) is str:
        digest = hashlib.blake2b(value.encode(errors="surrogatepass"), digest_size=7).digest()
        number = 1 << 56 | int.from_bytes(digest)
    else:
        value = _dtypes.setdefault(value, value) if isinstance(value, np.dtype) else value
        number = id(value)
    labelled[number] = value
    return number


def choice(*values: object) -> Choice:
    """The kind of one of these constants."""
    return Choice(frozenset(map(label, values)))


NEVER: Kind = Union(frozenset())
"""The kind of a value that no code has made."""
BOOL, INT, FLOAT, NONE = Number(bool), Number(int), Number(float), choice(None)


def members(kind: Kind) -> list[Kind]:
    """The kinds of one family each that a value may be."""
    if isinstance(kind, Union):
        return sorted(kind.members, key=tag)
    return [kind]


_tags: dict[Hashable, int] = {}


def tag(kind: Kind) -> int:
    """The number of a family within any Union."""
    return _tags.setdefault(kind.family, len(_tags))


def unify(first: Kind, second: Kind) -> Kind:
    """The kind that holds both."""
    if first == second:
        return first
    found = {each.family: each for each in members(first)}
    for each in members(second):
        found[each.family] = _merged(found.get(each.family, each), each)
    made = Union(frozenset(found.values())) if len(found) != 1 else found.popitem()[1]
    if _depth(made) > _DEEPEST:
        refuse("tuples that are nested so deeply")  # A loop could nest them for ever.
    if sum(getattr(each, "cls", None) is tuple for each in found.values()) > _MOST_LENGTHS:
        refuse("a tuple that may have so many lengths")  # Or a recursion could add to it for ever.
    return made


def common(kinds: Iterable[Kind]) -> Kind:
    """The kind that holds them all."""
    return reduce(unify, kinds, NEVER)


def _merged(first: Any, second: Any) -> Any:
    if first == second:
        return first
    if isinstance(first, Choice):
        return Choice(first.labels | second.labels)
    if isinstance(first, Tuple):
        return Tuple(tuple(map(unify, first.items, second.items)), first.cls)
    if isinstance(first, Array):
        contiguous = first.contiguous and second.contiguous
        return replace(first, contiguous=contiguous, writable=first.writable and second.writable)
    first.merge(second)
    return first


def _depth(kind: Kind) -> int:
    if isinstance(kind, Tuple):
        return 1 + max(map(_depth, kind.items), default=0)
    return max(map(_depth, kind.members), default=0) if isinstance(kind, Union) else 0


def has_pointers(kind: Kind) -> bool:
    """Whether such a value may refer to memory on the heap."""
    if isinstance(kind, Tuple | Union):
        return any(map(has_pointers, kind.items if isinstance(kind, Tuple) else kind.members))
    return isinstance(kind, Object | Array | Record)


def class_name(cls: type) -> str:
    """A class as a user would write it."""
    return f"np.{cls.__name__}" if cls.__module__ == "numpy" else cls.__name__
