"""The few operations on NumPy's arrays and records from which all others are made."""

from dataclasses import replace
from typing import Any

import numpy as np
from numba.core import cgutils

from ginsim.jit.exact import heap
from ginsim.jit.exact.arithmetic import converted
from ginsim.jit.exact.kinds import (
    INT,
    NONE,
    NUMBERS,
    Array,
    Choice,
    Kind,
    Number,
    Record,
    TripError,
    Tuple,
    Typed,
    refuse,
)
from ginsim.jit.exact.machine import WORD, Machine, storage

_GAP = 64
"""Bytes left free around a new array. NumPy takes other paths for arrays that nearly overlap."""


def item_kind(dtype: np.dtype[Any], writable: bool) -> Kind:
    """What reading an item of this dtype gives."""
    if dtype.subdtype:
        return Array(dtype.base, dtype.ndim, True, writable)
    if dtype.names and not dtype.hasobject:
        return Record(dtype, writable)
    if dtype.type not in NUMBERS or not dtype.isnative:
        refuse(f"an array of {dtype}")
    return Number(dtype.type)


def array_value(m: Machine, data: Any, shape: list[Any], size: int) -> Any:
    """Emits a contiguous array, whose items have this size."""
    strides = [WORD(size)]
    for length in shape[:0:-1]:
        strides.insert(0, m.builder.mul(strides[0], length))
    return m.packed([data, *shape, *strides])


def _read(m: Machine, dtype: np.dtype[Any], pointer: Any) -> Any:
    if dtype.subdtype:
        return array_value(m, pointer, list(map(WORD, dtype.shape)), dtype.base.itemsize)
    if dtype.names:
        return pointer
    held = storage(Number(dtype.type))
    place = m.builder.bitcast(pointer, m.context.get_data_type(held).as_pointer())
    return m.context.unpack_value(m.builder, held, place, align=1)


def _writer(owner: Array | Record, dtype: np.dtype[Any], kind: Kind) -> Any:
    slot = item_kind(dtype, True)
    if not owner.writable:
        refuse("a change to a global")
    if isinstance(kind, Record) and kind.dtype == dtype:
        size = WORD(dtype.itemsize)
        return lambda m, place, value: cgutils.raw_memmove(m.builder, place, value, size, 1)
    if not (isinstance(slot, Number) and isinstance(kind, Number)):
        refuse("storing this in an array or a record")

    def write(m: Machine, pointer: Any, value: Any) -> None:
        held = storage(slot)
        place = m.builder.bitcast(pointer, m.context.get_data_type(held).as_pointer())
        m.context.pack_value(m.builder, held, converted(m, value, kind, slot), place, align=1)

    return write


def _field(record: Record, key: Kind) -> tuple[Any, Any]:
    if not (isinstance(key, Choice) and type(name := key.values[0]) is str):
        refuse("a record's field that isn't given by its name")
    fields: Any = record.dtype.fields
    if name not in fields:
        raise TripError
    return fields[name][0], WORD(fields[name][1])


def get_field(record: Record, key: Kind) -> Typed:
    """record[key]"""
    dtype, offset = _field(record, key)
    return (
        item_kind(dtype, record.writable),
        lambda m, pointer, _: _read(m, dtype, m.builder.gep(pointer, [offset])),
    )


def set_field(record: Record, key: Kind, kind: Kind) -> Typed:
    """record[key] = value"""
    dtype, offset = _field(record, key)
    write = _writer(record, dtype, kind)
    return NONE, lambda m, pointer, _, value: write(m, m.builder.gep(pointer, [offset]), value)


def _row(m: Machine, array: Array, value: Any, index: Any) -> tuple[Any, list[Any]]:
    data, *sizes = m.unpacked(value)
    shape, strides = sizes[: array.ndim], sizes[array.ndim :]
    stride = WORD(array.dtype.itemsize) if array.contiguous and array.ndim == 1 else strides[0]
    start = m.builder.gep(data, [m.builder.mul(index, stride)], inbounds=True)
    return start, shape[1:] + strides[1:]


def get_item(array: Array, index: Kind) -> Typed:
    """An item or a row, with no check of the index."""

    def emit(m: Machine, value: Any, index: Any) -> Any:
        start, sizes = _row(m, array, value, index)
        return m.packed([start, *sizes]) if sizes else _read(m, array.dtype, start)

    if array.ndim > 1:
        return replace(array, ndim=array.ndim - 1), emit
    return item_kind(array.dtype, array.writable), emit


def set_item(array: Array, index: Kind, kind: Kind) -> Typed:
    """Writes an item of an array of one dimension, with no check of the index."""
    write = _writer(array, array.dtype, kind)
    return NONE, lambda m, items, index, value: write(m, _row(m, array, items, index)[0], value)


def shape(array: Array) -> Typed:
    """array.shape"""
    part = slice(1, 1 + array.ndim)
    return Tuple((INT,) * array.ndim), lambda m, value: m.packed(m.unpacked(value)[part])


def strides(array: Array) -> Typed:
    """array.strides"""
    part = slice(1 + array.ndim, None)
    return Tuple((INT,) * array.ndim), lambda m, value: m.packed(m.unpacked(value)[part])


def zeros(sizes: Tuple, given: Choice) -> Typed:
    """A new array."""
    dtype = given.values[0]
    if isinstance(item_kind(dtype, True), Array) or not sizes.items:
        refuse("an array of this shape")

    def emit(m: Machine, value: Any, _: Any) -> Any:
        lengths, count = m.unpacked(value), WORD(1)
        for length in lengths:
            m.require(m.within(length, 0, heap.SIZE))
            m.require(m.within(count := m.builder.mul(count, length), 0, heap.SIZE))
        heap.allocate(m, WORD(1), _GAP)
        data = heap.allocate(m, count, dtype.itemsize, zeroed=True)
        return array_value(m, data, lengths, dtype.itemsize)

    return Array(dtype, len(sizes.items)), emit


def reshaped(array: Array, sizes: Tuple) -> Typed:
    """The start of a contiguous array under another shape."""
    if not array.contiguous:
        refuse("reshaping a slice that has steps or columns")
    return (
        replace(array, ndim=len(sizes.items)),
        lambda m, value, lengths: array_value(
            m, m.unpacked(value)[0], m.unpacked(lengths), array.dtype.itemsize
        ),
    )


def rows(array: Array, start: Kind, count: Kind) -> Typed:
    """So many items or rows, from one on."""

    def emit(m: Machine, value: Any, start: Any, count: Any) -> Any:
        return m.packed([_row(m, array, value, start)[0], count, *m.unpacked(value)[2:]])

    return array, emit


def strided(array: Array, offset: Kind, sizes: Tuple, steps: Kind) -> Typed:
    """Any view of an array's bytes."""

    def emit(m: Machine, value: Any, offset: Any, lengths: Any, steps: Any) -> Any:
        start = m.builder.gep(m.unpacked(value)[0], [offset])
        return m.packed([start, *m.unpacked(lengths), *m.unpacked(steps)])

    return replace(array, ndim=len(sizes.items), contiguous=False), emit
