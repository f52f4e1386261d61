"""Says what each of a bot's globals is to machine code, and which classes can be compiled."""

import abc
import enum
import functools
import inspect
import typing
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from types import MemberDescriptorType, MethodType, UnionType
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.primitives import FORMS, is_stand_in
from ginsim.bots.dependencies import Dependencies
from ginsim.bots.user_code import is_users, is_users_class
from ginsim.jit.exact.images import Form
from ginsim.jit.exact.kinds import NUMBERS

LONGEST_TUPLE = 8
"""A longer constant is held as a list is, since each item of a Tuple costs instructions."""
_HARMLESS_BASES = (object, abc.ABC, typing.Generic, typing.Protocol)
_TOO_CLEVER = ("__new__", "__del__", "__getattr__", "__getattribute__", "__set__", "__get__")


@dataclass(frozen=True)
class Method:
    """The class of a Tuple that holds one value, and stands for a method that is bound to it."""

    function: Any
    """For a view, the method's name."""


@dataclass(frozen=True)
class Partial:
    """The class of a Tuple that holds a function and some of its arguments."""

    keywords: tuple[str, ...]
    """The names of the last of those."""


def form_of(value: Any) -> Form:
    """The parts of a constant. Whatever has none is a Choice, and can only be passed around."""
    cls = type(value)
    if is_named_tuple(cls) or (cls is tuple and len(value) <= LONGEST_TUPLE):
        return cls, tuple(value)
    if cls is slice:
        return cls, (value.start, value.stop, value.step)
    if cls is MethodType:
        return Method(value.__func__), (value.__self__,)
    if cls is functools.partial:
        return Partial(tuple(value.keywords)), (value.func, *value.args, *value.keywords.values())
    if cls in FORMS:
        return FORMS[cls](value)
    if is_plain_class(cls):
        members = inspect.getmembers_static(cls, lambda each: type(each) is MemberDescriptorType)
        slots = {name: getattr(value, name) for name, _ in members if hasattr(value, name)}
        return cls, slots | getattr(value, "__dict__", {})
    return None


def is_plain_class(cls: type) -> bool:
    """Whether this is a user's class whose objects are no more than their attributes."""
    own = [base for base in cls.__mro__ if base not in _HARMLESS_BASES]
    return (
        bool(own)
        and type(cls).__call__ is type.__call__
        and all(is_users_class(base) and not is_stand_in(base) for base in own)
        and not any(name in vars(base) for base in own for name in _TOO_CLEVER)
    )


def is_named_tuple(cls: object) -> bool:
    """Whether this is a named tuple's class in which no method of tuples is replaced."""
    if not (isinstance(cls, type) and cls.__bases__ == (tuple,) and hasattr(cls, "_fields")):
        return False
    return not any(hasattr(tuple, name) for name in _own_methods(cls) - {"__new__", "__str__"})


def _own_methods(cls: type) -> set[str]:
    return {
        name
        for base in cls.__mro__
        for name, member in vars(base).items()
        if inspect.isfunction(member) and is_users(member.__code__.co_filename)
    } - {"__repr__"}


def is_settled(value: object) -> bool:
    """Whether a constant can't change, and Python can work with it without a user's code."""
    if type(value) is tuple:
        return all(map(is_settled, value))
    if isinstance(value, enum.Enum):
        own = _own_methods(type(value)) - {"__init__", "__new__"}
        return not any(name.startswith("__") for name in own)
    if isinstance(value, type):
        return not _own_methods(type(value))
    simple = type(value) in NUMBERS or type(value) in (str, type(None), slice, UnionType)
    return simple or isinstance(value, np.dtype)


def is_alone(value: Any, found: Dependencies) -> bool:
    """Whether a game's own copy of a global would be the only way to each part of it."""
    parts = list(_containers_in(value))
    if found.held[id(value)] or any(found.held[id(p)] > 1 or id(p) in found.named for p in parts):
        return False
    arrays = [each for each in (value, *parts) if isinstance(each, np.ndarray)]
    return all(
        own.flags.writeable and (own is other or not np.may_share_memory(own, other))
        for own in arrays
        for other in found.arrays.values()
    )


def _containers_in(value: Any) -> Iterator[Any]:
    """The lists, dicts, sets and arrays within a global, at any depth."""
    waiting, seen = [] if isinstance(value, np.ndarray) else [value], {id(value)}
    while waiting:
        whole = waiting.pop()
        for part in whole.values() if isinstance(whole, dict) else whole:
            if isinstance(part, list | dict | set | deque | np.ndarray):
                yield part
            if isinstance(part, list | dict | deque | tuple) and id(part) not in seen:
                seen.add(id(part))
                waiting.append(part)
