"""The constants of a translated bot. Its machine code holds a copy of each, which can't change."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from ginsim.jit.exact.arrays import item_kind
from ginsim.jit.exact.kinds import (
    FLOATS,
    LARGEST_COPIED,
    MOST_ITEMS,
    NUMBERS,
    Array,
    Buffer,
    Choice,
    Kind,
    Number,
    Object,
    Record,
    Tuple,
    Union,
    choice,
    common,
    label,
    members,
    refuse,
    tag,
)
from ginsim.jit.exact.machine import POINTER, TAG, WORD, Machine

Form = tuple[Any, Mapping[str, Any] | tuple[Any, ...]] | None
"""A class, and the fields of an Object or the items of a Tuple. None is for a Choice."""


class Images:
    """Gives each constant its kind, and writes it into a module."""

    def __init__(self, form_of: Callable[[Any], Form]) -> None:
        """`form_of` takes apart anything but numbers, arrays and Buffers."""
        self._form_of = form_of
        self._seen: dict[int, tuple[Any, Kind, Any]] = {}
        """By id: the constant, which that keeps alive, its kind and its parts."""
        self._written: dict[int, Any] = {}
        self._items = 0

    def kind_of(self, value: Any) -> Kind:
        """The kind of a constant."""
        if type(value) in NUMBERS:
            if type(value) is int and not -1 << 63 <= value < 1 << 63:
                refuse("an int of more than 64 bits")
            return Number(type(value))
        if id(value) not in self._seen:
            try:
                self._take_in(value)
            except BaseException:
                self._seen.pop(id(value), None)
                raise
        return self._seen[id(value)][1]

    def _take_in(self, value: Any) -> None:
        kind: Kind
        if type(value) is np.void or (type(value) is np.ndarray and value.ndim):
            kind = item_kind(value.dtype, False)
            if value.ndim > 1 and not value.flags.c_contiguous:
                refuse("a global array that is transposed, or is a slice of columns")
            if value.ndim:
                kind = Array(value.dtype, value.ndim, value.flags.c_contiguous, False)
            self._seen[id(value)] = value, kind, None
        elif type(value) is Buffer:
            self._items += len(value)
            if self._items > MOST_ITEMS:
                refuse(f"globals of over {MOST_ITEMS:,} items in all (NumPy's arrays do compile)")
            self._seen[id(value)] = value, (kind := Object(Buffer, constant=True)), value
            if items := [each for each in value if each is not Buffer]:  # Which marks a gap.
                kind.widen("item", common(map(self.kind_of, items)))
        elif (form := self._form_of(value)) is None:
            self._seen[id(value)] = value, choice(value), None
        elif isinstance(parts := form[1], tuple):
            self._seen[id(value)] = value, Tuple(tuple(map(self.kind_of, parts)), form[0]), parts
        else:
            self._seen[id(value)] = value, (kind := Object(form[0], constant=True)), parts
            for name, part in parts.items():
                kind.widen(name, self.kind_of(part))

    def emit(self, m: Machine, value: Any, kind: Kind) -> Any:
        """A constant as LLVM's, of a kind that holds its own."""
        held = m.type(kind)
        if value is Buffer:
            return held(None)
        match kind:
            case Number(cls):
                return held(float(value) if cls in FLOATS else int(value))
            case Choice():
                return WORD(label(value))
            case Union():
                own = tag(self.kind_of(value))
                parts = [self.emit(m, value, k) if tag(k) == own else None for k in members(kind)]
                return held([TAG(own), *parts])
            case Tuple(items):
                given = zip(self._seen[id(value)][2], items, strict=True)
                return held([self.emit(m, *pair) for pair in given])
        if id(value) not in self._written:
            self._write(m, value, kind)
        return self._written[id(value)]

    def _write(self, m: Machine, value: Any, kind: Kind) -> None:
        if isinstance(kind, Array | Record):
            self._written[id(value)] = self._array(m, value, kind)
            return
        assert isinstance(kind, Object)
        parts = self._seen[id(value)][2]
        if kind.cls is Buffer:
            item = kind.fields.get("item", Tuple(()))
            held = ir.ArrayType(m.type(item), len(parts))
        else:
            names, held = m.struct(kind)
        # It is named before it is filled, since it may hold itself.
        made = _global(m, held)
        self._written[id(value)] = made.bitcast(POINTER)
        if kind.cls is Buffer:
            made.initializer = held([self.emit(m, each, item) for each in parts])
        else:
            fields = [self.emit(m, parts.get(n, Buffer), k) for n, k in kind.fields.items()]
            made.initializer = held(fields + [n[:-1] in parts for n in names[len(fields) :]])

    def _array(self, m: Machine, value: Any, kind: Kind) -> Any:
        if value.nbytes > LARGEST_COPIED and isinstance(kind, Array):
            data, strides = WORD(value.ctypes.data).inttoptr(POINTER), value.strides
        else:
            content = cgutils.make_bytearray(value.tobytes())
            made = _global(m, content.type)
            made.initializer, made.align = content, 64
            data, strides = made.bitcast(POINTER), np.array(value, order="C").strides
        if isinstance(kind, Record):
            return data
        return m.type(kind)([data, *value.shape, *strides])


def _global(m: Machine, held: Any) -> Any:
    made = cgutils.add_global_variable(m.builder.module, held, "constant")
    made.linkage, made.global_constant = "private", True
    return made
