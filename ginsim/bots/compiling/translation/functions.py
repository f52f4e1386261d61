"""Calls to Python functions, closures and generators, each of which is translated in its turn."""

from abc import ABC
from collections.abc import Mapping, Sequence
from inspect import Parameter
from types import FunctionType
from typing import Any

from ginsim.bots.compiling.stand_ins.primitives import Fixed, One
from ginsim.bots.compiling.translation.definitions import RefusedError
from ginsim.bots.compiling.translation.instances import Refusal
from ginsim.bots.compiling.translation.names import Names
from ginsim.bots.compiling.translation.routines import Routine
from ginsim.jit.exact import values
from ginsim.jit.exact.code import VARIES, Value
from ginsim.jit.exact.kinds import Tuple, unify

_DEEPEST_CALLS = 100


class Functions(Names, ABC):
    """The translator's layer for calls to routines."""

    def call_function(
        self, function: FunctionType, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        """Calls a function that Python has made."""
        try:
            routine = self.program.routine(function)
        except RefusedError as error:
            self.note(Refusal(str(error), (error.file, error.line)))
            self.trip()
        defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        given = self._bound(routine, arguments, keywords)
        given = [self.constant(defaults[each]) if isinstance(each, int) else each for each in given]
        return self._call_each(routine, given, [])

    def call_closure(
        self, closure: Any, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        """Calls a function that was made within another. It is a Tuple of a frame and defaults."""
        routine, (frame, *defaults) = closure.kind.cls, self.parts(closure)
        given = self._bound(routine, arguments, keywords)
        return self.enter_routine(
            routine, [*(defaults[each] if isinstance(each, int) else each for each in given), frame]
        )

    def _bound(
        self, routine: Routine, arguments: Sequence[Value], keywords: Mapping[str, Value]
    ) -> list[Any]:
        """The value of each parameter, or the place of its default."""
        parameters = routine.signature.parameters
        try:
            bound = routine.signature.bind(*arguments, **keywords)
        except TypeError:
            if routine.is_users:
                self.trip()
            self.refuse(f"{routine.name.strip('_')}() with these arguments")
        bound.apply_defaults()
        if any(each.kind is Parameter.VAR_KEYWORD for each in parameters.values()):
            self.refuse(f"** in the definition of {routine.name}()")
        return [
            self.pack(each) if type(each) is tuple else each for each in bound.arguments.values()
        ]

    def _call_each(self, routine: Routine, rest: list[Value], done: list[Value]) -> Value:
        """A stand-in may ask for one family at a time, or for the constant that it is given."""
        if not rest:
            return self.enter_routine(routine, done)
        wish = routine.annotations.get(list(routine.signature.parameters)[len(done)])
        if wish is One or wish is Fixed:
            return self.each(rest[0], lambda one: self._call_each(routine, rest[1:], [*done, one]))
        return self._call_each(routine, rest[1:], [*done, rest[0]])

    def enter_routine(self, routine: Routine, given: list[Value], resumes: bool = False) -> Value:
        """Calls the instance of a routine for these arguments."""
        program = self.program
        if len(program.open) > _DEEPEST_CALLS or routine.is_too_long or program.is_too_long:
            self.refuse("so much code, which would take minutes")
        fixed = [routine.annotations.get(name) is Fixed for name in routine.signature.parameters]
        wanted = [
            Value(each.kind, each.known if not resumes and fixed[at : at + 1] == [True] else VARIES)
            for at, each in enumerate(given)
        ]
        for caller in program.open if routine.is_users else ():
            # Otherwise each round of a recursion could need an instance of its own.
            if (caller.routine, caller.resumes) == (routine, resumes):
                pairs = zip(wanted, caller.arguments, strict=True)
                wanted = [Value(self.checked(unify, a.kind, b.kind)) for a, b in pairs]
        given = [
            each if each.kind == to.kind else self.apply(values.cast(to.kind), each)
            for each, to in zip(given, wanted, strict=True)
        ]
        callee = program.instance(routine, wanted, resumes)
        if callee.refusal:
            self.note(callee.refusal)
        code = callee.code
        return self.step(code.result, lambda m, *passed: m.call(code, passed), given)

    @staticmethod
    def is_closure(value: Value) -> bool:
        """Whether `call_closure` can call it."""
        return isinstance(value.kind, Tuple) and isinstance(value.kind.cls, Routine)
