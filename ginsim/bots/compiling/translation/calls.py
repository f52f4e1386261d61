"""Decides what each call is to: a bot's own code, a stand-in, an operation, or Numba's code."""

import dataclasses
import enum
import functools
import inspect
import logging
import random
from collections.abc import Sequence
from types import (
    BuiltinFunctionType,
    FunctionType,
    MethodDescriptorType,
    WrapperDescriptorType,
)
from typing import Any

import numpy as np
from numba.extending import is_jitted

from ginsim.bots.compiling.stand_ins import caches, seats, ufuncs
from ginsim.bots.compiling.stand_ins.primitives import STAND_INS, is_stand_in
from ginsim.bots.compiling.translation.classes import class_of
from ginsim.bots.compiling.translation.constants import Method, Partial, is_named_tuple
from ginsim.bots.compiling.translation.foreign import ForeignCalls, Keywords
from ginsim.bots.user_code import is_users
from ginsim.jit.exact.code import Value
from ginsim.jit.exact.functions import OF_ONE_NUMBER
from ginsim.jit.exact.kinds import Choice, Number, Tuple
from ginsim.jit.kernels import behind, definition_of

_OF_CONSTANTS = (str, format, repr, ord, chr, issubclass, callable, np.dtype, np.result_type)
"""These compile only for arguments that are constants, or one of a few."""
_ROUTINES = (
    *(type, FunctionType, BuiltinFunctionType, MethodDescriptorType, WrapperDescriptorType),
    *(np.ufunc, type(np.sum), functools._lru_cache_wrapper),
)
_LOGGING = {logging.Logger.debug: logging.DEBUG, logging.Logger.info: logging.INFO}
_LOGGING[logging.Logger.warning] = logging.WARNING


class Calls(ForeignCalls):
    """The translator's layer for calls."""

    def call(self, callee: Value, /, *arguments: Value, **keywords: Value) -> Value:
        """callee(*arguments, **keywords)"""
        return self.each(callee, lambda one: self._call(one, arguments, keywords))

    def _call(self, callee: Value, given: Sequence[Value], named: Keywords) -> Value:
        kind = callee.kind
        if isinstance(kind, Choice):
            return self._call_constant(callee.known, given, named)
        if self.is_closure(callee):
            return self.call_closure(callee, given, named)
        if isinstance(kind, Tuple) and isinstance(kind.cls, Method):
            owner, function = self.part(callee, 0), kind.cls.function
            if not isinstance(function, str):
                return self.call(self.literal(function), owner, *given, **named)
            method = behind(getattr(class_of(owner), function))
            operation = self.program.borders.member(function)
            return self.call_numba(operation, method, [owner, *given], named)
        if isinstance(kind, Tuple) and isinstance(kind.cls, Partial):
            parts, first = self.parts(callee), len(kind.items) - len(kind.cls.keywords)
            keywords = dict(zip(kind.cls.keywords, parts[first:], strict=True))
            return self.call(*parts[:first], *given, **{**keywords, **named})
        own = self.special(callee, "__call__") or self.trip()
        return self.call(self.literal(own), callee, *given, **named)

    def _call_constant(self, function: Any, given: Sequence[Value], named: Keywords) -> Value:
        is_ours = is_stand_in(function)
        if is_ours and (operation := getattr(function, "operation", None)):
            return self.each_of(given, lambda *each: self.apply(operation, *each))
        if is_ours and hasattr(function, "of_kinds"):
            return self.literal(self.checked(function, *(each.kind for each in given)))
        if not (isinstance(function, _ROUTINES) or is_jitted(function)):
            if callable(function):
                self.refuse(f"this call to {getattr(function, '__name__', 'an object')}()")
            self.trip()
        if (own := self.own_call(function)) and not named:
            try:
                inspect.signature(own).bind(*given)
            except TypeError:
                self.refuse(f"{function.__name__}() with these arguments")
            return own(*given)
        if function is functools.partial and given:
            return self.pack([*given, *named.values()], Partial(tuple(named)))
        if function in _LOGGING:
            is_shown = given[0].known.getEffectiveLevel() <= _LOGGING[function]
            return self.trip() if is_shown else self.literal(None)
        if is_ours:
            return self._call_python(function, given, named)
        if definition := definition_of(function):
            return self.call_kit(function, definition, given, named)
        if is_jitted(function):
            return self.call_users_njit(function, given, named)
        if isinstance(function, functools._lru_cache_wrapper):
            return self._call_cached(function, given, named)
        if function in OF_ONE_NUMBER and len(given) == 1 and not named:
            return self.each(given[0], lambda one: self._of_one_number(function, one))
        if function in _OF_CONSTANTS or _is_texts(function):
            return self.each_of(given, lambda *each: self.of_constants(function, each, named))
        if isinstance(function, np.ufunc) and not named:
            return self.run(ufuncs.call_ufunc, self.literal(function), *given)
        if isinstance(function, enum.EnumType):
            return self.run(seats.enum_member, self.literal(function), *given)
        if function in STAND_INS:
            is_simple = all(isinstance(each.kind, Choice | Tuple) for each in given)
            found = is_simple and function is tuple and self.folded(function, *given, **named)
            return found or self._call_python(STAND_INS[function], given, named)
        return self._call_python(function, given, named)

    def _call_python(self, function: Any, given: Sequence[Value], named: Keywords) -> Value:
        if isinstance(function, type):
            return self.construct(function, given, named)
        if inspect.isfunction(function):
            if function.__name__ == "_replace" and given and is_named_tuple(class_of(given[0])):
                return self._replaced(given[0], named)
            if function is dataclasses.replace and len(given) == 1:
                return self.each(given[0], lambda one: self._replaced(one, named))
            file = function.__code__.co_filename
            is_ordering = file == functools.__file__ and "_from_" in function.__code__.co_name
            if is_stand_in(function) or is_users(file) or file == random.__file__ or is_ordering:
                return self.call_function(function, given, named)
        return self.refuse(f"this call to {getattr(function, '__name__', 'a function')}()")

    def _replaced(self, old: Value, changes: Keywords) -> Value:
        cls: Any = class_of(old)
        if dataclasses.is_dataclass(cls):
            names = [field.name for field in dataclasses.fields(cls) if field.init]
        else:
            names = cls._fields if is_named_tuple(cls) else self.trip()
        kept = {name: self.attribute(old, name) for name in names if name not in changes}
        return self.construct(class_of(old), [], {**kept, **changes})

    def _of_one_number(self, function: Any, value: Value) -> Value:
        value = self.as_number(value)
        if isinstance(value.kind, Number):
            return self.apply(OF_ONE_NUMBER[function], value)
        return self.of_constants(function, [value], {})

    def _call_cached(self, function: Any, given: Sequence[Value], named: Keywords) -> Value:
        """A cache may be left out only if the function is pure, and its results are settled."""
        inner = function.__wrapped__
        if not inspect.isfunction(inner) or not caches.is_pure(inner, self.program.found):
            self.refuse("a cached function that uses random numbers, or a global that changes")

        def one(*arguments: Value) -> Value:
            name = f"cache {id(function)} for {[id(class_of(each)) for each in arguments]}"
            outer, self.site = self.site, name
            memo = self.kept(name, lambda: self.run(dict))
            self.site = outer
            return self.run(caches.remembered, memo, self.literal(inner), self.pack(arguments))

        if not (arguments := list(self.arguments_of(inner, given, named).values())):
            self.refuse("a cached function without arguments (a global does compile)")
        return self.each_of(arguments, one)


def _is_texts(function: Any) -> bool:
    return isinstance(function, MethodDescriptorType) and function.__objclass__ is str
