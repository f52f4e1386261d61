"""Python's subscripts, lengths and loops, on tuples, lists, arrays, records and a view's memory."""

import operator
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.registry import cpu_target
from numba.extending import intrinsic

from ginsim.jit.bits import Walk
from ginsim.jit.exact.arithmetic import bounds
from ginsim.jit.exact.kinds import (
    BOOLS,
    FLOATS,
    INTS,
    NumPyArray,
    NumPyRecord,
    Typed,
    classes,
    common,
    from_numpy,
    present,
    refuse,
    relabelled,
    require,
    shown,
    storage,
    unify,
    widened,
    within,
)
from ginsim.jit.memory import keep_for_undo

_Memory = types.NestedArray
"""The only such array that a bot can hold, since NumPy's are relabelled as they are read."""
_SIZED = (types.BaseTuple, types.List, types.RangeType, NumPyArray, _Memory)
_FAR = 1 << 61
"""Numba's sums of indices and lengths can't overflow below this."""


def _index_type(kind: Any, bools: bool) -> Any:
    """The machine's type for an index, or a tuple of them. To NumPy, a bool is a mask."""
    if isinstance(kind, types.BaseTuple) and len(kind) and not bools:
        return types.Tuple([_index_type(item, bools) for item in kind])
    if isinstance(kind, types.SliceType):
        return types.unliteral(kind)
    if not (classes(kind) and classes(kind) <= INTS | ({bool} if bools else set())):
        refuse(f"{shown(kind)} as an index")
    return types.int64


def _index(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        given = zip(cgutils.unpack_tuple(builder, value), kind, strict=True)
        items = [_index(context, builder, *pair) for pair in given]
        return context.make_tuple(builder, _index_type(kind, False), items)
    if isinstance(kind, types.SliceType):
        return value
    return widened(context, builder, value, kind, types.int64)


def _as_size(kind: Any, bools: bool) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = _index(context, builder, args[0], kind)
        for each in cgutils.unpack_tuple(builder, value) if several else [value]:
            require(context, builder, within(builder, each, -_FAR, _FAR))
        return value

    several = isinstance(kind, types.BaseTuple)
    return _index_type(kind, bools)(kind), emit


bound = intrinsic(lambda _, value: _as_size(present(value), True))
"""An argument of range(), or part of a slice."""
shape = intrinsic(lambda _, value: _as_size(present(value), False))
"""The shape of a new array."""


def _uniform(kind: Any) -> Any:
    """A tuple's type with one type for all of its items, so that a variable can pick one."""
    item = common(kind)
    if not len(kind) or item is None:
        refuse("a loop over, or a varying index into, a tuple of unlike things")
    return types.UniTuple(item, len(kind))


def _made_uniform(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    uniform, given = _uniform(kind), zip(cgutils.unpack_tuple(builder, value), kind, strict=True)
    items = [context.cast(builder, *pair, uniform.dtype) for pair in given]
    return context.make_tuple(builder, uniform, items)


def _field(container: Any, key: Any) -> Any:
    if not (isinstance(key, types.StringLiteral) and key.literal_value in container.record.fields):
        refuse("a record's field that isn't named by a constant")
    return container.record.typeof(key.literal_value)


def _numbas_types(container: Any, key: Any) -> tuple[Any, Any, Any]:
    """Numba's own types for a container, an index into it, and what stands there."""
    index = _index_type(key, not isinstance(container, NumPyArray))
    if isinstance(container, NumPyArray):
        container = container.array
    elif isinstance(container, types.BaseTuple) and index == types.int64:
        container = _uniform(container)
    elif not isinstance(container, types.List if index != types.int64 else types.List | _Memory):
        refuse(f"this subscript of {shown(container)}")
    found = cpu_target.typing_context.resolve_function_type(
        operator.getitem, (container, index), {}
    )
    return container, index, found.return_type


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def get_item(typing_context: Any, container: Any, key: Any) -> Typed:
    """container[key]"""
    container, key = present(container), present(key)
    if isinstance(container, NumPyRecord):

        def field(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            read = context.get_getattr(container.record, key.literal_value)
            return read(context, builder, container.record, args[0], key.literal_value)

        return from_numpy(_field(container, key), container.writable)(container, key), field
    if isinstance(container, types.BaseTuple) and isinstance(key, types.IntegerLiteral):
        if not -len(container) <= key.literal_value < len(container):
            refuse("an index beyond the end of a tuple")
        place = key.literal_value % len(container)

        def part(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            value = builder.extract_value(args[0], place)
            return impl_ret_borrowed(context, builder, container[place], value)

        return container[place](container, key), part
    whole, index, item = _numbas_types(container, key)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        held, at = args[0], _index(context, builder, args[1], key)
        if isinstance(container, types.BaseTuple):
            held = _made_uniform(context, builder, held, container)
        return context.get_function(operator.getitem, item(whole, index))(builder, [held, at])

    result = from_numpy(item, container.mutable) if isinstance(container, NumPyArray) else item
    return result(container, key), emit


def _stored_type(value: Any, slot: Any) -> Any:
    """What Numba is given to store, where NumPy would store this value in such a slot."""
    slot = slot.dtype if isinstance(slot, types.Array) else slot
    if classes(slot) and classes(value):
        return slot
    if isinstance(value, NumPyRecord) and value.record == slot:
        return slot
    return refuse(f"storing {shown(value)} in an array or a record")


def _stored(context: Any, builder: Any, value: Any, kind: Any, slot: Any) -> Any:
    if isinstance(slot, types.Record):
        return value
    if slot == types.boolean:
        return context.is_true(builder, storage(kind), value)
    wide = types.float64 if classes(kind) & FLOATS or classes(slot) & FLOATS else types.int64
    value = widened(context, builder, value, kind, wide)
    if isinstance(slot, types.Integer):
        low, high = bounds(classes(from_numpy(slot, True)))
        if wide == types.float64:
            low, high = max(low, -_FAR), min(high, _FAR)
        require(context, builder, within(builder, value, low, high))
    return context.cast(builder, value, wide, slot)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def set_item(typing_context: Any, value: Any, container: Any, key: Any) -> Typed:
    """container[key] = value, with the arguments in the order that Python works them out."""
    container, key = present(container), present(key)
    if isinstance(container, types.List):
        return _set_in_list(value, container, key)
    value = present(value)
    if isinstance(container, _Memory):
        return _set_in_memory(value, container, key)
    if not isinstance(container, NumPyArray | NumPyRecord):
        refuse(f"assigning to an item of {shown(container)}")
    is_array = isinstance(container, NumPyArray)
    if not (container.mutable if is_array else container.writable):
        refuse("a change to a global")
    whole, index, item = _numbas_types(container, key) if is_array else (None, None, None)
    if not is_array and isinstance(item := _field(container, key), types.Array):
        refuse("assigning to a whole array within a record")
    slot = _stored_type(value, item)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        new = _stored(context, builder, args[0], value, slot)
        if is_array:
            write = context.get_function(operator.setitem, types.none(whole, index, slot))
            write(builder, [args[1], _index(context, builder, args[2], key), new])
        else:
            write = context.get_setattr(key.literal_value, types.none(container.record, slot))
            write(builder, [args[1], new])
        return context.get_dummy_value()

    return types.none(value, container, key), emit


def _set_in_list(value: Any, container: Any, key: Any) -> Typed:
    item = container.dtype
    if _index_type(key, True) != types.int64 or unify(item, types.unliteral(value)) != item:
        refuse(f"storing {shown(value)} in a list that began with {shown(item)}")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        write = context.get_function(operator.setitem, types.none(container, types.int64, item))
        return write(builder, [args[1], _index(context, builder, args[2], key), args[0]])

    return types.none(item, container, key), emit


def _set_in_memory(value: Any, container: Any, key: Any) -> Typed:
    if _index_type(key, True) != types.int64:
        refuse("a slice of a view's memory")
    if not classes(value) or not classes(value) <= INTS | {bool}:
        refuse(f"storing {shown(value)} in a view's memory")
    (size,) = container.shape

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        new = widened(context, builder, args[0], value, types.int64)
        at = _index(context, builder, args[2], key)
        require(context, builder, within(builder, at, -size, size - 1))
        at = builder.and_(at, at.type(size - 1))
        start = context.make_array(container)(context, builder, args[1]).data
        keep_for_undo(builder, start, size, at)
        builder.store(new, builder.gep(start, [at]))
        return context.get_dummy_value()

    return types.none(value, container, key), emit


@intrinsic  # type: ignore[untyped-decorator]
def sized(typing_context: Any, value: Any) -> Typed:
    """The argument of len()."""
    if not isinstance(kind := present(value), _SIZED):
        refuse(f"len() of {shown(kind)}")
    return relabelled(kind, kind.array if isinstance(kind, NumPyArray) else kind)


@intrinsic  # type: ignore[untyped-decorator]
def sequence(typing_context: Any, value: Any) -> Typed:
    """A value that has the methods of a list or a tuple."""
    if not isinstance(kind := present(value), types.List | types.BaseTuple):
        refuse(f"this method of {shown(kind)}")
    return relabelled(kind, kind)


never = intrinsic(lambda _: (types.boolean(), lambda *_: cgutils.false_bit))
"""False, though type inference doesn't know that."""


@intrinsic  # type: ignore[untyped-decorator]
def iterable(typing_context: Any, value: Any) -> Typed:
    """What a loop goes over."""
    kind = present(value)
    if not isinstance(kind, (*_SIZED, Walk, types.EnumerateType, types.ZipType)):
        refuse(f"a loop over {shown(kind)}")
    if not isinstance(kind, types.BaseTuple):
        return relabelled(kind, kind)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        made = _made_uniform(context, builder, args[0], kind)
        return impl_ret_borrowed(context, builder, signature.return_type, made)

    return _uniform(kind)(kind), emit


@intrinsic  # type: ignore[untyped-decorator]
def dtype_for(typing_context: Any, value: Any, given: Any) -> Typed:
    """The dtype of a new array: the one given, or else the one that NumPy picks for this item."""
    if given == types.none:
        picked = {np.dtype(cls) for cls in classes(value) & (BOOLS | INTS | FLOATS)}
        if len(picked) != 1:
            refuse(f"an array of {shown(value)} without a dtype")
    result = types.DType(from_dtype(picked.pop())) if given == types.none else given
    return result(value, given), lambda context, *_: context.get_dummy_value()
