"""Tells whether a module that a user has imported still is what its file says.

Values are compared by digests that are the same in any process, and under any name of the module.
"""

import contextlib
import hashlib
import inspect
import random
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ginsim.bots.user_code import is_users, is_users_class, is_users_module

_MOST_DEPTH = 12
_ATOMS = (bool, int, float, complex, str, bytes, type(None), Enum)
_OF_A_PROCESS = ("numba", "llvmlite", "logging", "threading", "_io", "numpy.random", "ginsim.")
"""Objects from these change by being used, or are seeded by ginsim, and hold nothing of a bot's."""


def fingerprints(module: ModuleType) -> dict[str, str]:
    """A number as text, or else a digest, for each global of the module and of its helpers."""
    found: dict[str, str] = {}
    waiting, seen = [("", module)], {id(module)}
    while waiting:
        prefix, each = waiting.pop(0)
        for name, value in list(vars(each).items()):
            if name.startswith("__"):
                continue
            if not isinstance(value, ModuleType):
                found[prefix + name] = _shown(value)
            elif is_users_module(value) and id(value) not in seen:
                seen.add(id(value))
                waiting.append((f"{prefix}{name}.", value))
    return found


def _shown(value: object) -> str:
    return repr(value) if type(value) in (bool, int, float) else "#" + _digest(value, {}, 0)


def _digest(value: Any, known: dict[int, tuple[object, str]], depth: int) -> str:
    if isinstance(value, _ATOMS):
        return hex(value) if type(value) is int else repr(value)
    if id(value) not in known:
        known[id(value)] = value, ""  # For a value that holds itself.
        parts: list[str] = []
        if depth < _MOST_DEPTH:
            with contextlib.suppress(Exception):  # An object may refuse in any way.
                parts = [_digest(part, known, depth + 1) for part in _parts(value)]
        if isinstance(value, set | frozenset | dict):
            parts.sort()  # Each process has its own order of sets, and of what is made from them.
        text = repr((type(value).__name__, parts))
        known[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()
    return known[id(value)][1]


def _parts(value: Any) -> Iterator[object]:
    """What a value consists of, as far as it can affect play."""
    value = getattr(value, "py_func", value)
    if isinstance(value, tuple | list | set | frozenset | dict):
        yield from value.items() if isinstance(value, dict) else value
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_names, value.co_consts)
    elif isinstance(value, FunctionType):
        yield value.__qualname__
        if is_users(value.__code__.co_filename):
            yield from (value.__code__, value.__defaults__, value.__kwdefaults__)
            yield from (cell.cell_contents for cell in value.__closure__ or ())
            yield from _globals_read(value)
    elif isinstance(value, type):
        yield value.__qualname__
        if is_users_class(value):
            yield value.__bases__
            yield {k: v for k, v in vars(value).items() if k[:2] != "__" or inspect.isfunction(v)}
    elif isinstance(value, Path):
        yield value.name
    elif hasattr(value, "__wrapped__"):
        yield value.__wrapped__
    elif isinstance(value, property):
        yield value.fget
    elif isinstance(value, ModuleType | random.Random):
        return
    elif not type(value).__module__.startswith(_OF_A_PROCESS):
        yield from _contents(value)


def _globals_read(function: FunctionType) -> Iterator[object]:
    """So that a function which was imported from a helper stands for that helper's values too."""
    scope = function.__globals__
    names = (name for name in function.__code__.co_names if not name.startswith("__"))
    return (scope[name] for name in names if name in scope)


def _contents(value: Any) -> Iterator[object]:
    if hasattr(value, "detach"):  # What pickle saves of a tensor includes its address.
        value = value.detach().cpu().numpy()
    reduced = value.__reduce_ex__(2)
    if isinstance(reduced, str):
        yield reduced
    else:
        yield from (*reduced[1:3], *map(list, filter(None, reduced[3:5])))
