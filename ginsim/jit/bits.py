"""Processor instructions on 64-bit masks, and loops over them, for compiled code."""

from collections.abc import Callable, Iterable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import box, intrinsic, lower_builtin, models, register_model

_Emit = Callable[..., Any]


def _instruction(emit: _Emit, returns: Any = types.int64) -> Any:
    def typed(typing_context: Any, mask: Any) -> Any:
        return returns(types.int64), lambda context, builder, _, args: emit(builder, args[0])

    return intrinsic(typed)


def _trailing_zeros(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, cgutils.false_bit)


count_bits: Callable[[int], int] = _instruction(lambda builder, mask: builder.ctpop(mask))
lowest_bit: Callable[[int], int] = _instruction(_trailing_zeros)
highest_bit: Callable[[int], int] = _instruction(
    lambda builder, mask: builder.sub(mask.type(63), builder.ctlz(mask, cgutils.false_bit))
)


class _Cursor(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, order: str) -> None:
        self.order = order
        super().__init__(f"cursor({order})", types.int64)


class Walk(types.SimpleIterableType):  # type: ignore[misc]
    """A mask to loop over. A generator would be slower, and can't be cached."""

    def __init__(self, order: str) -> None:
        super().__init__(order, _Cursor(order))


@register_model(Walk)
class _WalkModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, cgutils.intp_t)


@register_model(_Cursor)
class _CursorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        members = [("mask", types.int64), ("rest", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, members)


@lower_builtin("getiter", Walk)  # type: ignore[untyped-decorator]
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cursor = context.make_helper(builder, signature.return_type)
    cursor.mask = args[0]
    cursor.rest = cgutils.alloca_once_value(builder, args[0])
    return cursor._getvalue()


@lower_builtin("iternext", _Cursor)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    cursor = context.make_helper(builder, signature.args[0], args[0])
    rest = builder.load(cursor.rest)
    zero, less = rest.type(0), builder.sub(rest, rest.type(1))
    if signature.args[0].order == "bits":
        result.set_valid(builder.icmp_signed("!=", rest, zero))
        result.yield_(_trailing_zeros(builder, rest))
        builder.store(builder.and_(rest, less), cursor.rest)
    else:
        # The empty subset comes last, and leaves -1 behind it.
        result.set_valid(builder.icmp_signed(">=", rest, zero))
        result.yield_(rest)
        last = builder.icmp_signed("==", rest, zero)
        builder.store(builder.select(last, less, builder.and_(cursor.mask, less)), cursor.rest)


def listed_bits(mask: int) -> list[int]:
    """What `each_bit` loops over, for plain Python."""
    found = []
    while mask:
        found.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return found


@box(Walk)  # type: ignore[untyped-decorator]
def _as_list(kind: Any, mask: Any, boxing: Any) -> Any:
    builder, python = boxing.builder, boxing.pyapi
    size, rest = builder.ctpop(mask), cgutils.alloca_once_value(builder, mask)
    made = python.list_new(size)
    with python.if_object_ok(made), cgutils.for_range(builder, size) as loop:
        left = builder.load(rest)
        bit = python.long_from_longlong(_trailing_zeros(builder, left))
        python.list_setitem(made, loop.index, bit)
        builder.store(builder.and_(left, builder.sub(left, left.type(1))), rest)
    return made


each_bit: Callable[[int], Iterable[int]] = _instruction(lambda _, mask: mask, Walk("bits"))
each_subset: Callable[[int], Iterable[int]] = _instruction(lambda _, mask: mask, Walk("subsets"))
