"""Classes that compiled code and plain Python use alike, as the views are."""

import inspect
from typing import Any, TypeVar

from numba import types
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
)

from ginsim.jit.entries import as_method, entry
from ginsim.jit.kernels import CALLEE_OPTIONS
from ginsim.jit.records import numba_type

C = TypeVar("C", bound=type)

_PATIENCE = 2_000
"""How often Python reads a member before it is worth loading that member's machine code."""


class ViewType(types.Type):  # type: ignore[misc]
    """The base of the types that such classes have in compiled code."""


def view_type(cls: C) -> C:
    """Lets compiled code make and use a class that only holds two records, with no way to assign.

    The class's annotations name the records, privately and in the order that `__init__` takes
    them, and it extends `Addressed`. Its properties and public methods are compiled as they stand.
    Plain Python enters that code too, except for those in `_live`, which give a part of a record.
    """
    members = [(name.lstrip("_"), numba_type(kind)) for name, kind in cls.__annotations__.items()]
    name = f"{cls.__module__}.{cls.__name__}".replace(".", "_")
    traits = {
        "__module__": cls.__module__,
        "__reduce__": _by_class(cls),
        "view_class": cls,
        "shown": f"a {cls.__name__}",
    }
    kind = type(name, (ViewType,), traits)
    cls._numba_type_ = instance = kind(name)  # type: ignore[attr-defined]
    register_model(kind)(lambda manager, fe_type: models.StructModel(manager, fe_type, members))
    for member, _ in members:
        make_attribute_wrapper(kind, member, f"_{member}")
    type_callable(cls)(lambda context: lambda first, second: instance)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        made = context.make_helper(builder, instance)
        for (member, _), value in zip(members, args, strict=True):
            setattr(made, member, value)
        return made._getvalue()

    lower_builtin(cls, types.VarArg(types.Any))(build)
    for attribute, value in inspect.getmembers(cls):
        if isinstance(value, property):
            _expose(overload_attribute, kind, attribute, value.fget)
            if attribute not in cls._live:  # type: ignore[attr-defined]
                setattr(cls, attribute, property(_entry(cls, value.fget)))
        elif callable(value) and not attribute.startswith("_"):
            _expose(overload_method, kind, attribute, value)
            setattr(cls, attribute, as_method(_entry(cls, value)))
    return cls


def _entry(cls: type, function: Any) -> Any:
    return entry(function, {}, cls, _PATIENCE)


def at(cls: type, *addresses: int) -> Any:
    """An instance of a view type, over the records at these addresses."""
    records = zip(cls.__annotations__.values(), addresses, strict=True)
    return cls(*(record.from_address(address) for record, address in records))


def _by_class(cls: type) -> Any:
    return lambda self: (numba_type, (cls,))


def _expose(overload: Any, kind: type, name: str, function: Any) -> None:
    def choose(*args: Any) -> Any:
        return function

    choose.__wrapped__ = function  # type: ignore[attr-defined]
    overload(kind, name, jit_options=CALLEE_OPTIONS)(choose)
