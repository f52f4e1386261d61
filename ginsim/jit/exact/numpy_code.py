"""Calls NumPy's own machine code, which alone is sure to give NumPy's very bits and order of ties.

Its addresses come from NumPy's C API. Stored code asks for them at its first call in each process.
"""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy._core import _multiarray_umath  # type: ignore[attr-defined]

from ginsim.jit.calls import by_name
from ginsim.jit.exact.kinds import NONE, Array, Choice, Tuple, Typed, refuse
from ginsim.jit.exact.machine import POINTER, TAG, WORD, Machine

UFUNCS = sorted(
    {each for each in vars(np).values() if isinstance(each, np.ufunc)},
    key=lambda ufunc: ufunc.__name__,
)
_GET_FUNCTIONS, _QUICK_ARGSORT = 365, 36
"""The place of PyDataType_GetArrFuncs in the C API, and of argsort[0] in what that returns."""
_Words = ctypes.POINTER(ctypes.c_ssize_t)


class _Ufunc(ctypes.Structure):
    """The start of PyUFuncObject."""

    _fields_ = (
        ("head", ctypes.c_byte * object.__basicsize__),
        ("counts", ctypes.c_int * 4),
        ("functions", _Words),
        ("data", _Words),
    )


def _loop_address(number: int, index: int, of_data: int) -> int:
    found = _Ufunc.from_address(id(UFUNCS[number]))
    return int((found.data if of_data else found.functions)[index])


def _argsort_address(character: int) -> int:
    opened = ctypes.PYFUNCTYPE(_Words, ctypes.py_object, ctypes.c_char_p)
    api = opened(("PyCapsule_GetPointer", ctypes.pythonapi))(_multiarray_umath._ARRAY_API, None)
    functions = ctypes.PYFUNCTYPE(_Words, ctypes.py_object)(api[_GET_FUNCTIONS])
    return int(functions(np.dtype(chr(character)))[_QUICK_ARGSORT])


def _address(m: Machine, find: Callable[..., int], *numbers: int) -> Any:
    """Emits what a function of Python's gives, which is called only once."""
    builder, name = m.builder, ".".join(map(str, [find.__name__, *numbers]))
    if name not in builder.module.globals:
        made = cgutils.add_global_variable(builder.module, WORD, name)
        made.linkage, made.initializer = "private", WORD(-1)
    place = builder.module.get_global(name)
    with cgutils.if_unlikely(builder, builder.icmp_signed("==", builder.load(place), WORD(-1))):
        given = cgutils.pack_array(builder, list(map(WORD, numbers)))
        kind = types.UniTuple(types.int64, len(numbers))
        builder.store(m.call_numba(by_name(find), [kind], [given]), place)
    return builder.load(place)


def _call(m: Machine, address: Any, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [each.type for each in arguments])
    return m.builder.call(m.builder.inttoptr(address, signature.as_pointer()), arguments)


def loop(function: Choice, operands: Tuple, sizes: Tuple, steps: Tuple) -> Typed:
    """Runs the inner loop of a ufunc."""
    ufunc, arrays = function.values[0], [a for a in operands.items if isinstance(a, Array)]
    loops = [list(map(np.dtype, each.replace("->", ""))) for each in ufunc.types]
    if (wanted := [array.dtype for array in arrays]) not in loops:
        refuse(f"np.{ufunc.__name__} on {wanted[0]}")
    key = UFUNCS.index(ufunc), loops.index(wanted)

    def emit(m: Machine, _: Any, values: Any, lengths: Any, jumps: Any) -> None:
        starts = m.packed(m.unpacked(each)[0] for each in m.unpacked(values))
        given = [cgutils.alloca_once_value(m.builder, each) for each in (starts, lengths, jumps)]
        code, data = (_address(m, _loop_address, *key, of_data) for of_data in range(2))
        _call(m, code, ir.VoidType(), *given, data)

    return NONE, emit


def argsort(items: Array, order: Array) -> Typed:
    """Sorts the indices of a contiguous array, with ties as this processor orders them."""

    def emit(m: Machine, values: Any, indices: Any) -> None:
        (data, count, _), places = m.unpacked(values), m.unpacked(indices)[0]
        code = _address(m, _argsort_address, ord(items.dtype.char))
        m.require(
            cgutils.is_null(m.builder, _call(m, code, TAG, data, places, count, POINTER(None)))
        )

    return NONE, emit
