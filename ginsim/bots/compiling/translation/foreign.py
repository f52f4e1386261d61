"""Calls to code that isn't translated: the kit, the view, @njit functions and those on texts."""

import inspect
from abc import ABC
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins import seats
from ginsim.bots.compiling.translation.built_ins import BuiltIns
from ginsim.bots.compiling.translation.classes import class_of, real_class
from ginsim.cards.sets import Card, Cards
from ginsim.jit.exact.code import VARIES, Value
from ginsim.jit.exact.functions import OF_ONE_NUMBER
from ginsim.jit.exact.kinds import INT, INTS, Array, Number, Record, Tuple
from ginsim.jit.kernels import behind

_EASILY_SHOWN = (str, list, tuple, dict, set, np.ndarray)
_CONVERTERS = {Card: seats.as_card, Cards: seats.as_cards}

Keywords = Mapping[str, Value]


class ForeignCalls(BuiltIns, ABC):
    """The translator's layer for those."""

    def of_constants(self, function: Any, given: Sequence[Value], named: Keywords) -> Value:
        """A function that Python works out now."""
        if result := self.folded(function, *given, **named):
            return result
        if function in OF_ONE_NUMBER:
            self.refuse(f"{function.__name__}() of anything but a number")
        if function in (str, format, repr) and not named and given[0].known is VARIES:
            # The text is never looked at, but Python must be able to make it.
            if isinstance(kind := given[0].kind, Number):
                self.folded(function, self.literal(kind.cls(1)), *given[1:])
                if "c" in str(given[-1].known if len(given) > 1 else ""):
                    self.refuse("a number in the format c")
            is_bare = len(given) == 1 or given[1].known == ""
            if isinstance(kind, Number) or (is_bare and real_class(given[0]) in _EASILY_SHOWN):
                return self.pack([], seats.SomeText)
        return self.refuse(
            f"{function.__name__}() here, since text can only be made from constants"
        )

    def call_kit(
        self, function: Any, definition: Any, given: Sequence[Value], named: Keywords
    ) -> Value:
        """A call of the kit."""
        if own := seats.KIT.get(definition.__name__):
            return self.call_function(own, given, named)
        if hasattr(definition, "calls_back"):
            return self.call_function(definition, given, named)
        if definition.__annotations__.get("text") is str:
            return self.each_of(given, lambda *each: self.of_constants(function, each, named))
        return self.call_numba(
            self.program.borders.call(behind(function)), definition, given, named
        )

    def arguments_of(
        self, definition: Any, given: Sequence[Value], named: Keywords
    ) -> dict[str, Value]:
        """The value of each parameter."""
        try:
            bound = inspect.signature(definition).bind(*given, **named)
        except TypeError:
            self.trip()
        bound.apply_defaults()
        if any(
            p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in bound.signature.parameters.values()
        ):
            self.refuse(f"* in the definition of {definition.__name__}()")
        return {name: self.as_value(each) for name, each in bound.arguments.items()}

    def call_numba(
        self, operation: Any, definition: Any, given: Sequence[Value], named: Keywords
    ) -> Value:
        """A call of the kit or the view, whose ints have 64 bits."""

        def passed(name: str, value: Value) -> Value:
            wanted = definition.__annotations__.get(name)
            if value.kind != INT and isinstance(wanted, type(Card)) and wanted in _CONVERTERS:
                return self.run(_CONVERTERS[wanted], value)
            if name == "out" and not getattr(value.kind, "writable", True):
                self.refuse("a call that could change a global")
            return self.each(value, widened)

        def widened(value: Value) -> Value:
            value = self.as_number(value)
            return self.run(int, value) if class_of(value) in INTS - {int} else value

        def one(*each: Value) -> Value:
            kinds = zip(arguments, each, strict=True)
            if any(definition.__annotations__.get(k) is int and v.known is None for k, v in kinds):
                self.trip()
            return self.apply(operation, *each)

        arguments = self.arguments_of(definition, given, named)
        return self.each_of([passed(*pair) for pair in arguments.items()], one)

    def call_users_njit(self, function: Any, given: Sequence[Value], named: Keywords) -> Value:
        """A function that has Numba's meaning, whether or not its caller is compiled."""

        def one(*each: Value) -> Value:
            for kind in (value.kind for value in each):
                items = kind.items if isinstance(kind, Tuple) else [kind]
                if not all(isinstance(item, Number | Array | Record) for item in items):
                    self.refuse("passing anything but numbers and arrays to an @njit function")
                # Numba protects a global array itself, but not a record.
                if any(isinstance(item, Record) and not item.writable for item in items):
                    self.refuse("a call that could change a global")
            return self.apply(self.program.borders.call(function), *each)

        return self.each_of(list(self.arguments_of(function.py_func, given, named).values()), one)
