"""Reads and writes the items, slices and picked rows of NumPy's arrays."""

from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.arrays import (
    array,
    as_array,
    broadcast,
    check_order,
    copy_exactly,
    dtype_of,
    item_of,
    new,
    rows,
    shape_of,
    store,
    strided,
    strides_of,
)
from ginsim.bots.compiling.stand_ins.lists import List
from ginsim.bots.compiling.stand_ins.primitives import (
    One,
    Whole,
    is_fixed,
    is_tuple,
    of_kinds,
    refuse,
)
from ginsim.bots.compiling.stand_ins.ranges import Range
from ginsim.bots.compiling.stand_ins.sequences import joined, place, places
from ginsim.jit.exact.kinds import Array, Kind


def _sliced(source: Any, key: Any) -> Any:
    span = places(key, len(source))
    if key.step is None:
        return rows(source, span.start, len(span))
    strides = strides_of(source)
    shape = joined(len(span), *shape_of(source)[1:])
    return strided(
        source, span.start * strides[0], shape, joined(span.step * strides[0], *strides[1:])
    )


def _checked(source: Any, key: One) -> int:
    if isinstance(key, bool | np.bool_):
        refuse("a bool as the index of an array")
    return place(key, len(source))


def swapped(source: Any) -> Any:
    """A matrix, transposed."""
    shape, strides = shape_of(source), strides_of(source)
    return strided(source, 0, (shape[1], shape[0]), (strides[1], strides[0]))


def _picked(source: Any, key: One) -> Any:
    """The numbers of the rows that a mask or a list of indices picks."""
    if isinstance(key, list) and not len(key):
        return []
    given = as_array(key)
    if len(shape_of(given)) > 1:
        refuse("an index that is an array of several dimensions")
    assert dtype_of(given).kind != "f"
    if dtype_of(given) == np.bool_:
        assert len(given) == len(source)
        return [at for at in range(len(given)) if item_of(given, at)]
    return [place(at, len(source)) for at in given]


def get(source: Any, key: One) -> Any:
    """source[key]"""
    if isinstance(key, slice):
        return _sliced(source, key)
    if isinstance(key, list | range | np.ndarray):
        check_order(source)
        picked = _picked(source, key)
        made = new(joined(len(picked), *shape_of(source)[1:]), dtype_of(source))
        for at in range(len(picked)):
            assign(made, at, item_of(source, picked[at]))
        return made
    if not is_tuple(key):
        return (
            item_of(source, _checked(source, key)) if key is not None else refuse("np.newaxis here")
        )
    if not is_fixed(key) or not len(key):
        refuse("an index that is a tuple of varying length")
    return get(source, key[0]) if len(key) == 1 else _get_deeper(source, key[0], key[1], key[2:])


def _get_deeper(source: Any, first: One, second: One, rest: Any) -> Any:
    shape = shape_of(source)
    if len(shape) == 1 and not len(rest):
        if isinstance(first, slice) and second is None:
            return swapped(_with_axis(_sliced(source, first)))
        assert first is None
        return _with_axis(get(source, second))
    if _is_list(first) and _is_list(second) and not len(rest):
        pairs = zip(_picked(source, first), _picked(item_of(source, 0), second), strict=True)
        return array([get(source, pair) for pair in pairs], dtype_of(source))
    if isinstance(first, Whole) and second is not None and not len(rest):
        return get(get(source, first), second)
    if not (
        isinstance(first, int | np.integer | slice) and isinstance(second, int | np.integer | slice)
    ):
        refuse("this subscript of an array")
    if not isinstance(first, slice):
        return get(get(source, first), joined(second, *rest))
    if len(shape) != 2 or len(rest):
        refuse("this subscript of an array of more than two dimensions")
    found = get(swapped(_sliced(source, first)), second)
    return swapped(found) if isinstance(second, slice) else found


@of_kinds
def _is_list(kind: Kind) -> bool:
    return isinstance(kind, Array) or getattr(kind, "cls", None) in (List, Range)


def _with_axis(source: Any) -> Any:
    return strided(source, 0, (1, len(source)), (0, strides_of(source)[0]))


def fill(target: Any, value: One) -> None:
    """target[...] = value. An array is copied first, since the two may overlap."""
    if isinstance(value, list | tuple | range | np.ndarray):
        copy_exactly(target, broadcast(array(value, dtype_of(target)), shape_of(target)))
    else:
        for at in range(len(target)):
            assign(target, at, value)


def assign(target: Any, key: One, value: One) -> None:
    """target[key] = value"""
    if isinstance(key, list | range | np.ndarray):
        picked = _picked(target, key)
        given = new(joined(len(picked), *shape_of(target)[1:]), dtype_of(target))
        fill(given, value)
        for at in range(len(picked)):
            assign(target, picked[at], item_of(given, at))
    elif is_fixed(key) and len(key) == 1:
        assign(target, key[0], value)
    elif is_fixed(key) and len(key) == 2 and _is_list(key[0]) and _is_list(key[1]):
        given = get(target, key)
        fill(given, value)
        pairs = zip(_picked(target, key[0]), _picked(item_of(target, 0), key[1]), strict=True)
        for at, pair in enumerate(pairs):
            assign(target, pair, item_of(given, at))
    elif is_fixed(key) and len(key) and not isinstance(key[0], slice):
        if not isinstance(key[0], Whole):
            refuse("this subscript of an array")
        assign(item_of(target, _checked(target, key[0])), key[1:], value)
    elif isinstance(key, int | np.integer) and len(shape_of(target)) == 1:
        store(target, _checked(target, key), value)
    else:
        fill(get(target, key), value)
