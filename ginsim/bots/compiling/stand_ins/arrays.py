"""NumPy's arrays: their dtypes and shapes, and how they are made from other values."""

from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.lists import List
from ginsim.bots.compiling.stand_ins.numbers import index
from ginsim.bots.compiling.stand_ins.primitives import (
    One,
    Whole,
    is_fixed,
    of_kinds,
    primitive,
    refuse,
    stands_for,
)
from ginsim.bots.compiling.stand_ins.ranges import Range
from ginsim.bots.compiling.stand_ins.sequences import LongTuple, joined
from ginsim.jit.exact import arrays, kinds, numpy_code
from ginsim.jit.exact.kinds import Array, Kind, Number, Object, Tuple

item_of, put = primitive(arrays.get_item), primitive(arrays.set_item)
shape_of, strides_of = primitive(arrays.shape), primitive(arrays.strides)
new, reshaped = primitive(arrays.zeros), primitive(arrays.reshaped)
rows, strided, loop = primitive(arrays.rows), primitive(arrays.strided), primitive(numpy_code.loop)


@of_kinds
def dtype_of(array: Any) -> Any:
    """array.dtype"""
    return array.dtype


@of_kinds
def is_contiguous(array: Any) -> Any:
    """Whether its items surely lie in a row."""
    return array.contiguous


def _leaves(kind: Kind, depth: int = 0) -> set[np.dtype[Any]]:
    """The dtypes of the numbers within nested sequences."""
    match kind:
        case Number(cls):
            return {np.dtype(cls)}
        case Array(dtype):
            return {dtype}
        case Tuple(cls=cls) if cls is Range:
            return {np.dtype(int)}
        case Tuple(items) if is_fixed(kind) and depth < 4:
            return set().union(*(_leaves(each, depth + 1) for each in items))
        case Object(cls=cls) if cls in (List, LongTuple) and depth < 4:
            buffer: Any = kind.fields["items"]
            return _leaves(buffer.fields.get("item", kinds.NEVER), depth + 1)
        case kinds.Union(members):
            return set().union(*(_leaves(each, depth) for each in members if each != kinds.NONE))
    return kinds.refuse("an array of anything but numbers")


@of_kinds
def _widest(kind: Kind) -> Any:
    return np.result_type(*_leaves(kind) or [float])


@of_kinds
def _is_nested(kind: Any) -> bool:
    items = kind.items if isinstance(kind, Tuple) else kind.fields["items"].fields.values()
    return not all(
        isinstance(each, Number | kinds.Choice) for item in items for each in kinds.members(item)
    )


@of_kinds
def dtypes_for(ufunc: Any, operands: Any) -> Any:
    """The dtypes of NumPy's loop for these operands, with that of its result last."""
    function = ufunc.values[0]
    if function not in numpy_code.UFUNCS or (function.nin, function.nout) != (
        len(operands.items),
        1,
    ):
        kinds.refuse(f"this call to {function.__name__}()")
    if "raise" in np.geterr().values():
        kinds.refuse("arithmetic on arrays, since np.seterr() has made it raise errors")
    weak = {kinds.INT: int, kinds.FLOAT: float}
    given = [weak.get(each) or _widest(each) for each in operands.items]
    try:
        return function.resolve_dtypes((*given, None))
    except TypeError:
        raise kinds.TripError from None


def as_shape(shape: One) -> Any:
    """A shape as a tuple of ints."""
    if not is_fixed(shape):
        assert not isinstance(shape, bool)
        return (
            (index(shape),) if isinstance(shape, Whole) else refuse("a shape that varies in length")
        )
    return joined(*as_shape(shape[0]), *as_shape(shape[1:])) if len(shape) else ()


def check_order(source: Any) -> None:
    """What NumPy makes of a transposed array is transposed too, and its sums then differ."""
    if not is_contiguous(source) and len(shape_of(source)) == 2:
        strides = strides_of(source)
        assert 1 in shape_of(source) or not strides[0] or strides[0] >= strides[1]


def _measured(value: One) -> Any:
    if isinstance(value, np.ndarray):
        check_order(value)
        return shape_of(value)
    if isinstance(value, list | tuple | range):
        return joined(len(value), *_measured(value[0])) if _is_nested(value) else (len(value),)
    return ()


def _has_dtype(value: One, dtype: Any) -> bool:
    if isinstance(value, np.ndarray):
        return bool(dtype_of(value) == dtype)
    if isinstance(value, list | tuple | range):
        return any(_has_dtype(item, dtype) for item in value)
    return bool(np.dtype(type(value)) == dtype)


@stands_for(np.array)
def array(object: One, dtype: One = None) -> Any:
    """np.array"""
    if not isinstance(object, list | tuple | range | np.ndarray):
        refuse("np.array() of anything but a list, a tuple, a range or an array")
    wanted = _widest(object) if dtype is None else np.dtype(dtype)
    if dtype is None and not isinstance(object, np.ndarray):
        # NumPy goes by the items that are there, and takes floats if there are none.
        assert _has_dtype(object, wanted) or (not len(object) and wanted == np.float64)
    made = new(_measured(object), wanted)
    copy_exactly(made, object)
    return made


def copy_exactly(target: Any, source: One) -> None:
    assert isinstance(source, list | tuple | range | np.ndarray)
    assert len(source) == len(target)
    at = 0
    for item in source:
        if len(shape_of(target)) > 1:
            copy_exactly(item_of(target, at), item)
        else:
            store(target, at, item)
        at += 1  # noqa: SIM113


def store(target: Any, at: int, item: One) -> None:
    assert isinstance(item, int | float | np.generic)
    put(target, at, item)


@stands_for(np.asarray)
def as_array(a: One, dtype: One = None) -> Any:
    """np.asarray"""
    if isinstance(a, np.ndarray) and (dtype is None or dtype_of(a) == np.dtype(dtype)):
        return a
    return array(a, dtype)


def operand(value: One, dtype: Any) -> Any:
    """An array of this dtype, with a single number as its one item."""
    if isinstance(value, list | tuple | range | np.ndarray):
        check_order(whole := as_array(value))
        return as_array(whole, dtype)
    made = new((1,), dtype)
    store(made, 0, value)
    return made


def common_shape(first: Any, second: Any) -> Any:
    """The shape that two are broadcast to."""
    if not len(first) or not len(second):
        return first if len(first) else second
    last = first[-1] if second[-1] == 1 else second[-1]
    return joined(*common_shape(first[:-1], second[:-1]), last)


def _steps(shape: Any, strides: Any, wanted: Any) -> Any:
    if not len(wanted):
        assert not len(shape)
        return ()
    if not len(shape):
        return joined(*_steps(shape, strides, wanted[:-1]), 0)
    assert shape[-1] == 1 or shape[-1] == wanted[-1]
    last = strides[-1] if shape[-1] == wanted[-1] else 0
    return joined(*_steps(shape[:-1], strides[:-1], wanted[:-1]), last)


def broadcast(source: Any, shape: Any) -> Any:
    """A view of an array under a shape that it can be stretched to."""
    return strided(source, 0, shape, _steps(shape_of(source), strides_of(source), shape))
