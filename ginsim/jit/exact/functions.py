"""Python's functions of one number: int(), float(), round() and those of `math`."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic, overload

from ginsim.jit.exact.arithmetic import from_c_library, result_classes
from ginsim.jit.exact.kinds import (
    FLOATS,
    TripError,
    Typed,
    classes,
    present,
    refuse,
    require,
    widened,
    within,
)

_BELOW_64_BITS = math.nextafter(2.0**63, 0)
_IN_C = "sqrt exp expm1 log log2 log10 log1p sin cos tan atan sinh cosh tanh erf fabs"


def _to_int(function: Callable[..., Any], instruction: str) -> Any:
    def typed(typing_context: Any, value: Any) -> Typed:
        kind = present(value)
        result_classes(function, kind)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            if not classes(kind) & FLOATS:
                whole = widened(context, builder, args[0], kind, types.int64)
                if function in (math.floor, math.ceil) and classes(kind) != {int}:
                    widened(context, builder, args[0], kind, types.float64)  # NumPy's go that way.
                return whole
            real = widened(context, builder, args[0], kind, types.float64)
            require(context, builder, within(builder, real, -_BELOW_64_BITS, _BELOW_64_BITS))
            rounding = builder.module.declare_intrinsic(instruction, [real.type])
            return context.cast(builder, builder.call(rounding, [real]), types.float64, types.int64)

        return types.int64(kind), emit

    return intrinsic(typed)


def _of_float(result: Any, compute: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(typing_context: Any, value: Any) -> Typed:
        kind = present(value)
        result_classes(float, kind)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            real = widened(context, builder, args[0], kind, types.float64)
            return compute(context, builder, real)

        return result(kind), emit

    return intrinsic(typed)


def _in_c(name: str) -> Any:
    return _of_float(
        types.float64, lambda context, builder, real: from_c_library(context, builder, name, real)
    )


def _test(function: Callable[[float], bool]) -> Any:
    signature = types.boolean(types.float64)
    return _of_float(
        types.boolean,
        lambda context, builder, real: context.get_function(function, signature)(builder, [real]),
    )


to_float = _of_float(types.float64, lambda context, builder, real: real)

OF_ONE_NUMBER: dict[Any, Any] = {
    int: _to_int(int, "llvm.trunc"),
    round: _to_int(round, "llvm.rint"),
    math.floor: _to_int(math.floor, "llvm.floor"),
    math.ceil: _to_int(math.ceil, "llvm.ceil"),
    float: to_float,
    **{function: _test(function) for function in (math.isnan, math.isinf, math.isfinite)},
    **{getattr(math, name): _in_c(name) for name in _IN_C.split()},
}
"""The intrinsic that stands for each function."""


def lost_in_sum(total: Any, item: Any) -> Any:
    """What adding an item loses to rounding, where Python's sum() makes up for that."""


@overload(lost_in_sum, strict=False)  # type: ignore[untyped-decorator]
def _lost_in_sum(total: Any, item: Any) -> Any:
    if sys.version_info < (3, 12) or float not in classes(item):
        return lambda total, item: 0
    if classes(item) != {float}:
        refuse("sum() of floats mixed with other numbers")

    def neumaier(total: Any, item: float) -> float:
        before = to_float(total)
        after: float = before + item
        if not np.isfinite(after):
            raise TripError
        lost: float = before - after + item if abs(before) >= abs(item) else item - after + before
        return lost

    return neumaier
