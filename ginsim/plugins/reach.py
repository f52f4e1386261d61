"""Walks from a strategy's functions to all the code and values that they can use.

Compiling freezes global values into machine code, so the key of that code must cover them all.
"""

import dis
import hashlib
import inspect
import random
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ginsim.plugins.blame import is_users, show_line
from ginsim.plugins.loading import PACKAGE_PREFIX

_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_CONSTANTS = (bool, int, float, complex, str, bytes, np.generic, np.dtype, range, type(None))
_NEVER_RANDOM = ("builtins", "ginsim", "math", "typing")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")


class Reach:
    """The user's own functions among those reached, and a key for everything reached."""

    def __init__(self, roots: Iterable[object]) -> None:
        self.functions: list[FunctionType] = []
        self.generators: list[Any] = []
        """Random generators that are kept in globals."""
        self.policies: list[ModuleType] = []
        """The user's modules that are handed on whole, as a policy for playouts is."""
        self.random_at: str | None = None
        """The first line that uses `random` or `numpy.random`."""
        self.uses_libraries = False
        """Whether other code is reached, which might draw on the global generators."""
        self._hash = hashlib.sha256()
        self._seen: set[int] = set()
        self._line = "", 0
        for root in roots:
            self._visit(root)
        self.key = self._hash.hexdigest()[:32]

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _visit(self, value: Any) -> None:
        if isinstance(value, _CONSTANTS):
            self._note(type(value), value)
        elif isinstance(value, np.ndarray):
            self._note(value.dtype, value.shape, value.strides)
            self._hash.update(value.tobytes())
        elif isinstance(value, tuple | frozenset):
            self._note(type(value).__name__, getattr(value, "_fields", None), len(value))
            for item in value if isinstance(value, tuple) else sorted(value, key=repr):
                self._visit(item)
        elif isinstance(value, CodeType):
            self._note(value.co_code, value.co_names, value.co_varnames, value.co_firstlineno)
            self._visit(value.co_consts)
        elif isinstance(value, ModuleType) and is_users(
            getattr(value, "__file__", None) or "<frozen"
        ):
            self._visit_policy(value)
        else:
            self._visit_object(value)

    def _visit_policy(self, module: ModuleType) -> None:
        self._note(module.__name__)
        if module not in self.policies:
            self.policies.append(module)
            for name, member in vars(module).items():
                if isinstance(member, type) or inspect.isroutine(
                    getattr(member, "py_func", member)
                ):
                    self._note(name)
                    self._visit(member)

    def _visit_object(self, value: Any) -> None:
        name = getattr(value, "__name__", type(value).__name__)
        home = name if isinstance(value, ModuleType) else getattr(value, "__module__", None) or ""
        self._note(home, name)
        owner = getattr(value, "__self__", value)
        if home.startswith("numpy.random") or home == "random" or isinstance(owner, _GENERATORS):
            self.random_at = self.random_at or show_line(*self._line)
        if id(value) in self._seen:
            return
        self._seen.add(id(value))
        function = getattr(value, "py_func", value)
        if isinstance(value, _GENERATORS):
            self.generators.append(value)
        elif isinstance(function, FunctionType) and is_users(function.__code__.co_filename):
            if function is value:
                self.functions.append(function)
            self._visit_function(function)
        elif isinstance(value, type) and home.startswith("ginsim.strategies."):
            self._visit_class(value)
        elif home.partition(".")[0] not in _NEVER_RANDOM and not isinstance(value, ModuleType):
            if isinstance(value, type):
                self._visit_class(value)
            if not (isinstance(value, type) and home.startswith((PACKAGE_PREFIX, "__main__"))):
                self.uses_libraries = True

    def _visit_class(self, cls: type) -> None:
        for base in cls.__mro__[:-1]:
            for key, member in vars(base).items():
                member = getattr(member, "__func__", getattr(member, "fget", member))
                if isinstance(member, (FunctionType, *_GENERATORS)) and not hasattr(cls, "_fields"):
                    self._visit(member)
                elif key in ("_fields", "_field_defaults", "_member_map_", "__annotations__"):
                    self._note(member)

    def _visit_function(self, function: FunctionType) -> None:
        self._visit(function.__code__)
        self._visit((function.__defaults__, tuple((function.__kwdefaults__ or {}).items())))
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        scope = function.__globals__ | {name: cell.cell_contents for name, cell in cells}
        for code in _nested(function.__code__):
            instructions = [i for i in dis.get_instructions(code) if i.opname != "EXTENDED_ARG"]
            for index, instruction in enumerate(instructions):
                if instruction.opname == "IMPORT_NAME":
                    self.uses_libraries = True
                if (
                    instruction.opname in ("LOAD_GLOBAL", "LOAD_DEREF")
                    and instruction.argval in scope
                ):
                    line = instruction.positions and instruction.positions.lineno
                    self._line = code.co_filename, line or code.co_firstlineno
                    self._visit_with_attributes(scope[instruction.argval], code.co_names, set())
                    if module := _whole_module(
                        scope[instruction.argval], instructions[index + 1 :]
                    ):
                        self._visit(module)

    def _visit_with_attributes(self, value: Any, names: tuple[str, ...], open_: set[int]) -> None:
        """Visits a global and, if it is a module, whichever of `names` it has."""
        if not isinstance(value, ModuleType):
            self._visit(value)
            return
        self._visit_object(value)
        if id(value) not in open_:
            for name in names:
                if name in vars(value):
                    self._visit_with_attributes(vars(value)[name], names, open_ | {id(value)})


def _whole_module(value: Any, following: Iterable[dis.Instruction]) -> ModuleType | None:
    """The module that a name such as `greedy` or `bots.mine` ends at, if it ends at one."""
    for instruction in following:
        if not (isinstance(value, ModuleType) and instruction.opname in _ATTRIBUTE_LOADS):
            break
        value = vars(value).get(instruction.argval)
    return value if isinstance(value, ModuleType) else None


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
