"""Walks from a strategy's functions to all the code and values that they can use.

Compiling freezes global values into machine code, so the key of that code must cover them all.
"""

import contextlib
import functools
import hashlib
import inspect
import logging
import random
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import islice
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted
from numpy.typing import NDArray

from ginsim.bots import bytecode
from ginsim.bots.bytecode import nested
from ginsim.bots.tracebacks import show_line
from ginsim.bots.user_code import is_users, is_users_class, is_users_module
from ginsim.jit.exact.kinds import LARGEST_COPIED, MOST_ITEMS
from ginsim.jit.njit import settings_of

_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_CONSTANTS = (bool, int, float, complex, str, bytes, np.generic, np.dtype, range, type(None))
_NEVER_RANDOM = ("builtins", "ginsim", "math", "typing")
_PURE = (
    *("abc", "bisect", "collections", "copy", "dataclasses", "enum", "functools", "heapq"),
    *("itertools", "numpy", "operator", "statistics"),
)
"""Libraries that draw no random numbers, but for numpy.random. They may keep state."""
_CHANGEABLE = (list, dict, set, deque, np.ndarray)
_ATOMS = frozenset({bool, int, float, str, type(None)})
_LONGEST_WORD, _MOST_LINES = 40, 1 << 20
# Objects and containers are searched only so far, since one may be a whole model or data set.
_MOST_PARTS, _MOST_DEPTH, _MOST_OBJECTS = 200, 8, 20_000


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
        self.libraries: set[str] = set()
        """The packages whose code is reached. An import within a function may be of any."""
        self.texts: set[str] = set()
        """The short texts among its constants, with which a parameter may be compared."""
        self.rebound: set[tuple[int, str]] = set()
        """The globals that a function assigns to, each with the id of its module's dict."""
        self.changed: set[int] = set()
        """The ids of the global containers that a function plainly changes."""
        self.named: set[object] = set()
        """The globals that are read by name: their ids, and pairs like those of `rebound`."""
        self.arrays: dict[int, NDArray[Any]] = {}
        self.held: Counter[int] = Counter()
        """How often each object is reached, by its id, in any other way than by a global's name."""
        self.complete = True
        """Whether the key covers everything. If not, machine code must not be stored under it."""
        self._hash = hashlib.sha256()
        self._seen: dict[int, tuple[int, object]] = {}
        self._line, self._depth, self._items = ("", 0), 0, 0
        for root in roots:
            self._visit(root)
        self.key = self._hash.hexdigest()[:32]

    @property
    def uses_libraries(self) -> bool:
        """Whether other code is reached, which might keep state or draw random numbers."""
        return not self.libraries.issubset(_NEVER_RANDOM)

    @property
    def may_draw(self) -> bool:
        """Whether it might draw on Python's or NumPy's global generator."""
        return bool(self.random_at) or not self.libraries.issubset(_NEVER_RANDOM + _PURE)

    @functools.cached_property
    def _files(self) -> list[str]:
        return list(dict.fromkeys(function.__code__.co_filename for function in self.functions))

    def number_of(self, file: str, line: int) -> int:
        """A number for a line of one of `functions`, which machine code can hold, or 0."""
        return self._files.index(file) * _MOST_LINES + line if file in self._files else 0

    def line_of(self, number: int) -> str | None:
        """That line, as it is shown."""
        index, line = divmod(number, _MOST_LINES)
        return show_line(self._files[index], line) if number > 0 else None

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _visit(self, value: Any) -> None:
        if isinstance(value, _CHANGEABLE):
            self.held[id(value)] += 1
        if isinstance(value, Enum):
            self._visit((type(value), value.name, value.value))
        elif isinstance(value, _CONSTANTS):
            self._note(type(value), hex(value) if type(value) is int else value)
            if type(value) is str and len(value) <= _LONGEST_WORD:
                self.texts.add(value)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            self._note(value.dtype, value.shape, value.strides, value.flags.writeable)
            self._hash.update(value.tobytes())
            self.arrays[id(value)] = value
            self.complete &= value.nbytes <= LARGEST_COPIED
        elif isinstance(value, tuple | frozenset):
            self._note(type(value).__name__, len(value))
            if type(value) not in (tuple, frozenset):
                self._visit(type(value))
            for item in value if isinstance(value, tuple) else self._in_order(value):
                self._visit(item)
        elif isinstance(value, CodeType):
            self._note(value.co_code, value.co_names, value.co_varnames, value.co_flags)
            self._note(value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount)
            self._note(value.co_exceptiontable, value.co_freevars, list(value.co_lines()))
            self._visit(value.co_consts)
        elif id(value) in self._seen:
            self._note(self._seen[id(value)][0])
        else:
            self._seen[id(value)] = len(self._seen), value
            self._visit_object(value)

    def _in_order(self, items: set[Any] | frozenset[Any]) -> list[Any]:
        """A set's own order shows in a loop. That of texts differs from process to process."""
        if all(map(_has_steady_hash, items)):
            self._note(items.__sizeof__())
            return list(items)
        return sorted(items, key=repr)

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
        elif isinstance(value, logging.Logger):
            self._note(value.getEffectiveLevel())
        elif isinstance(value, functools.partial):
            self._visit((value.func, value.args, tuple(value.keywords.items())))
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
            owner = getattr(value, "__self__", None)
            if isinstance(owner, (*_GENERATORS, *_CHANGEABLE, *_CONSTANTS, tuple, frozenset)):
                self._visit(owner)
        else:
            self._visit_contents(value)

    def _note_random(self) -> None:
        self.random_at = self.random_at or show_line(*self._line)

    def _note_library(self, module: str, name: str) -> None:
        self._note(module, name)
        if module == "random" or module.startswith("numpy.random"):
            self._note_random()
        self.libraries.add(module.partition(".")[0].lstrip("_"))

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
                parts = self._parts(value)
        self.complete &= parts is not None and self._items <= MOST_ITEMS
        self.changed |= {id(value)} if isinstance(value, defaultdict) else set()
        self._depth += 1
        self._visit(tuple(parts or ()))
        self._depth -= 1

    def _parts(self, value: Any) -> list[Any]:
        if not isinstance(value, dict | list | set):
            reduced = value.__reduce_ex__(2)
            if isinstance(reduced, str):
                return [reduced]
            # The attributes of an object aren't a container that the bot can reach.
            state = [tuple(each.items()) if type(each) is dict else each for each in reduced[1:3]]
            return [*state, *map(list, filter(None, reduced[3:5]))]
        self._items += len(value)
        items = value.items() if isinstance(value, dict) else value
        if self._items > MOST_ITEMS:
            return list(islice(items, _MOST_PARTS))
        found = self._in_order(value) if isinstance(value, set) else list(items)
        if len(found) > _MOST_PARTS and _ATOMS.issuperset(map(type, _leaves(found))):
            return [repr(found)]
        return [getattr(value, "default_factory", None), *found]

    def _visit_module(self, module: ModuleType) -> None:
        if not is_users_module(module):
            self._note_library(module.__name__, "")
            return
        self.policies.append(module)
        for name, member in vars(module).items():
            if not (name.startswith("__") or isinstance(member, ModuleType)):
                self._visit((name, member))

    def _visit_class(self, cls: type) -> None:
        if not is_users_class(cls):
            self._note_library(cls.__module__, cls.__qualname__)
            return
        self._note(cls.__name__, getattr(cls, "__match_args__", None))
        self._visit((cls.__bases__, getattr(cls.__new__, "__defaults__", None)))
        is_special = hasattr(cls, "_fields") or issubclass(cls, Enum)
        for key, member in vars(cls).items():
            if key in ("_fields", "_field_defaults", "_member_map_", "__annotations__"):
                self._note(member)
            elif isinstance(member, property):
                self._visit((key, member.fget, member.fset))
            elif isinstance(member := getattr(member, "__func__", member), FunctionType):
                if is_users(member.__code__.co_filename) or not is_special:
                    self._visit((key, member))
            elif isinstance(member, Enum) and is_special:
                self._visit(tuple(item for item in vars(member).items() if item[0][0] != "_"))
            elif not (key.startswith("__") or (is_special and _is_machinery(key, member))):
                self._visit((key, member))

    def _visit_function(self, function: FunctionType) -> None:
        self._visit((function.__code__, function.__defaults__))
        self._visit(tuple((function.__kwdefaults__ or {}).items()))
        scope = dict(function.__globals__)
        for name, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            with contextlib.suppress(ValueError):  # The cell is empty.
                scope[name] = cell.cell_contents
        home = id(function.__globals__)
        for code in nested(function.__code__):
            self.rebound |= {(home, name) for name in bytecode.names_in(code, "STORE_GLOBAL")}
            self.libraries |= {"any"} if bytecode.names_in(code, "IMPORT_NAME") else set()
            for read in bytecode.reads(code):
                if read.name in scope:
                    self._line = code.co_filename, read.line
                    value = self._visit_named(scope[read.name], read.attributes, code)
                    self.named |= {id(value), (home, read.name)}
                    if isinstance(value, _CHANGEABLE):
                        self.held[id(value)] -= 1
                        self.changed |= {id(value)} if read.changes else set()

    def _visit_named(self, value: Any, attributes: list[str], code: CodeType) -> Any:
        """Visits and returns what a name such as `LIMIT` or `np.random.rand` ends at."""
        for name in attributes:
            value = getattr(value, name, None) if isinstance(value, ModuleType) else value
        self._visit(value)
        if isinstance(value, ModuleType):
            # It may go into a variable, whose attributes can only be guessed from the names.
            self._visit(tuple(vars(value).get(name) for name in code.co_names))
        return value


def _leaves(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        yield from _leaves(item) if type(item) is tuple else (item,)


def _has_steady_hash(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_has_steady_hash, value))
    return isinstance(value, int | float | np.number)


def _is_machinery(key: str, member: object) -> bool:
    """Whether an enum or a named tuple has this member from its base."""
    return (key[0] == key[-1] == "_") or type(member).__name__ == "_tuplegetter"
