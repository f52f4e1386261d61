"""Works on the bytes of records in compiled code: arrays by address, copies and undoing."""

from collections.abc import Callable
from typing import Any

from numba import carray, types
from numba.core import cgutils
from numba.extending import intrinsic, overload


def array_at(address: int, count: int, like: Any) -> Any:
    """The records at an address, which are of the type of `like`. Their owner keeps them alive."""
    return (type(like) * count).from_address(address)


def _pointer(typing_context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], cgutils.voidptr_t)

    return types.voidptr(types.int64), emit


@overload(array_at, strict=False, inline="always")  # type: ignore[untyped-decorator]
def _array_at(address: Any, count: Any, like: Any) -> Any:
    pointer, dtype = intrinsic(_pointer), like.dtype
    return lambda address, count, like: carray(pointer(address), count, dtype)


def keep_for_undo(builder: Any, start: Any, size: int, index: Any) -> None:
    """Emits the saving of an int64 of an array, the first time that it is about to be written.

    The array must be followed in memory by a mask of the places saved, and then by those places.
    """
    mask, bit = builder.gep(start, [index.type(size)]), builder.shl(index.type(1), index)
    saved = builder.load(mask)
    copy = builder.gep(mask, [builder.add(index, index.type(1))])
    # A branch here would be a guess at the bot's cards, which the processor often gets wrong.
    first = cgutils.is_null(builder, builder.and_(saved, bit))
    builder.store(builder.load(builder.select(first, builder.gep(start, [index]), copy)), copy)
    builder.store(builder.or_(saved, bit), mask)


def _copy_start(typing_context: Any, target: Any, source: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cgutils.raw_memcpy(builder, *args, itemsize=1)
        return context.get_dummy_value()

    return (types.none(target, source, types.int64), emit) if target == source else None


copy_start: Callable[[Any, Any, int], None] = intrinsic(_copy_start)
"""Copies this many bytes to a record from another of its type, which may be large."""
