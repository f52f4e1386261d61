"""Checks values against the parameters that a strategy declares."""

import inspect
import math
from collections.abc import Mapping
from typing import NamedTuple

from pydantic import TypeAdapter

from ginsim.errors import InputError, unknown
from ginsim.options import spell

Value = bool | int | float | str

_EXPECTED = {
    bool: "true or false",
    int: "a whole number of up to 18 digits",
    float: "a number",
    str: "a string",
}


class Param(NamedTuple):
    """A field of a strategy's `Params`."""

    kind: type
    default: Value | None
    choices: tuple[Value, ...] = ()
    """The only values that it may have, if it is a `Literal`."""


def bind(name: str, declared: Mapping[str, Param], given: Mapping[str, object]) -> dict[str, Value]:
    """A value of the right type for every parameter of the strategy `name`."""
    for key in given:
        if key in ("name", "label") and key not in declared:
            raise InputError(f"{name} has no parameter {key}. To rename it, write as={given[key]}.")
        if not declared:
            raise InputError(f"{name} has no parameters, so it can't take {key}.")
        if key not in declared:
            raise unknown(f"parameter of {name}", key, declared)
    values = {}
    for key, (kind, default, choices) in declared.items():
        if key not in given and default is None:
            example = spell(choices[0]) if choices else "text" if kind is str else 1
            raise InputError(f"{name} needs a value for {key}, as in {name}:{key}={example}.")
        values[key] = _converted(name, key, kind, given.get(key, default))
        if choices and values[key] not in choices:
            raise unknown(f"{key} of {name}", spell(values[key]), map(spell, choices))
    return values


def _converted(name: str, key: str, kind: type, value: object) -> Value:
    try:
        if isinstance(value, str) and kind in (int, float):
            float(value)  # pydantic drops leading zeros, and so would read 0-10 as -10.
        converted: Value = TypeAdapter(kind).validate_python(value)
    except ValueError:
        pass
    else:
        if isinstance(converted, str):
            return converted
        if abs(converted) < 10**18 if kind is int else math.isfinite(converted):
            return converted
    raise InputError(f"{key} of {name} can't be {value!r}: it should be {_EXPECTED[kind]}.")


def constructed_with_params(cls: type) -> bool:
    """Whether a class's constructor wants the parameters, and not some optional argument."""
    first = next(iter(inspect.signature(cls).parameters.values()), None)
    if first is None or first.kind in (first.VAR_POSITIONAL, first.VAR_KEYWORD, first.KEYWORD_ONLY):
        return False
    return first.default is first.empty or first.name == "params" or "Params" in str(first)
