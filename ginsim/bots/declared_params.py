"""Reads the parameters that a strategy declares in its `Params`."""

import contextlib
import dataclasses
import typing
from collections.abc import Iterator
from types import ModuleType
from typing import Any, Literal

from ginsim.bots.naming.params import Param
from ginsim.engine.decisions import MAX_PARAMS
from ginsim.errors import InputError

_KINDS = (bool, int, float, str)


def declared_params(name: str, declared: Any, module: ModuleType) -> dict[str, Param]:
    """The fields of a NamedTuple or a dataclass, in the strategy `name` with this module."""
    params = {}
    for key, hint, default in _fields(name, declared):
        kind = _evaluated(hint, module)
        choices = typing.get_args(kind) if typing.get_origin(kind) is Literal else ()
        if choices:
            kind = type(choices[0]) if len(set(map(type, choices))) == 1 else None
        if kind not in _KINDS:
            raise InputError(
                f"The parameter {key} of {name} must be int, float, bool or str, or a Literal of "
                "one of those."
            )
        params[key] = Param(kind, default, choices)
    if len(params) > MAX_PARAMS:
        raise InputError(f"{name} has more than the limit of {MAX_PARAMS} parameters.")
    return params


def _fields(name: str, declared: Any) -> Iterator[tuple[str, Any, Any]]:
    """The name of each, its annotation, and its default or None."""
    if hasattr(declared, "_field_defaults"):
        for key in declared._fields:
            default = declared._field_defaults.get(key)
            yield key, declared.__annotations__.get(key, type(default)), default
    elif isinstance(declared, type) and dataclasses.is_dataclass(declared):
        for field in dataclasses.fields(declared):
            if field.init and callable(field.default_factory):
                yield field.name, field.type, field.default_factory()
            elif field.init:
                has_default = field.default is not dataclasses.MISSING
                yield field.name, field.type, field.default if has_default else None
    else:
        raise InputError(f"Params in {name} must be a typing.NamedTuple or a dataclass.")


def _evaluated(hint: Any, module: ModuleType) -> Any:
    """An annotation that may have been kept as text, or None if that names nothing."""
    if not isinstance(text := getattr(hint, "__forward_arg__", hint), str):
        return hint
    with contextlib.suppress(Exception):
        return eval(text, {"typing": typing, "Literal": Literal} | vars(module))
    return None
