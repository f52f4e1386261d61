"""Records that Python and compiled code share, byte for byte and under the same field names.

Python reads them through ctypes, which is quick and gives true Python ints.
"""

import ctypes
import inspect
from collections.abc import Iterator
from typing import Annotated, Any, TypeVar, get_args, get_origin

import numpy as np
from numba import from_dtype, types
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload_attribute,
    overload_method,
    register_model,
    type_callable,
    typeof_impl,
)


class Record(ctypes.Structure):
    """Named numbers, arrays and other records in one block of memory."""

    @property
    def data(self) -> "Record":
        """Where Numba looks for a record's bytes."""
        return self


Int8 = Annotated[int, ctypes.c_int8]
Int32 = Annotated[int, ctypes.c_int32]

R = TypeVar("R", bound=type[Record])
C = TypeVar("C", bound=type)

_SCALARS: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def record(cls: R) -> R:
    """Lays out a Record from its annotations. `Annotated[list[T], n]` is an array of n."""
    cls._fields_ = [(name, _c_type(kind)) for name, kind in cls.__annotations__.items()]
    cls._numba_type_ = from_dtype(np.dtype(cls))  # type: ignore[attr-defined]
    typeof_impl.register(cls)(lambda value, context: numba_type(cls))
    return cls


def numba_type(cls: type) -> Any:
    """The type that a record or facade has in compiled code."""
    return cls._numba_type_  # type: ignore[attr-defined]


def leaves(dtype: np.dtype[Any], prefix: str = "") -> Iterator[str]:
    """The dotted name of each number in a record, in the order of their bytes."""
    if dtype.subdtype:
        for index in range(dtype.shape[0]):
            yield from leaves(dtype.subdtype[0], f"{prefix}{index}.")
    elif dtype.names:
        for name in dtype.names:
            yield from leaves(dtype[name], f"{prefix}{name}.")
    else:
        yield prefix[:-1]


def _c_type(kind: Any) -> Any:
    if get_origin(kind) is not Annotated:
        return _SCALARS.get(kind, kind)
    inner, detail = get_args(kind)
    return _c_type(get_args(inner)[0]) * detail if get_origin(inner) is list else detail


def facade(cls: C) -> C:
    """Lets compiled code make and use a class that only holds two records, with no way to assign.

    The class's annotations name the records, privately and in the order that `__init__` takes
    them. Its properties and public methods are compiled as they stand.
    """
    members = [(name.lstrip("_"), numba_type(kind)) for name, kind in cls.__annotations__.items()]
    name = f"{cls.__module__}.{cls.__name__}".replace(".", "_")
    kind = type(name, (types.Type,), {"__module__": cls.__module__, "__reduce__": _by_class(cls)})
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
        elif callable(value) and not attribute.startswith("_"):
            _expose(overload_method, kind, attribute, value)
    return cls


def _by_class(cls: type) -> Any:
    return lambda self: (numba_type, (cls,))


def _expose(overload: Any, kind: type, name: str, function: Any) -> None:
    def choose(*args: Any) -> Any:
        return function

    choose.__wrapped__ = function  # type: ignore[attr-defined]
    overload(kind, name, jit_options={"no_cfunc_wrapper": True})(choose)
