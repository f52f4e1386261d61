"""How each kind of value is held in machine code, and the guards that operations emit."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils

from ginsim.jit.exact.code import Function
from ginsim.jit.exact.kinds import (
    FLOATS,
    Array,
    Choice,
    Foreign,
    Kind,
    Number,
    Object,
    Tuple,
    Union,
    members,
    tag,
)

WORD, TAG, POINTER = cgutils.intp_t, ir.IntType(32), cgutils.voidptr_t
_LIKELY = [1 << 20, 1]
EXACT_IN_FLOAT = 1 << 53
"""Ints below this size are floats too."""


def storage(kind: Number) -> Any:
    """Numba's type for a number."""
    return from_dtype(np.dtype(kind.cls))


class Machine:
    """Writes one function. It has Numba's calling convention, and any error in it is a trip."""

    def __init__(
        self, context: Any, builder: Any, lowered: "Callable[[Function], Machine]"
    ) -> None:
        """`lowered` gives the machine of another function."""
        self.context, self.builder, self._lowered = context, builder, lowered
        self.uses_heap, self.place = False, 0
        self._trips: dict[int, Any] = {}

    def type(self, kind: Kind) -> Any:
        """LLVM's type for a kind."""
        match kind:
            case Number():
                return self.context.get_value_type(storage(kind))
            case Choice():
                return WORD
            case Tuple(items):
                return ir.LiteralStructType(map(self.type, items))
            case Union():
                return ir.LiteralStructType([TAG, *map(self.type, members(kind))])
            case Array(ndim=ndim):
                return ir.LiteralStructType([POINTER, *[WORD] * 2 * ndim])  # Shape, then strides.
            case Foreign():
                return self.context.get_value_type(kind.type)
        return POINTER

    def struct(self, kind: Object) -> tuple[list[str], Any]:
        """The names of an object's fields, those of its flags after them, and LLVM's type."""
        names = [*kind.fields, *(f"{name}?" for name in sorted(kind.asked))]
        flags = [cgutils.bool_t] * len(kind.asked)
        return names, ir.LiteralStructType([*map(self.type, kind.fields.values()), *flags])

    def packed(self, values: Iterable[Any]) -> Any:
        """Emits a struct."""
        return cgutils.make_anonymous_struct(self.builder, list(values))

    def unpacked(self, value: Any) -> list[Any]:
        """Emits the parts of a struct."""
        return list(cgutils.unpack_tuple(self.builder, value))

    def cast(self, value: Any, source: Kind, target: Kind) -> Any:
        """Emits a value as one of a kind that holds its own."""
        if source == target or not isinstance(target, Tuple | Union):
            return value
        if isinstance(source, Tuple) and isinstance(target, Tuple):
            return self.packed(map(self.cast, self.unpacked(value), source.items, target.items))
        own, *parts = (
            self.unpacked(value) if isinstance(source, Union) else (TAG(tag(source)), value)
        )
        given = {tag(kind): (part, kind) for part, kind in zip(parts, members(source), strict=True)}
        parts = [
            self.cast(*given[tag(kind)], kind) if tag(kind) in given else self.type(kind)(None)
            for kind in members(target)
        ]
        return self.packed([own, *parts])

    @property
    def trip(self) -> Any:
        """The block that trips. The function's status is then the place, or -1 if it has none."""
        if self.place not in self._trips:
            self._trips[self.place] = block = self.builder.append_basic_block("trip")
            ir.IRBuilder(block).ret(TAG(self.place or -1))
        return self._trips[self.place]

    def trip_on_errors(self, blocks: Iterable[Any]) -> None:
        """Makes trips of the errors that Numba's own code raises in these blocks."""
        for block in blocks:
            if isinstance(block.terminator, ir.Ret) and not block.name.startswith("trip"):
                block.instructions.remove(block.terminator)
                block.terminator = None
                ir.IRBuilder(block).branch(self.trip)

    def require(self, condition: Any) -> None:
        """Emits a guard."""
        passed = self.builder.append_basic_block()
        self.builder.cbranch(condition, passed, self.trip).set_weights(_LIKELY)
        self.builder.position_at_end(passed)

    def within(self, value: Any, low: float, high: float) -> Any:
        """Emits whether an int64 or a float64 lies between bounds, which count as within."""
        builder = self.builder
        compare = builder.icmp_signed if value.type == WORD else builder.fcmp_ordered
        above, below = compare(">=", value, value.type(low)), compare("<=", value, value.type(high))
        return builder.and_(above, below)

    def widened(self, value: Any, kind: Number, wide: Any = types.int64) -> Any:
        """Emits a number as an int64 or a float64, and trips unless it is the very same number."""
        held = storage(kind)
        if kind.cls not in FLOATS:
            value = self.context.cast(self.builder, value, held, types.int64)
            if held == types.uint64:
                self.require(self.builder.icmp_signed(">=", value, WORD(0)))
            if wide == types.float64:
                self.require(self.within(value, 1 - EXACT_IN_FLOAT, EXACT_IN_FLOAT - 1))
            held = types.int64
        return self.context.cast(self.builder, value, held, wide)

    def call(self, function: Function, arguments: Sequence[Any]) -> Any:
        """Emits a call to another translated function."""
        builder, callee = self.builder, self._lowered(function)
        self.uses_heap |= callee.uses_heap or function.recursive
        result = cgutils.alloca_once(builder, self.type(function.result))
        shared = builder.function.args[1:3]
        status = builder.call(callee.builder.function, [result, *shared, *arguments])
        passed, failed = builder.append_basic_block(), builder.append_basic_block("trip")
        builder.cbranch(cgutils.is_null(builder, status), passed, failed).set_weights(_LIKELY)
        builder.position_at_end(failed)
        placed = builder.icmp_signed(">", status, TAG(0))
        builder.ret(builder.select(placed, status, TAG(self.place or -1)))
        builder.position_at_end(passed)
        return builder.load(result)

    def call_numba(self, function: Any, kinds: Sequence[Any], values: Sequence[Any]) -> Any:
        """Emits a call to something that Numba compiles, with arguments of its types."""
        typing = self.context.typing_context
        typing.refresh()
        callee = typing.resolve_value_type(function)
        signature = callee.get_call_type(typing, tuple(kinds), {})
        return self.context.get_function(callee, signature)(self.builder, values)
