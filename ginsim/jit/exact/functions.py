"""Python's functions of one number: int(), float(), round() and those of `math`."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from numba import types

from ginsim.jit.exact.arithmetic import converted, from_c_library, result_class
from ginsim.jit.exact.kinds import BOOL, FLOAT, FLOATS, INT, NUMBERS, Number, Operation, Typed
from ginsim.jit.exact.machine import Machine

_BELOW_64_BITS = math.nextafter(2.0**63, 0)
_IN_C = "sqrt exp expm1 log log2 log10 log1p sin cos tan atan sinh cosh tanh erf fabs"


def _to_int(function: Callable[..., Any], instruction: str, kind: Number) -> Typed:
    result_class(function, kind)

    def emit(m: Machine, value: Any) -> Any:
        if kind.cls not in FLOATS:
            if function in (math.floor, math.ceil) and kind != INT:
                m.widened(value, kind, types.float64)  # NumPy's go that way.
            return m.widened(value, kind)
        real = m.widened(value, kind, types.float64)
        m.require(m.within(real, -_BELOW_64_BITS, _BELOW_64_BITS))
        rounding = m.builder.module.declare_intrinsic(instruction, [real.type])
        return m.context.cast(
            m.builder, m.builder.call(rounding, [real]), types.float64, types.int64
        )

    return INT, emit


def _of_float(result: Number, compute: Callable[[Machine, Any], Any], kind: Number) -> Typed:
    result_class(float, kind)
    return result, lambda m, value: compute(m, m.widened(value, kind, types.float64))


def _in_c(name: str) -> Operation:
    return partial(_of_float, FLOAT, lambda m, real: from_c_library(m, name, real))


def _test(function: Callable[[float], bool]) -> Operation:
    signature = types.boolean(types.float64)
    return partial(
        _of_float,
        BOOL,
        lambda m, real: m.context.get_function(function, signature)(m.builder, [real]),
    )


def _to_numpy(cls: type, kind: Number) -> Typed:
    result_class(cls, kind)
    return Number(cls), lambda m, value: converted(m, value, kind, Number(cls))


OF_ONE_NUMBER: dict[Any, Operation] = {
    **{cls: partial(_to_numpy, cls) for cls in NUMBERS - {bool, int, float}},
    int: partial(_to_int, int, "llvm.trunc"),
    round: partial(_to_int, round, "llvm.rint"),
    math.trunc: partial(_to_int, math.trunc, "llvm.trunc"),
    math.floor: partial(_to_int, math.floor, "llvm.floor"),
    math.ceil: partial(_to_int, math.ceil, "llvm.ceil"),
    float: partial(_of_float, FLOAT, lambda m, real: real),
    **{function: _test(function) for function in (math.isnan, math.isinf, math.isfinite)},
    **{getattr(math, name): _in_c(name) for name in _IN_C.split()},
}
"""The operation that stands for each function."""
