"""Where values enter a bot's code, and where they leave it for the kit or other compiled code."""

from functools import cache
from typing import Any

import numpy as np
from numba import typeof, types
from numba.extending import intrinsic

from ginsim.jit.bits import Walk
from ginsim.jit.exact.kinds import (
    Number,
    NumPyArray,
    NumPyRecord,
    Typed,
    classes,
    from_numpy,
    number,
    parts,
    present,
    refuse,
    relabelled,
    require,
    shown,
    storage,
    widened,
)
from ginsim.jit.view_types import ViewType

_WIDE = (types.boolean, types.int64, types.float64)


def constant_type(value: Any) -> Any:
    """The type of a global, which compiled code holds as a copy that can't change."""
    if isinstance(value, tuple):
        return types.BaseTuple.from_types(list(map(constant_type, value)), type(value))
    kind = typeof(value)
    return from_numpy(kind, False) if isinstance(value, np.ndarray | np.generic) else kind


@cache
def constant(kind: Any) -> Any:
    """The intrinsic that gives a global its `constant_type`."""
    return intrinsic(lambda _, value: relabelled(value, kind))


allocated = intrinsic(lambda _, value: relabelled(value, from_numpy(value, True)))
"""A new array."""


@intrinsic  # type: ignore[untyped-decorator]
def received(typing_context: Any, value: Any) -> Typed:
    """What copy() or a user's @njit function returned, as Python would get it."""
    if isinstance(value, types.Array) and not isinstance(value.dtype, types.Record):
        return relabelled(value, from_numpy(value, True))
    if classes(value) and value not in _WIDE:
        wide = number(classes(value))
        return wide(value), lambda context, builder, _, args: widened(
            context, builder, args[0], value, wide
        )
    for part in parts(value):
        if not (part in _WIDE or isinstance(part, Number | types.NoneType)):
            refuse("a call that returns records, or a tuple or list of arrays or of narrow numbers")
    return relabelled(value, value)


def _unwrapped(value: Any, narrow: bool, writable: bool) -> Typed:
    kind = present(value)
    if kind == types.none:  # Often only so far: a later round finds what else it may be.
        refuse("passing None to this call")
    if isinstance(kind, Number):
        held = {storage(number({cls})) for cls in kind.classes}
        if len(held) > 1 or not (narrow or storage(kind) in _WIDE):
            refuse(f"passing {shown(kind)} to this call (int(x) and float(x) do compile)")
        return relabelled(kind, storage(kind))
    if isinstance(kind, NumPyArray | NumPyRecord):
        is_array = isinstance(kind, NumPyArray)
        if writable and not (kind.mutable if is_array else kind.writable):
            refuse("a call that could change a global")
        return relabelled(kind, kind.array if is_array else kind.record)
    return relabelled(kind, kind)


to_machine_code = intrinsic(lambda _, value: _unwrapped(value, True, False))
"""An argument of a function that is compiled for Python's callers too."""
to_python_code = intrinsic(lambda _, value: _unwrapped(value, False, False))
"""An argument of a call of the kit that plain Python interprets, where narrow ints would wrap."""
to_be_written = intrinsic(lambda _, value: _unwrapped(value, True, True))
"""An argument that the function may change."""


@intrinsic  # type: ignore[untyped-decorator]
def to_users_njit(typing_context: Any, value: Any) -> Typed:
    """Plain Python can't give a user's @njit function a view, its memory or an empty list."""
    kind = present(value)
    numbers = isinstance(kind, types.BaseTuple) and all(item in _WIDE for item in kind)
    if not (numbers or classes(kind) or isinstance(kind, NumPyArray | NumPyRecord)):
        refuse("passing anything but numbers and arrays to an @njit function")
    # Numba protects a global array itself, but not a record.
    return _unwrapped(value, True, isinstance(kind, NumPyRecord))


@intrinsic  # type: ignore[untyped-decorator]
def printable(typing_context: Any, value: Any) -> Typed:
    """An argument of print()."""
    if classes(value) and classes(value) != {np.float32}:
        return _unwrapped(value, True, False)
    alike = types.UnicodeType | types.NoneType | ViewType | Walk
    for part in parts(value):
        if not (part in _WIDE or isinstance(part, alike)):
            refuse(f"printing {shown(part)}")
    return relabelled(value, value)


@intrinsic  # type: ignore[untyped-decorator]
def detached(typing_context: Any, value: Any) -> Typed:
    """The result of a call that was given a new array of records, which ends with that call."""
    if any(isinstance(part, NumPyArray | NumPyRecord) for part in parts(value)):
        refuse("a record that outlives the call which was given its array")
    return relabelled(value, value)


@intrinsic  # type: ignore[untyped-decorator]
def assigned(typing_context: Any, value: Any, is_set: Any) -> Typed:
    """A variable that may not have been set."""
    _, same = relabelled(value, value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        require(context, builder, args[1])
        return same(context, builder, signature, args)

    return value(value, types.boolean), emit
