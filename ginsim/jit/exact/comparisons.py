"""Python's comparisons of numbers and of tuples, and the min() and max() of two."""

import operator
from functools import cache, partial
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic

from ginsim.jit.exact.arithmetic import Operator, result_classes, rounded_to_single
from ginsim.jit.exact.kinds import FLOATS, Typed, classes, number, present, require, unify, widened

_SIGNS = {operator.eq: "==", operator.ne: "!=", operator.lt: "<"}
_SIGNS |= {operator.le: "<=", operator.gt: ">", operator.ge: ">="}
_EQUALITIES = (operator.eq, operator.ne)


@cache
def comparison(function: Operator) -> Any:
    """The intrinsic for a comparison."""

    def typed(typing_context: Any, left: Any, right: Any) -> Typed:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _compare(context, builder, function, signature.args, args)

        kinds = present(left), present(right)
        if function in _EQUALITIES and kinds != (left, right):  # None can be tested for equality.
            return number(_result(function, *kinds) | {bool})(left, right), emit
        return number(_result(function, *kinds))(*kinds), emit

    return intrinsic(typed)


@cache
def choice(beats: Operator) -> Any:
    """The intrinsic that gives its second argument if that beats the first, and else the first."""

    def typed(typing_context: Any, first: Any, second: Any) -> Typed | None:
        kinds = present(first), present(second)
        _result(beats, *kinds)
        either = unify(*kinds)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            wins = _compare(context, builder, beats, kinds[::-1], args[::-1])
            cast = [context.cast(builder, *pair, either) for pair in zip(args, kinds, strict=True)]
            return impl_ret_borrowed(context, builder, either, builder.select(wins, *cast[::-1]))

        return None if either is None else (either(*kinds), emit)

    return intrinsic(typed)


def _result(function: Operator, left: Any, right: Any) -> frozenset[type]:
    if isinstance(left, types.BaseTuple) and isinstance(right, types.BaseTuple):
        items = [_result(function, *pair) for pair in zip(left, right, strict=False)]
        return frozenset({bool}).union(*([] if function in _EQUALITIES else items))
    if isinstance(left, types.EnumMember) and left == right and function in _EQUALITIES:
        return frozenset({bool})
    return result_classes(function, left, right)


def _opened(context: Any, builder: Any, value: Any, kind: Any) -> tuple[Any, Any]:
    """Whether a value is other than None, and what it then is."""
    if not isinstance(kind, types.Optional):
        return cgutils.true_bit, value
    optional = context.make_helper(builder, kind, value)
    return cgutils.as_bool_bit(builder, optional.valid), optional.data


def _compare(
    context: Any, builder: Any, function: Operator, kinds: Any, values: Any, inner: bool = False
) -> Any:
    if any(isinstance(kind, types.Optional) for kind in kinds):
        given, plain = zip(*map(partial(_opened, context, builder), values, kinds), strict=True)
        equal = _compare(context, builder, function, list(map(present, kinds)), plain)
        by_none = builder.icmp_unsigned(_SIGNS[function], *given)
        return builder.select(builder.and_(*given), equal, by_none)
    if isinstance(kinds[0], types.BaseTuple):
        result = cgutils.bool_t(function(*map(len, kinds)))
        for index in reversed(range(min(map(len, kinds)))):
            pair = [k[index] for k in kinds], [builder.extract_value(v, index) for v in values]
            equal = _compare(context, builder, operator.eq, *pair, inner=True)
            result = builder.select(equal, result, _compare(context, builder, function, *pair))
        return result
    if isinstance(kinds[0], types.EnumMember):
        return context.get_function(function, types.boolean(*kinds))(builder, values)
    found, sign = classes(kinds[0]) | classes(kinds[1]), _SIGNS[function]
    wide = types.float64 if found & FLOATS else types.int64
    values = [widened(context, builder, *pair, wide) for pair in zip(values, kinds, strict=True)]
    if wide == types.int64:
        return builder.icmp_signed(sign, *values)
    if inner:  # Within a tuple, whether NaN equals NaN depends on which objects they are.
        require(context, builder, builder.fcmp_ordered("ord", *values))
    compare = builder.fcmp_unordered if function is operator.ne else builder.fcmp_ordered
    result = compare(sign, *values)
    if np.float32 in found:  # NumPy rounds some classes to float32 first, and not others.
        in_singles = compare(sign, *(rounded_to_single(builder, value) for value in values))
        require(context, builder, builder.icmp_unsigned("==", result, in_singles))
    return result
