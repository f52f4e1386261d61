"""Python's operators on numbers. Python and NumPy themselves are asked for each result's class."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ginsim.jit.exact.kinds import BOOLS, FLOATS, NUMBERS, Number, TripError, Typed, refuse
from ginsim.jit.exact.machine import WORD, Machine, storage

Operator = Callable[..., Any]

SIGNS = {operator.eq: "==", operator.ne: "!=", operator.lt: "<"}
SIGNS |= {operator.le: "<=", operator.gt: ">", operator.ge: ">="}
_LOWEST, _HIGHEST = -1 << 63, (1 << 63) - 1
_LARGEST = np.finfo(float).max.item()
_CHECKED = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_IN_SINGLES = (*_CHECKED, operator.truediv, operator.neg, operator.pos, abs)
"""Rounding their float64 result gives the float32 one."""


def result_class(function: Operator, *kinds: Any) -> type:
    """What a function returns for numbers of these kinds."""
    if not all(isinstance(kind, Number) for kind in kinds):
        refuse(f"{function.__name__}() of anything but a number")
    try:
        found = type(function(*(kind.cls(1) for kind in kinds)))
    except TypeError:
        raise TripError from None
    return found if found in NUMBERS else refuse(f"an operation that gives {found.__name__}")


def _finite(m: Machine, value: Any) -> Any:
    return m.within(value, -_LARGEST, _LARGEST)


def _rounded_to_single(m: Machine, value: Any) -> Any:
    return m.builder.fpext(m.builder.fptrunc(value, ir.FloatType()), value.type)


def from_c_library(m: Machine, name: str, *values: Any) -> Any:
    """Emits a call to the function that Python itself uses, and trips unless it is finite."""
    signature = ir.FunctionType(ir.DoubleType(), [each.type for each in values])
    function = cgutils.get_or_insert_function(m.builder.module, signature, name)
    # LLVM would put a function that rounds differently in its place, such as exp2 for pow.
    function.attributes.add("nobuiltin")
    result = m.builder.call(function, values)
    m.require(_finite(m, result))
    return result


def bounds(*classes: type) -> tuple[int, int]:
    """The ints that all of these classes hold. NumPy's bools add up to no more than True."""
    low, high = _LOWEST, _HIGHEST
    for cls in classes:
        if cls is np.bool_:
            low, high = 0, 1
        elif issubclass(cls, np.integer):
            low, high = max(low, np.iinfo(cls).min), min(high, np.iinfo(cls).max)
    return low, high


@cache
def on_numbers(function: Operator, *kinds: Number) -> Typed:
    """An operator, or abs()."""
    cls = result_class(function, *kinds)
    if function in SIGNS:
        return Number(cls), lambda m, *values: _compared(m, SIGNS[function], kinds, values)
    if cls is np.float32 and function not in _IN_SINGLES:
        refuse("this operation on np.float32 (float(x) does compile)")
    if function is operator.invert and cls in BOOLS:
        return kinds[0], lambda m, value: m.builder.not_(value)
    wide = types.float64 if cls in FLOATS else types.int64
    # NumPy wraps a narrow result, and refuses a Python int that doesn't fit beside it.
    operands = {kind.cls for kind in kinds} - BOOLS
    limits = bounds(cls, *operands) if function is operator.truediv else bounds(cls)

    def emit(m: Machine, *given: Any) -> Any:
        values = [m.widened(*pair, wide) for pair in zip(given, kinds, strict=True)]
        if cls is np.float32:
            values = [_rounded_to_single(m, value) for value in values]
        value = (_on_floats if cls in FLOATS else _on_ints)(m, function, *values)
        if limits != (_LOWEST, _HIGHEST):
            for each in values if cls in FLOATS else [*values, value]:
                m.require(m.within(each, *limits))
        return m.context.cast(m.builder, value, wide, storage(Number(cls)))

    return Number(cls), emit


def _compared(m: Machine, sign: str, kinds: tuple[Number, ...], given: Any) -> Any:
    builder, classes = m.builder, {kind.cls for kind in kinds}
    wide = types.float64 if classes & FLOATS else types.int64
    values = [m.widened(*pair, wide) for pair in zip(given, kinds, strict=True)]
    if wide == types.int64:
        return builder.icmp_signed(sign, *values)
    compare = builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered
    result = compare(sign, *values)
    if np.float32 in classes:  # NumPy rounds some classes to float32 first, and not others.
        in_singles = compare(sign, *(_rounded_to_single(m, value) for value in values))
        m.require(builder.icmp_unsigned("==", result, in_singles))
    return result


def _on_ints(m: Machine, function: Operator, *values: Any) -> Any:
    builder, left, right = m.builder, values[0], values[-1]
    if function in _CHECKED:
        pair = getattr(builder, f"{_CHECKED[function]}_with_overflow")(left, right)
        m.require(builder.not_(builder.extract_value(pair, 1)))
        return builder.extract_value(pair, 0)
    if function is operator.lshift:
        m.require(builder.icmp_unsigned("<", right, WORD(63)))
        shifted = builder.shl(left, right)
        m.require(builder.icmp_signed("==", builder.ashr(shifted, right), left))
        return shifted
    if function is operator.rshift:
        m.require(builder.icmp_signed(">=", right, WORD(0)))
        return builder.ashr(left, builder.select(m.within(right, 0, 63), right, WORD(63)))
    if function is operator.pow:
        m.require(m.within(right, 0, 64))
        power = cgutils.alloca_once_value(builder, WORD(1))
        with cgutils.for_range(builder, right):
            builder.store(_on_ints(m, operator.mul, builder.load(power), left), power)
        return builder.load(power)
    if function in (operator.neg, abs, operator.floordiv, operator.mod):
        m.require(builder.icmp_signed("!=", left, WORD(_LOWEST)))
    return _as_numba_does(m, function, types.int64, values)


def _on_floats(m: Machine, function: Operator, *values: Any) -> Any:
    if function is operator.pow:
        return from_c_library(m, "pow", *values)
    if function in (operator.floordiv, operator.mod):
        for value in values:
            m.require(_finite(m, value))
    return _as_numba_does(m, function, types.float64, values)


def _as_numba_does(m: Machine, function: Operator, kind: Any, values: Any) -> Any:
    """Numba rounds a quotient down, and raises on division by zero, just as Python does."""
    return m.context.get_function(function, kind(*[kind] * len(values)))(m.builder, values)


def converted(m: Machine, value: Any, kind: Number, target: Number) -> Any:
    """Emits a number as NumPy would store it in an array of another class."""
    if kind == target or target.cls in BOOLS:
        return m.context.cast(m.builder, value, storage(kind), storage(target))
    wide = types.float64 if {kind.cls, target.cls} & FLOATS else types.int64
    value = m.widened(value, kind, wide)
    if target.cls not in FLOATS:
        low, high = bounds(target.cls)
        far = 1 << 61 if wide == types.float64 else 1 << 63
        m.require(m.within(value, max(low, -far), min(high, far)))
    return m.context.cast(m.builder, value, wide, storage(target))
