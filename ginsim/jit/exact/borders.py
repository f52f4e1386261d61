"""Where values leave a translated bot for code that Numba compiles, and where they come back."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any, cast

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.registry import cpu_target
from numba.cpython.listobj import ListInstance
from numba.np.numpy_support import as_dtype

from ginsim.jit.exact import heap
from ginsim.jit.exact.arrays import array_value, item_kind
from ginsim.jit.exact.kinds import (
    BOOL,
    FLOAT,
    FLOATS,
    INT,
    NONE,
    Array,
    Buffer,
    Choice,
    Foreign,
    Kind,
    Number,
    Object,
    Operation,
    Record,
    Tuple,
    Typed,
    UnsureError,
    label,
    refuse,
)
from ginsim.jit.exact.machine import POINTER, WORD, Machine, storage
from ginsim.jit.memory import keep_for_undo
from ginsim.jit.view_types import ViewType

_typing = cpu_target.typing_context


def is_memory(kind: Kind) -> bool:
    """Whether this is an array within a table, such as a view's memory."""
    return isinstance(kind, Foreign) and isinstance(kind.type, types.NestedArray)


def memory_size(kind: Foreign) -> int:
    """How many items that has."""
    return int(kind.type.shape[0])


def read_memory(kind: Foreign, index: Kind) -> Typed:
    """One of its items, with no check of the index."""

    def emit(m: Machine, value: Any, index: Any) -> Any:
        start = m.context.make_array(kind.type)(m.context, m.builder, value).data
        return m.builder.load(m.builder.gep(start, [index]))

    return FLOAT if kind.type.dtype == types.float64 else INT, emit


def write_memory(kind: Foreign, index: Kind, item: Kind) -> Typed:
    """Writes an int to a view's memory, so that a trip can undo it."""

    def emit(m: Machine, value: Any, index: Any, item: Any) -> None:
        start = m.context.make_array(kind.type)(m.context, m.builder, value).data
        keep_for_undo(m.builder, start, memory_size(kind), index)
        m.builder.store(item, m.builder.gep(start, [index]))

    return NONE, emit


def _numba_type(kind: Kind) -> Any:
    match kind:
        case Number():
            return storage(kind)
        case Foreign():
            return kind.type
        case Record(dtype):
            return from_dtype(dtype)
        case Array(dtype, ndim, contiguous, writable):
            return types.Array(from_dtype(dtype), ndim, "C" if contiguous else "A", not writable)
        case Tuple(items, cls) if isinstance(cls, type) and issubclass(cls, tuple):
            return types.BaseTuple.from_types(list(map(_numba_type, items)), cls)
        case Choice(values=[None]):
            return types.none
        case Choice(values=[ModuleType() as module]):
            return types.Module(module)
    return refuse("passing such a value to this call")


def _to_numba(m: Machine, value: Any, kind: Kind) -> Any:
    context, builder, target = m.context, m.builder, _numba_type(kind)
    if isinstance(kind, Tuple):
        items = zip(m.unpacked(value), kind.items, strict=True)
        return context.make_tuple(builder, target, [_to_numba(m, *pair) for pair in items])
    if isinstance(kind, Array):
        made, (data, *sizes) = context.make_array(target)(context, builder), m.unpacked(value)
        data = builder.bitcast(data, made.data.type)
        shape, strides, size = sizes[: kind.ndim], sizes[kind.ndim :], WORD(kind.dtype.itemsize)
        context.populate_array(
            made, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return made._getvalue()
    if isinstance(kind, Record):
        return builder.bitcast(value, m.context.get_value_type(target))
    return m.context.get_value_type(target)(None) if isinstance(kind, Choice) else value


class Borders:
    """The calls of one bot. What they return is copied, so Numba's memory is freed at once."""

    def __init__(self, list_class: type) -> None:
        """`list_class` has the fields `items`, `size` and `room`."""
        self._list_class = list_class
        self._lists: dict[Any, Object] = {}
        self._signatures: dict[Any, Any] = {}

    def call(self, function: Any) -> Operation:
        """Calls a function."""
        return lambda *kinds: self._called(_typing.resolve_value_type(function), (), kinds)

    def member(self, name: str) -> Operation:
        """Reads an attribute of a Foreign value, or calls its method with these arguments."""

        def typed(owner: Foreign, *kinds: Kind) -> Typed:
            found = _typing.resolve_getattr(owner.type, name)
            if isinstance(found, types.BoundFunction):
                return self._called(found, (owner,), kinds)

            def emit(m: Machine, value: Any) -> Any:
                read = m.context.get_getattr(owner.type, name)
                return self._received(m, read(m.context, m.builder, owner.type, value, name), found)

            return self._kind(found), emit

        return typed

    def _called(self, callee: Any, owner: Sequence[Kind], kinds: Sequence[Kind]) -> Typed:
        given = tuple(map(_numba_type, kinds))
        if (callee, given) not in self._signatures:
            try:
                self._signatures[callee, given] = callee.get_call_type(_typing, given, {})
            except (NumbaError, UnsupportedBytecodeError, TypeError, ValueError) as error:
                self._signatures[callee, given] = str(error)
        if isinstance(signature := self._signatures[callee, given] or "", str):
            raise UnsureError("what Numba can't compile for these arguments", signature)

        def emit(m: Machine, *values: Any) -> Any:
            passed = [
                m.context.cast(m.builder, _to_numba(m, value, kind), _numba_type(kind), wanted)
                for value, kind, wanted in zip(
                    values[len(owner) :], kinds, signature.args, strict=True
                )
            ]
            made = m.context.get_function(callee, signature)(
                m.builder, [*values[: len(owner)], *passed]
            )
            return self._received(m, made, signature.return_type)

        return self._kind(signature.return_type), emit

    def _kind(self, source: Any) -> Kind:
        """What Python would get for a value of one of Numba's types."""
        match source:
            case types.Boolean():
                return BOOL
            case types.Integer() | types.IntEnumMember():
                return INT
            case types.Float():
                return FLOAT
            case types.NoneType():
                return NONE
            case types.BaseTuple():
                return Tuple(
                    tuple(map(self._kind, source)), getattr(source, "instance_class", tuple)
                )
            case ViewType() | types.NestedArray() | types.Record():
                return Foreign(source)
            case types.Array(layout="C") if source.ndim:
                item_kind(dtype := as_dtype(source.dtype), True)
                return Array(dtype, source.ndim, True, source.mutable)
            case types.List():
                if source not in self._lists:
                    made, items = Object(self._list_class), Object(Buffer)
                    items.widen("item", self._kind(source.dtype))
                    made.widen("items", items)
                    made.widen("size", INT)
                    made.widen("room", INT)
                    self._lists[source] = made
                return self._lists[source]
        return refuse("a call that returns such a value")

    def _received(self, m: Machine, value: Any, source: Any) -> Any:
        made = self._copied(m, value, source)
        m.context.nrt.decref(m.builder, source, value)
        return made

    def _copied(self, m: Machine, value: Any, source: Any) -> Any:
        match kind := self._kind(source):
            case Number() if isinstance(source, types.Integer | types.Float):
                wide = types.float64 if kind.cls in FLOATS else types.int64
                return m.widened(value, Number(np.dtype(source.name).type), wide)
            case Choice():
                return WORD(label(None))
            case Tuple():
                pairs = zip(cgutils.unpack_tuple(m.builder, value), source, strict=True)
                return m.packed([self._copied(m, *pair) for pair in pairs])
            case Array():
                return _copied_array(m, value, source, kind)
            case Object():
                return self._copied_list(m, ListInstance(m.context, m.builder, source, value), kind)
        return value

    def _copied_list(self, m: Machine, given: Any, kind: Object) -> Any:
        buffer: Any = kind.fields["items"]
        size, source = given.size, given.dtype
        items = heap.new_buffer(buffer, False)(INT)[1](m, size)
        with cgutils.for_range(m.builder, size) as loop:
            item = self._copied(m, given.getitem(loop.index), source)
            item = m.cast(item, self._kind(source), buffer.fields["item"])
            m.builder.store(item, heap.item_at(m, buffer, items, loop.index))
        made = heap.new_object(kind)()[1](m)
        for name, value in {"items": items, "size": size, "room": size}.items():
            m.builder.store(value, heap.field_at(m, kind, made, name))
        return made


def _copied_array(m: Machine, value: Any, source: Any, kind: Array) -> Any:
    """An array that Numba doesn't own is a view of one of the bot's, and stays so."""
    builder, size = m.builder, kind.dtype.itemsize
    array = m.context.make_array(source)(m.context, builder, value)
    given, owned = builder.bitcast(array.data, POINTER), cgutils.is_not_null(builder, array.meminfo)
    count = builder.select(owned, array.nitems, WORD(0))
    copy = heap.allocate(m, count, size)
    cgutils.raw_memcpy(builder, copy, given, count, size)
    return array_value(m, builder.select(owned, copy, given), m.unpacked(array.shape), size)


def class_behind(kind: Foreign) -> type:
    """The class of a view. Python has none for the records within a table."""
    return cast(type, kind.type.view_class if isinstance(kind.type, ViewType) else Foreign)


def has_member(kind: Foreign, name: str, private: bool) -> bool:
    """Whether a view or a record has this attribute, which may be private only if that is set."""
    if isinstance(kind.type, types.Record):
        return name in kind.type.fields
    return (private or not name.startswith("_")) and bool(_typing.resolve_getattr(kind.type, name))


def is_method(kind: Foreign, name: str) -> bool:
    """Whether that attribute is a method."""
    return isinstance(_typing.resolve_getattr(kind.type, name), types.BoundFunction)
