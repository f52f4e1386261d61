"""Walks from a strategy's functions to all the code and values that they can use.

Compiling freezes global values into machine code, so the key of that code must cover them all.
"""

import contextlib
import dis
import functools
import hashlib
import inspect
import random
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import islice
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from ginsim.bots.tracebacks import show_line
from ginsim.bots.user_code import is_users, is_users_class, is_users_module
from ginsim.jit.njit import settings_of

_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_CONSTANTS = (bool, int, float, complex, str, bytes, np.generic, np.dtype, range, type(None))
_NEVER_RANDOM = ("builtins", "ginsim", "math", "typing")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")
# Objects and containers are searched only so far, since one may be a whole model or data set.
_MOST_ITEMS, _MOST_DEPTH, _MOST_OBJECTS = 200, 8, 20_000


class Dependencies:
    """The user's own functions among those reached, and a key for everything reached."""

    def __init__(self, roots: Iterable[object]) -> None:
        self.functions: list[FunctionType] = []
        self.dispatchers: list[Any] = []
        """The functions that the user has compiled with Numba."""
        self.generators: list[Any] = []
        """Random generators that are kept in globals."""
        self.policies: list[ModuleType] = []
        """The user's modules that are handed on whole, as a policy for playouts is."""
        self.random_at: str | None = None
        """The first line that uses `random` or `numpy.random`."""
        self.uses_libraries = False
        """Whether other code is reached, which might draw on the global generators."""
        self.complete = True
        """Whether the key covers everything. If not, machine code must not be stored under it."""
        self._hash = hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}
        self._line, self._depth = ("", 0), 0
        for root in roots:
            self._visit(root)
        self.key = self._hash.hexdigest()[:32]

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _visit(self, value: Any) -> None:
        if isinstance(value, Enum):
            self._visit((type(value), value.name, value.value))
        elif isinstance(value, _CONSTANTS):
            self._note(type(value), hex(value) if type(value) is int else value)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self._note(value.dtype, value.shape, value.strides)
            self._hash.update(value.tobytes())
        elif isinstance(value, tuple | frozenset):
            self._note(type(value).__name__, getattr(value, "_fields", None), len(value))
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                self._visit(item)
        elif isinstance(value, CodeType):
            self._note(value.co_code, value.co_names, value.co_varnames, value.co_firstlineno)
            self._visit(value.co_consts)
        elif id(value) in self._seen:
            self._note(self._seen[id(value)][0])
        else:
            self._seen[id(value)] = len(self._seen), value
            self._visit_object(value)

    def _visit_object(self, value: Any) -> None:
        if isinstance(value, _GENERATORS):
            self.generators.append(value)
            self._note_random()
        elif isinstance(value, ModuleType):
            self._visit_module(value)
        elif isinstance(value, FunctionType) and is_users(value.__code__.co_filename):
            self.functions.append(value)
            self._visit_function(value)
        elif is_jitted(value) and is_users(value.py_func.__code__.co_filename):
            self.dispatchers.append(value)
            self._note(settings_of(value))
            self._visit_function(value.py_func)
        elif type(value).__module__.startswith(("llvmlite.", "numba.core.types")):
            self._note(str(value))  # What a type holds besides changes whenever anything compiles.
        elif isinstance(value, MethodType):
            self._visit((value.__func__, value.__self__))
        elif isinstance(value, type):
            self._visit_class(value)
        elif inspect.isfunction(inner := getattr(value, "__dict__", {}).get("__wrapped__")):
            self._visit_wrapper(value, inner)
        elif isinstance(value, functools.cached_property | functools.partialmethod):
            self._visit(value.func)
        elif inspect.isroutine(value) or isinstance(value, np.ufunc):
            self._note_library(
                getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
            )
            if isinstance(owner := getattr(value, "__self__", None), _GENERATORS):
                self._visit(owner)
        else:
            self._visit_contents(value)

    def _note_random(self) -> None:
        self.random_at = self.random_at or show_line(*self._line)

    def _note_library(self, module: str, name: str) -> None:
        self._note(module, name)
        if module == "random" or module.startswith("numpy.random"):
            self._note_random()
        self.uses_libraries |= module.partition(".")[0] not in _NEVER_RANDOM

    def _visit_wrapper(self, wrapper: Any, function: FunctionType) -> None:
        """A function behind a library's decorator, such as lru_cache or numba.vectorize."""
        if is_users(function.__code__.co_filename):
            self._note(type(wrapper).__name__, getattr(wrapper, "types", None))
            self._visit_function(function)
        else:
            self._note_library(function.__module__, function.__name__)

    def _visit_contents(self, value: Any) -> None:
        """Any other object, by what pickle would save of it."""
        self._visit(type(value))
        parts: list[Any] | None = None
        if self._depth < _MOST_DEPTH and len(self._seen) < _MOST_OBJECTS:
            with contextlib.suppress(Exception):  # An object may refuse in any way.
                parts = _parts(value)
        self.complete &= parts is not None and len(parts) <= _MOST_ITEMS
        self._depth += 1
        self._visit(tuple(parts or ()))
        self._depth -= 1

    def _visit_module(self, module: ModuleType) -> None:
        if not is_users_module(module):
            self._note_library(module.__name__, "")
            return
        self.policies.append(module)
        for name, member in vars(module).items():
            if isinstance(member, type) or inspect.isroutine(getattr(member, "py_func", member)):
                self._visit((name, member))

    def _visit_class(self, cls: type) -> None:
        if not is_users_class(cls):
            self._note_library(cls.__module__, cls.__qualname__)
            return
        self._note(cls.__name__)
        self._visit((cls.__bases__, getattr(cls.__new__, "__defaults__", None)))
        for key, member in vars(cls).items():
            if key in ("_fields", "_field_defaults", "_member_map_", "__annotations__"):
                self._note(member)
            elif not (hasattr(cls, "_fields") or issubclass(cls, Enum)):
                member = getattr(member, "__func__", getattr(member, "fget", member))
                if isinstance(member, FunctionType) or not key.startswith("__"):
                    self._visit(member)

    def _visit_function(self, function: FunctionType) -> None:
        self._visit((function.__code__, function.__defaults__))
        self._visit(tuple((function.__kwdefaults__ or {}).items()))
        scope = dict(function.__globals__)
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with contextlib.suppress(ValueError):  # The cell is empty.
                scope[name] = cell.cell_contents
        for code in nested(function.__code__):
            instructions = [i for i in dis.get_instructions(code) if i.opname != "EXTENDED_ARG"]
            for index, step in enumerate(instructions):
                self.uses_libraries |= step.opname == "IMPORT_NAME"
                if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF") and step.argval in scope:
                    line = step.positions and step.positions.lineno
                    self._line = code.co_filename, line or code.co_firstlineno
                    self._visit_named(scope[step.argval], instructions[index + 1 :], code)

    def _visit_named(self, value: Any, following: list[dis.Instruction], code: CodeType) -> None:
        """Visits what a name such as `LIMIT`, `helper.LIMIT` or `np.random.rand` ends at."""
        for step in following:
            if not (isinstance(value, ModuleType) and step.opname in _ATTRIBUTE_LOADS):
                break
            value = getattr(value, step.argval, None)
        self._visit(value)
        if isinstance(value, ModuleType):
            # It may go into a variable, whose attributes can only be guessed from the names.
            self._visit(tuple(vars(value).get(name) for name in code.co_names))


def nested(code: CodeType) -> Iterator[CodeType]:
    """A code object, and all that are defined within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, dict | list | set):
        return list(islice(value.items() if isinstance(value, dict) else value, _MOST_ITEMS + 1))
    reduced = value.__reduce_ex__(2)
    return (
        [reduced]
        if isinstance(reduced, str)
        else [*reduced[1:3], *map(list, filter(None, reduced[3:5]))]
    )
