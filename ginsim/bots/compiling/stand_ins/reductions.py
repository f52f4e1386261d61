"""NumPy's sums, means, extremes and counts."""

import math
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.arrays import (
    array,
    as_array,
    dtype_of,
    is_contiguous,
    item_of,
    loop,
    new,
    operand,
    reshaped,
    shape_of,
    strides_of,
)
from ginsim.bots.compiling.stand_ins.primitives import (
    Fixed,
    is_known,
    refuse,
    stands_for,
)

_MOST_IN_A_BUFFER = 8192
"""NumPy adds up a longer array in parts, if it has to convert it."""


def flat(source: Any) -> Any:
    """The items in a row. Only for a contiguous array is it a view."""
    if len(shape_of(source)) == 1:
        return source
    whole = source if is_contiguous(source) else array(source)
    return reshaped(whole, (math.prod(shape_of(source)),))


def _reduced(ufunc: Any, source: Any, first: Any, skip: int) -> Any:
    """NumPy's own loop knows a reduction by its steps of 0, and then adds in pairs."""
    assert strides_of(source)[0] > 0
    total, rest = operand(first, dtype_of(source)), source[skip:]
    if len(rest):
        loop(ufunc, (total, rest, total), shape_of(rest), (0, strides_of(rest)[0], 0))
    return item_of(total, 0)


def _along(reduce: Any, source: Any, axis: Fixed) -> Any:
    """Reduces all of an array, or each row or column of a matrix."""
    if axis is None:
        return reduce(flat(source))
    if not is_known(axis) or len(shape_of(source)) > 2:
        refuse("an axis that varies, or one of more than two")
    if len(shape_of(source)) == 1:
        assert axis in (0, -1)
        return reduce(source)
    assert -2 <= axis <= 1
    if axis == 1 or axis == -1:
        return array([reduce(row) for row in source])
    return array([reduce(source[:, at]) for at in range(shape_of(source)[1])])


def for_adding(source: Any) -> Any:
    """An array in the dtype in which NumPy adds up its items."""
    kind = dtype_of(source).kind
    return as_array(source, None if kind == "f" else np.uint64 if kind == "u" else np.int64)


def _added(source: Any) -> Any:
    return _reduced(np.add, source, 0, 0)


@stands_for(np.sum)
def sum_of(a: Any, axis: Fixed = None) -> Any:
    """np.sum"""
    source = for_adding(as_array(a))
    if len(shape_of(source)) == 1 or dtype_of(source).kind != "f":
        return _along(_added, source, axis)
    if not is_contiguous(source):
        refuse("the sum of a slice of a matrix's columns")
    if axis is None or not is_known(axis) or len(shape_of(source)) > 2 or axis == 1 or axis == -1:
        return _along(_added, source, axis)
    # Columns are added row after row, and not in pairs.
    assert shape_of(source)[1] > 1
    assert axis in (0, -2)
    total = new(shape_of(source)[1:], dtype_of(source))
    for row in source:
        total = total + row
    return total


@stands_for(np.mean)
def mean(a: Any, axis: Fixed = None) -> Any:
    """np.mean"""
    source = as_array(a)
    if dtype_of(source) == np.float32:
        refuse("the mean of an array of np.float32")
    assert 0 < source.size <= _MOST_IN_A_BUFFER
    total = sum_of(as_array(source, np.float64), axis)
    return total / (source.size if axis is None else shape_of(source)[axis])


@stands_for(np.var)
def var(a: Any) -> Any:
    """np.var"""
    gaps = flat(as_array(a)) - mean(a)
    return sum_of(gaps * gaps) / len(gaps)


@stands_for(np.std)
def std(a: Any) -> Any:
    """np.std"""
    return np.sqrt(var(a))


@stands_for(np.prod)
def prod(a: Any, axis: Fixed = None) -> Any:
    """np.prod"""
    return _along(lambda row: _reduced(np.multiply, row, 1, 0), for_adding(as_array(a)), axis)


@stands_for(np.max, np.amax)
def max_of(a: Any, axis: Fixed = None) -> Any:
    """np.max"""
    return _along(lambda row: _reduced(np.maximum, row, row[0], 1), as_array(a), axis)


@stands_for(np.min, np.amin)
def min_of(a: Any, axis: Fixed = None) -> Any:
    """np.min"""
    return _along(lambda row: _reduced(np.minimum, row, row[0], 1), as_array(a), axis)


def _first_best(row: Any, highest: bool) -> Any:
    best, record = 0, row[0]
    for at in range(len(row)):
        item = item_of(row, at)
        assert item == item
        if item > record if highest else item < record:
            best, record = at, item
    return np.int64(best)


@stands_for(np.argmax)
def argmax(a: Any, axis: Fixed = None) -> Any:
    """np.argmax"""
    return _along(lambda row: _first_best(row, True), as_array(a), axis)


@stands_for(np.argmin)
def argmin(a: Any, axis: Fixed = None) -> Any:
    """np.argmin"""
    return _along(lambda row: _first_best(row, False), as_array(a), axis)


@stands_for(np.any)
def any_of(a: Any, axis: Fixed = None) -> Any:
    """np.any"""
    return _along(lambda row: np.bool_(any(row)), as_array(a), axis)


@stands_for(np.all)
def all_of(a: Any, axis: Fixed = None) -> Any:
    """np.all"""
    return _along(lambda row: np.bool_(all(row)), as_array(a), axis)


_A_COUNT = type(np.count_nonzero([0]))


@stands_for(np.count_nonzero)
def _count_nonzero(a: Any, axis: Fixed = None) -> Any:
    count = sum_of(as_array(a) != 0, axis)
    return _A_COUNT(count) if axis is None else count
