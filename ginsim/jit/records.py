"""Records that Python and compiled code share, byte for byte and under the same field names.

Python reads them through ctypes, which is quick and gives true Python ints.
"""

import ctypes
import inspect
from collections.abc import Iterator
from itertools import chain
from typing import Annotated, Any, TypeVar, get_args, get_origin

import numpy as np
from numba import from_dtype
from numba.extending import (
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

_SCALARS: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


def record(cls: R) -> R:
    """Lays out a Record from its annotations, those of its undecorated bases first.

    `Annotated[list[T], n]` is an array of n.
    """
    declared = (inspect.get_annotations(each).items() for each in reversed(cls.__mro__))
    cls._fields_ = [(name, _c_type(kind)) for name, kind in chain(*declared)]
    cls._numba_type_ = from_dtype(np.dtype(cls))  # type: ignore[attr-defined]
    typeof_impl.register(cls)(lambda value, context: numba_type(cls))
    return cls


def numba_type(cls: type) -> Any:
    """The type that a record or view type has in compiled code."""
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
