"""The memory for a translated bot's lists, arrays and other objects.

Taking some only moves a pointer up. A function that returns no object, and has put none into an
older one, moves the pointer back when it ends. So nothing is counted, and a trip leaks nothing.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numba.core import cgutils
from numpy.typing import NDArray

from ginsim.jit.exact.kinds import (
    BOOL,
    INT,
    NEVER,
    NONE,
    Kind,
    Object,
    Operation,
    Typed,
    has_pointers,
    refuse,
)
from ginsim.jit.exact.machine import POINTER, WORD, Machine

TOP, ROOT, DEPTH, LOWEST_WRITTEN = STATE = range(4)
"""The words at its start. The root is the object that holds what the bot keeps."""
_END = len(STATE)
START = 64
SIZE = 128 << 20
"""In bytes. Only the part that is used takes up memory, and a bot that needs more trips."""
_ALIGNMENT = 16

_shared: dict[int, NDArray[np.int64]] = {}


def new() -> NDArray[np.int64]:
    """An empty heap."""
    words = np.empty(SIZE // 8, np.int64)
    at = words.ctypes.data
    words[: START // 8] = 0
    words[TOP], words[_END] = at + START, at + SIZE
    return words


def shared() -> int:
    """The address of this thread's heap for bots that keep nothing in it between decisions."""
    if (thread := threading.get_ident()) not in _shared:
        _shared[thread] = new()
    return _shared[thread].ctypes.data


def word(m: Machine, index: int) -> Any:
    """Emits the address of one of the heap's own words."""
    m.uses_heap = True
    return m.builder.gep(m.builder.function.args[2], [WORD(index)])


def allocate(m: Machine, count: Any, size: int, zeroed: bool = False) -> Any:
    """Emits the taking of room for so many items of this size."""
    builder = m.builder
    m.require(builder.icmp_unsigned("<=", count, WORD(SIZE)))
    taken = builder.add(builder.mul(count, WORD(size)), WORD(_ALIGNMENT - 1))
    taken = builder.and_(taken, WORD(-_ALIGNMENT))
    start = builder.load(word(m, TOP))
    top = builder.add(start, taken)
    m.require(builder.icmp_unsigned("<=", top, builder.load(word(m, _END))))
    builder.store(top, word(m, TOP))
    pointer = builder.inttoptr(start, POINTER)
    if zeroed:
        cgutils.memset(builder, pointer, taken, 0)
    return pointer


def _lower(m: Machine, address: Any) -> None:
    builder, place = m.builder, word(m, LOWEST_WRITTEN)
    lowest = builder.load(place)
    builder.store(
        builder.select(builder.icmp_unsigned("<", address, lowest), address, lowest), place
    )


@contextmanager
def freeing(m: Machine) -> Iterator[None]:
    """Emits a function's start before the block, and after it the giving back of its memory."""
    builder = m.builder
    top, outer = builder.load(word(m, TOP)), builder.load(word(m, LOWEST_WRITTEN))
    builder.store(WORD(-1), word(m, LOWEST_WRITTEN))
    yield
    unused = builder.icmp_unsigned(">=", builder.load(word(m, LOWEST_WRITTEN)), top)
    builder.store(builder.select(unused, top, builder.load(word(m, TOP))), word(m, TOP))
    _lower(m, outer)


def _check_writable(owner: Object) -> None:
    if owner.is_global == {True}:
        refuse("a change to a global")


def _write(m: Machine, owner: Object, place: Any, value: Any, kind: Kind, held: Kind) -> None:
    builder = m.builder
    address = builder.ptrtoint(place, WORD)
    if True in owner.is_global:
        offset = builder.sub(address, builder.ptrtoint(word(m, 0), WORD))
        m.require(builder.icmp_unsigned("<", offset, WORD(SIZE)))
    if has_pointers(kind):
        _lower(m, address)
    builder.store(m.cast(value, kind, held), place)


def field_at(m: Machine, owner: Object, pointer: Any, name: str) -> Any:
    """Emits the address of a field, or of the flag whose name ends in a question mark."""
    names, struct = m.struct(owner)
    typed = m.builder.bitcast(pointer, struct.as_pointer())
    return cgutils.gep_inbounds(m.builder, typed, 0, names.index(name))


def new_object(kind: Object) -> Operation:
    """Makes an object with no field set."""

    def emit(m: Machine) -> Any:
        pointer = allocate(m, WORD(1), max(m.context.get_abi_sizeof(m.struct(kind)[1]), 1))
        for name in kind.asked:
            m.builder.store(cgutils.false_bit, field_at(m, kind, pointer, f"{name}?"))
        return pointer

    return lambda: (kind, emit)


def get_field(name: str) -> Operation:
    """Reads a field that is set."""
    return lambda owner: (
        owner.fields.get(name, NEVER),
        lambda m, pointer: m.builder.load(field_at(m, owner, pointer, name)),
    )


def has_field(name: str) -> Operation:
    """Whether a field is set."""

    def typed(owner: Object) -> Typed:
        owner.asked.add(name)
        return BOOL, lambda m, pointer: m.builder.load(field_at(m, owner, pointer, f"{name}?"))

    return typed


def set_field(name: str) -> Operation:
    """Writes a field."""

    def typed(owner: Object, kind: Kind) -> Typed:
        _check_writable(owner)
        owner.widen(name, kind)

        def emit(m: Machine, pointer: Any, value: Any) -> None:
            _write(m, owner, field_at(m, owner, pointer, name), value, kind, owner.fields[name])
            if name in owner.asked:
                m.builder.store(cgutils.true_bit, field_at(m, owner, pointer, f"{name}?"))

        return NONE, emit

    return typed


def new_root(kind: Object) -> Operation:
    """Starts afresh what the bot keeps."""

    def emit(m: Machine) -> None:
        if kind.fields:
            pointer = new_object(kind)()[1](m)
            m.builder.store(m.builder.ptrtoint(pointer, WORD), word(m, ROOT))
            _lower(m, WORD(0))

    return lambda: (NONE, emit)


def root(kind: Object) -> Operation:
    """The object that holds what the bot keeps."""
    return lambda: (kind, lambda m: m.builder.inttoptr(m.builder.load(word(m, ROOT)), POINTER))


def new_buffer(kind: Object, zeroed: bool) -> Operation:
    """Makes a Buffer of so many items. One that is zeroed holds ints."""
    if zeroed:
        kind.widen("item", INT)

    def emit(m: Machine, count: Any) -> Any:
        size = m.context.get_abi_sizeof(m.type(kind.fields.get("item", NEVER)))
        return allocate(m, count, size, zeroed)

    return lambda count: (kind, emit)


def item_at(m: Machine, buffer: Object, pointer: Any, index: Any) -> Any:
    """Emits the address of an item of a Buffer."""
    items = m.builder.bitcast(pointer, m.type(buffer.fields["item"]).as_pointer())
    return m.builder.gep(items, [index], inbounds=True)


def get_item(buffer: Object, index: Kind) -> Typed:
    """Reads an item of a Buffer, with no check of the index."""
    return (
        buffer.fields.get("item", NEVER),
        lambda m, pointer, index: m.builder.load(item_at(m, buffer, pointer, index)),
    )


def set_item(buffer: Object, index: Kind, kind: Kind) -> Typed:
    """Writes one."""
    _check_writable(buffer)
    buffer.widen("item", kind)

    def emit(m: Machine, pointer: Any, index: Any, value: Any) -> None:
        _write(m, buffer, item_at(m, buffer, pointer, index), value, kind, buffer.fields["item"])

    return NONE, emit
