"""What a name stands for: a variable, a cell of a frame, or a global."""

import builtins
import random
from abc import ABC, abstractmethod
from types import BuiltinMethodType, MethodType, ModuleType
from typing import Any, NoReturn

from ginsim.bots.compiling.stand_ins import chance, copies
from ginsim.bots.compiling.translation.constants import Method, is_alone
from ginsim.bots.compiling.translation.flow import UNSET, Flow, Then
from ginsim.bots.compiling.translation.routines import Routine
from ginsim.jit.exact import heap
from ginsim.jit.exact.code import Value
from ginsim.jit.exact.kinds import NONE

OUTER = "outer frame"
_IN_CELL = Value(NONE)
"""Among the variables, this says that a cell is surely set."""
_MISSING = object()
_SHARED_GENERATORS = 2
"""`random` and `numpy.random` come before a bot's own generators, in the order of their seeds."""


class Names(Flow, ABC):
    """The translator's layer for names."""

    frame: Value
    """What the functions within this one are given: its own frame, or else the one it was given."""

    @abstractmethod
    def call(self, callee: Value, /, *arguments: Value, **keywords: Value) -> Value:
        """Translates a call."""

    @abstractmethod
    def attribute(self, owner: Value, name: str) -> Value:
        """Translates the reading of an attribute."""

    def run(self, function: Any, *arguments: Value) -> Value:
        """Translates a call to a known function."""
        return self.call(self.literal(function), *arguments)

    def is_cell(self, name: str) -> bool:
        """Whether a variable of this function is kept in its frame."""
        return self.routine.is_generator or name in self.routine.cells

    def mark_set(self, name: str) -> None:
        """Notes that a cell is surely set from here on."""
        self.variables[name] = _IN_CELL

    def _owner(self, name: str) -> Value | None:
        """The frame that holds a variable of a function around this one."""
        routine: Routine | None = self.routine
        frame = self.frame
        while routine and name not in routine.variables and name not in routine.globals:
            if routine.has_frame and routine.outer:
                frame = self.apply(heap.get_field(OUTER), frame)
            routine = routine.outer
        return frame if routine and name in routine.variables else None

    def field(self, owner: Value, name: str, otherwise: Then) -> Value:
        """Reads a field that may not be set."""
        fields = getattr(owner.kind, "fields", {})
        if name not in fields:
            return otherwise()
        is_set = self.apply(heap.has_field(name), owner)
        return self.branch(is_set, lambda: self.apply(heap.get_field(name), owner), otherwise)

    def read_own(self, name: str) -> Value:
        """Reads a variable of this function."""
        if self.is_cell(name):
            if name in self.variables:
                return self.apply(heap.get_field(name), self.frame)
            return self.field(self.frame, name, self.trip)
        if name not in self.variables and name not in self.instance.doubtful:
            self.instance.doubtful.add(name)
            self.stale = True
        value = self.variables[name] = self.without(
            self.variables.get(name, UNSET), UNSET, self.trip
        )
        return value

    def write_own(self, name: str, value: Value) -> None:
        """Assigns to a variable of this function."""
        if self.is_cell(name):
            self.apply(heap.set_field(name), self.frame, value)
            self.mark_set(name)
        else:
            self.variables[name] = value

    def read(self, name: str) -> Value:
        """Reads any name."""
        if name in self.routine.variables:
            return self.read_own(name)
        if frame := self._owner(name):
            return self.field(frame, name, self.trip)
        function = self.routine.function
        if name in (free := function.__code__.co_freevars):
            try:
                return self.constant((function.__closure__ or ())[free.index(name)].cell_contents)
            except ValueError:
                self.undefined(name)
        return self.read_global(function.__globals__, name)

    def read_global(self, scope: dict[str, Any], name: str) -> Value:
        """Reads a module's variable, or a built-in name."""
        found = scope.get(name, getattr(builtins, name, _MISSING))
        if (id(scope), name) in self.program.found.rebound:
            first: Then = self.trip if found is _MISSING else lambda: self.constant(found)
            return self.kept(f"{name} of {id(scope)}", first)
        return self.undefined(name) if found is _MISSING else self.constant(found)

    def undefined(self, name: str) -> NoReturn:
        """Refuses a global that doesn't exist, at least not yet."""
        self.refuse(f"{name}, which isn't defined")

    def write(self, name: str, value: Value) -> None:
        """Assigns to any name."""
        if name in self.routine.variables:
            self.write_own(name, value)
        elif frame := self._owner(name):
            self.apply(heap.set_field(name), frame, value)
        elif (id(scope := self.routine.function.__globals__), name) in self.program.found.rebound:
            root = self.apply(heap.root(self.program.root))
            self.apply(heap.set_field(f"{name} of {id(scope)}"), root, value)
        else:
            self.refuse("a change to a variable of a function that has returned")

    def kept(self, name: str, make: Then) -> Value:
        """Something that the bot keeps, which is made at its first use."""
        root = self.apply(heap.root(self.program.root))

        def first_use() -> Value:
            self.apply(heap.set_field(name), root, made := make())
            return made

        return self.field(root, name, first_use)

    def as_value(self, argument: Any) -> Value:
        """An argument that `inspect` has bound, which may be a default."""
        return argument if isinstance(argument, Value) else self.constant(argument)

    def constant(self, value: Any) -> Value:
        """The value of a global."""
        found = self.program.found
        if type(value) is random.Random and value in found.generators:
            offset = self.literal(_SHARED_GENERATORS + found.generators.index(value))
            return self.kept(f"generator {id(value)}", lambda: self.run(chance.seeded, offset))
        if id(value) in found.changed:
            if not is_alone(value, found):
                self.refuse("a change to a global whose parts can be reached in another way too")
            return self.kept(
                f"global {id(value)}", lambda: self.run(copies.deep, self.literal(value))
            )
        if isinstance(value, MethodType) and type(value.__self__) is random.Random:
            return self.attribute(self.constant(value.__self__), value.__name__)
        if isinstance(value, MethodType):
            return self.pack([self.constant(value.__self__)], Method(value.__func__))
        if isinstance(value, BuiltinMethodType) and not isinstance(
            value.__self__, ModuleType | type | None
        ):
            owner = self.constant(value.__self__)
            if type(value.__self__) is str or owner.kind.family != NONE.family:
                return self.attribute(owner, value.__name__)
        return self.literal(value)
