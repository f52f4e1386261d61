"""Finds the class of each kind of value, and the members that it has in compiled code."""

import dataclasses
import random
from collections.abc import Callable
from functools import cache, partial
from inspect import isfunction, signature
from types import FunctionType, GeneratorType, MethodType
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins import hashes
from ginsim.bots.compiling.stand_ins.primitives import METHODS, REAL, is_stand_in
from ginsim.bots.compiling.stand_ins.seats import Memory
from ginsim.bots.compiling.translation.constants import Method, Partial
from ginsim.bots.compiling.translation.definitions import written
from ginsim.bots.compiling.translation.routines import Routine
from ginsim.bots.user_code import is_users_class
from ginsim.jit.exact.borders import class_behind, is_memory
from ginsim.jit.exact.code import Value
from ginsim.jit.exact.kinds import Array, Foreign, Number, Object, Record, Tuple, class_name, refuse

MISSING: Any = object()
_SIGNS = {"__eq__": "==", "__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}


def class_of(value: Value) -> type:
    """The class whose members a value of one family has. That may be a stand-in."""
    match value.kind:
        case Object(cls=Routine()):
            return GeneratorType
        case Tuple(cls=Routine()):
            return FunctionType
        case Tuple(cls=Method()):
            return MethodType
        case Tuple(cls=Partial()):
            return partial
        case Number(cls=cls) | Tuple(cls=cls) | Object(cls=cls):
            return cls
        case Array():
            return np.ndarray
        case Record():
            return np.void
    if isinstance(value.kind, Foreign):
        return Memory if is_memory(value.kind) else class_behind(value.kind)
    return type(value.known)


def real_class(value: Value) -> type:
    """The class that it has in Python."""
    return REAL.get(cls := class_of(value), cls)


def shown(value: Value) -> str:
    """A value in a user's words."""
    name = class_name(real_class(value))
    return f"an {name}" if name[0] in "aeiouAEIOU" else f"a {name}"


@cache
def member(cls: type, name: str) -> Any:
    """What a class defines under a name in compiled code, or MISSING."""
    for base in cls.__mro__:
        holder = METHODS.get(base, base)
        if is_stand_in(holder) or holder is random.Random or is_users_class(holder):
            for each in holder.__mro__[:-1] if holder is not base else [holder]:
                if name in vars(each):
                    return _with_source(each, name, vars(each)[name])
        if holder is not base and name in vars(base):
            break
    return MISSING


def _with_source(cls: type, name: str, found: Any) -> Any:
    """The methods that `dataclass` makes have no source, so they are written out here."""
    is_made = isfunction(found) and found.__code__.co_filename == "<string>"
    if not (is_made and dataclasses.is_dataclass(cls)):
        return found
    fields = dataclasses.fields(cls)

    def values(owner: str, wanted: Callable[[Any], bool] = lambda field: field.compare) -> str:
        return "(" + "".join(f"{owner}.{each.name}, " for each in fields if wanted(each)) + ")"

    if name == "__init__":
        return _constructor(cls, found, fields)
    if name == "__hash__":
        hashed = values("self", lambda field: field.compare if field.hash is None else field.hash)
        return written(f"def {name}(self): return hashed({hashed})", {"hashed": hashes.hashed})
    if name in _SIGNS:
        test = f"{values('self')} {_SIGNS[name]} {values('other')}"
        test += " if type(other) is type(self) else NotImplemented"
        return written(f"def {name}(self, other): return {test}", {})
    return written(f"def {name}(self, *_): raise TypeError", {}) if "attr" in name else found


def _constructor(cls: type, made: FunctionType, fields: Any) -> FunctionType:
    scope: dict[str, Any] = {"_set": object.__setattr__, "_none": MISSING}
    parameters, body = ["self"], ["pass"]
    given = dict(list(signature(made).parameters.items())[1:])
    if given.keys() - {field.name for field in fields}:
        refuse("a dataclass with an InitVar")
    for field in fields:
        name, value = field.name, field.name
        scope[f"_default_{name}"], scope[f"_make_{name}"] = field.default, field.default_factory
        if field.default_factory is not dataclasses.MISSING:
            scope[f"_default_{name}"] = MISSING
            value = f"_make_{name}()" + f" if {name} is _none else {name}" * field.init
        elif not field.init:
            value = f"_default_{name}"
        if field.init or scope[f"_default_{name}"] is not dataclasses.MISSING:
            body.append(f"_set(self, '{name}', {value})")
    for name, parameter in given.items():
        parameters += ["*"] * (parameter.kind is parameter.KEYWORD_ONLY and "*" not in parameters)
        parameters.append(name + f"=_default_{name}" * (parameter.default is not parameter.empty))
    body += ["self.__post_init__()"] * hasattr(cls, "__post_init__")
    return written(f"def __init__({', '.join(parameters)}): {'; '.join(body)}", scope)
