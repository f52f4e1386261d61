"""Python's operators. The class of each result is found by asking Python and NumPy themselves."""

import operator
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ginsim.jit.exact.kinds import (
    BOOLS,
    EXACT_IN_FLOAT,
    FLOATS,
    Typed,
    classes,
    number,
    present,
    refuse,
    require,
    shown,
    storage,
    widened,
    within,
)

Operator = Callable[..., Any]

_LOWEST, _HIGHEST = -1 << 63, (1 << 63) - 1
_LARGEST = np.finfo(float).max.item()
_CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_IN_SINGLES = (*_CHECKED, operator.truediv, operator.neg, operator.pos, abs)
"""Rounding their float64 result gives the float32 one."""


def result_classes(function: Operator, *kinds: Any) -> frozenset[type]:
    """What an operator may return for numbers of these types."""
    try:
        cases = product(*map(classes, kinds))
        found = frozenset(type(function(*(cls(1) for cls in case))) for case in cases)
    except TypeError:
        found = frozenset()
    return found or refuse(f"this operation on {' and '.join(map(shown, kinds))}")


def finite(builder: Any, value: Any) -> Any:
    """Emits whether a float64 is neither infinite nor NaN."""
    return within(builder, value, -_LARGEST, _LARGEST)


def rounded_to_single(builder: Any, value: Any) -> Any:
    """Emits the float64 that has the value of the nearest float32."""
    return builder.fpext(builder.fptrunc(value, ir.FloatType()), value.type)


def from_c_library(context: Any, builder: Any, name: str, *values: Any) -> Any:
    """Emits a call to the function that Python itself uses, and trips unless it is finite."""
    signature = ir.FunctionType(ir.DoubleType(), [each.type for each in values])
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    # LLVM would put a function that rounds differently in its place, such as exp2 for pow.
    function.attributes.add("nobuiltin")
    result = builder.call(function, values)
    require(context, builder, finite(builder, result))
    return result


def bounds(found: frozenset[type]) -> tuple[int, int]:
    """The ints that all of these classes hold. NumPy's bools add up to no more than True."""
    low, high = _LOWEST, _HIGHEST
    for cls in found:
        if cls is np.bool_:
            low, high = 0, 1
        elif issubclass(cls, np.integer):
            low, high = max(low, np.iinfo(cls).min), min(high, np.iinfo(cls).max)
    return low, high


@cache
def operation(function: Operator, in_place: bool = False) -> Any:
    """The intrinsic for a binary operator."""

    def typed(typing_context: Any, left: Any, right: Any) -> Typed:
        left, right = present(left), present(right)
        if isinstance(left, types.List):
            return _on_list(function, in_place, left, right)
        return _on_numbers(function, left, right)

    return intrinsic(typed)


@cache
def unary(function: Operator) -> Any:
    """The intrinsic for -x, +x, ~x or abs(x)."""
    return intrinsic(lambda _, value: _on_numbers(function, present(value)))


def _on_list(function: Operator, in_place: bool, left: Any, right: Any) -> Typed:
    joined = function is operator.add and isinstance(right, types.List)
    if joined and left.dtype == right.dtype:
        function = operator.iadd if in_place else function
    elif in_place or function is not operator.mul or right != types.int64:
        refuse(f"this operation on a list and {shown(right)}")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not joined:
            require(context, builder, within(builder, args[1], 0, 1 << 24))
        return context.get_function(function, signature)(builder, args)

    return left(left, right), emit


def _on_numbers(function: Operator, *kinds: Any) -> Typed:
    results = result_classes(function, *kinds)
    single = np.float32 in results
    if single and (len(results) > 1 or function not in _IN_SINGLES):
        refuse("this operation on np.float32 (float(x) does compile)")
    if function is operator.invert and results & BOOLS:
        if len(results) > 1:
            refuse(f"~ on {shown(kinds[0])}")
        return kinds[0](*kinds), lambda context, builder, _, args: builder.not_(args[0])
    result, wide = number(results), types.float64 if results & FLOATS else types.int64
    # NumPy wraps a narrow result, and refuses a Python int that doesn't fit beside it.
    operands = frozenset().union(*map(classes, kinds)) - BOOLS
    limits = bounds(results | operands if function is operator.truediv else results)
    may_be_int = bool(results - FLOATS)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [widened(context, builder, *pair, wide) for pair in zip(args, kinds, strict=True)]
        if single:
            values = [rounded_to_single(builder, value) for value in values]
        value = (_on_ints if wide == types.int64 else _on_floats)(
            context, builder, function, *values
        )
        if limits != (_LOWEST, _HIGHEST):
            for each in [*values, value] if may_be_int else values:
                require(context, builder, within(builder, each, *limits))
        if wide == types.float64 and may_be_int:
            _guard_ints_in_floats(context, builder, function, values, value)
        return context.cast(builder, value, wide, storage(result))

    return result(*kinds), emit


def _guard_ints_in_floats(
    context: Any, builder: Any, function: Operator, values: list[Any], result: Any
) -> None:
    """An int that shares a variable with floats is held as one, which works while it is small."""
    exact = 1 - EXACT_IN_FLOAT, EXACT_IN_FLOAT - 1
    right = within(builder, result, *exact)
    for value in values:  # A larger operand is a true float, such as infinity.
        right = builder.or_(right, builder.not_(within(builder, value, *exact)))
    require(context, builder, right)
    if function is operator.pow:
        require(context, builder, within(builder, values[1], 0, _LARGEST))


def _on_ints(context: Any, builder: Any, function: Operator, *values: Any) -> Any:
    def guard(condition: Any) -> None:
        require(context, builder, condition)

    left, right = values[0], values[-1]
    if function in _CHECKED:
        pair = getattr(builder, f"{_CHECKED[function]}_with_overflow")(left, right)
        guard(builder.not_(builder.extract_value(pair, 1)))
        return builder.extract_value(pair, 0)
    if function is operator.lshift:
        guard(builder.icmp_unsigned("<", right, right.type(63)))
        shifted = builder.shl(left, right)
        guard(builder.icmp_signed("==", builder.ashr(shifted, right), left))
        return shifted
    if function in (operator.rshift, operator.pow):
        guard(builder.icmp_signed(">=", right, right.type(0)))
        if function is operator.pow:
            signature = types.int64(types.int64, types.int64)
            return context.compile_internal(builder, _power, signature, values)
        most = right.type(63)
        return builder.ashr(left, builder.select(within(builder, right, 0, 63), right, most))
    if function in (operator.neg, abs, operator.floordiv, operator.mod):
        guard(builder.icmp_signed("!=", left, left.type(_LOWEST)))
    return _as_numba_does(context, builder, function, types.int64, values)


_multiply = operation(operator.mul)


def _power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        if exponent & 1:
            result = _multiply(result, base)
        exponent >>= 1
        if exponent:
            base = _multiply(base, base)
    return result


def _on_floats(context: Any, builder: Any, function: Operator, *values: Any) -> Any:
    if function is operator.pow:
        return from_c_library(context, builder, "pow", *values)
    if function in (operator.floordiv, operator.mod):
        for value in values:
            require(context, builder, finite(builder, value))
    return _as_numba_does(context, builder, function, types.float64, values)


def _as_numba_does(context: Any, builder: Any, function: Operator, kind: Any, values: Any) -> Any:
    """Numba rounds a quotient down, and raises on division by zero, just as Python does."""
    return context.get_function(function, kind(*[kind] * len(values)))(builder, values)
