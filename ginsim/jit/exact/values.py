"""Operations on tuples, unions and the bits of values."""

from typing import Any

from numba import types
from numba.core import cgutils

from ginsim.jit.exact.kinds import (
    BOOL,
    FLOAT,
    INT,
    Kind,
    Number,
    Operation,
    Tuple,
    Typed,
    common,
    members,
    tag,
)
from ginsim.jit.exact.machine import TAG, WORD, Machine, storage


def pack(cls: Any) -> Operation:
    """Makes a Tuple of this class."""
    return lambda *kinds: (Tuple(kinds, cls), lambda m, *values: m.packed(values))


def part(index: int) -> Operation:
    """Reads an item of a Tuple."""
    return lambda kind: (kind.items[index], lambda m, value: m.builder.extract_value(value, index))


def pick(kind: Tuple, index: Kind) -> Typed:
    """Reads the item of a Tuple at an index that varies, but is in range."""
    item = common(kind.items)

    def emit(m: Machine, value: Any, index: Any) -> Any:
        builder = m.builder
        items = cgutils.alloca_once(builder, m.type(item), len(kind.items))
        for place, given in enumerate(zip(m.unpacked(value), kind.items, strict=True)):
            builder.store(m.cast(*given, item), builder.gep(items, [WORD(place)]))
        return builder.load(builder.gep(items, [index]))

    return item, emit


def holds(member: Kind) -> Operation:
    """Whether a Union is just now this member."""

    def emit(m: Machine, value: Any) -> Any:
        return m.builder.icmp_signed("==", m.builder.extract_value(value, 0), TAG(tag(member)))

    return lambda union: (BOOL, emit)


def opened(member: Kind) -> Operation:
    """A Union as the member that it holds."""

    def typed(union: Kind) -> Typed:
        index = 1 + members(union).index(member)
        return member, lambda m, value: m.builder.extract_value(value, index)

    return typed


def cast(target: Kind) -> Operation:
    """A value as one of a kind that holds its own, or an int as the Choice that it labels."""
    return lambda kind: (target, lambda m, value: m.cast(value, kind, target))


def bits(kind: Kind) -> Typed:
    """The label of a Choice, the address of an Object, or the bits of a float."""

    def emit(m: Machine, value: Any) -> Any:
        if kind == FLOAT:
            return m.builder.bitcast(value, WORD)
        return m.builder.ptrtoint(value, WORD) if value.type.is_pointer else value

    return INT, emit


def is_true(kind: Number) -> Typed:
    """A number's truth."""
    return BOOL, lambda m, value: m.context.cast(m.builder, value, storage(kind), types.boolean)


def negated(kind: Kind) -> Typed:
    """`not`, of a bool."""
    return BOOL, lambda m, value: m.builder.not_(value)


def unchecked(instruction: str) -> Operation:
    """One of LLVM's instructions on ints, which wraps around."""

    def emit(m: Machine, *values: Any) -> Any:
        if instruction in ("cttz", "ctlz"):
            values = *values, cgutils.false_bit
        return getattr(m.builder, instruction)(*values)

    return lambda *kinds: (INT, emit)
