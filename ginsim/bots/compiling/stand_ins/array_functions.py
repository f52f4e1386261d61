"""NumPy's common functions, other than its ufuncs and reductions."""

import math
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.arrays import (
    array,
    as_array,
    as_shape,
    broadcast,
    common_shape,
    dtype_of,
    is_contiguous,
    item_of,
    new,
    operand,
    put,
    shape_of,
)
from ginsim.bots.compiling.stand_ins.numbers import index
from ginsim.bots.compiling.stand_ins.primitives import (
    One,
    of_kinds,
    primitive,
    refuse,
    stands_for,
)
from ginsim.bots.compiling.stand_ins.reductions import flat, for_adding, mean, sum_of
from ginsim.bots.compiling.stand_ins.subscripts import fill
from ginsim.bots.compiling.stand_ins.ufuncs import matmul
from ginsim.jit.exact import kinds, numpy_code

_quick_argsort = primitive(numpy_code.argsort)


@of_kinds
def _result_type(given: Any) -> Any:
    weak = {kinds.INT: 0, kinds.FLOAT: 0.0}
    return np.result_type(*(weak.get(k, getattr(k, "dtype", None) or k.cls) for k in given.items))


@stands_for(np.zeros, np.empty)
def _zeros(shape: Any, dtype: One = float) -> Any:
    return new(as_shape(shape), np.dtype(dtype))


@stands_for(np.full)
def _full(shape: Any, fill_value: One, dtype: One = None) -> Any:
    made = _zeros(shape, type(fill_value) if dtype is None else dtype)
    fill(made, fill_value)
    return made


@stands_for(np.ones)
def _ones(shape: Any, dtype: Any = None) -> Any:
    return _full(shape, 1.0, dtype)


@stands_for(np.full_like)
def _full_like(a: Any, fill_value: Any, dtype: One = None) -> Any:
    return _full(
        shape_of(model := as_array(a)), fill_value, dtype_of(model) if dtype is None else dtype
    )


@stands_for(np.zeros_like)
def _zeros_like(a: Any, dtype: Any = None) -> Any:
    return _full_like(a, 0, dtype)


@stands_for(np.ones_like)
def _ones_like(a: Any, dtype: Any = None) -> Any:
    return _full_like(a, 1, dtype)


@stands_for(np.arange)
def _arange(*ends: Any, dtype: One = int) -> Any:
    for end in ends:
        _check_whole(end)
    return array(range(*ends), dtype)


def _check_whole(end: One) -> None:
    if not isinstance(end, int | np.int64):
        refuse("np.arange() of anything but ints")


@stands_for(np.fromiter)
def _fromiter(iter: Any, dtype: Any) -> Any:
    return array(list(iter), dtype)


@stands_for(np.flatnonzero)
def _flatnonzero(a: Any) -> Any:
    items = flat(as_array(a))
    return array([at for at in range(len(items)) if item_of(items, at)], np.intp)


@stands_for(np.nonzero)
def nonzero(a: Any) -> Any:
    """np.nonzero"""
    return (_flatnonzero(_vector(a)),)


def _vector(a: Any) -> Any:
    source = as_array(a)
    return source if len(shape_of(source)) == 1 else refuse("this function on a matrix")


@stands_for(np.where)
def _where(condition: One, x: One = None, y: One = None, /) -> Any:
    if x is None and y is None:
        return nonzero(condition)
    if isinstance(x, list | tuple) or isinstance(y, list | tuple):
        refuse("np.where() of lists")
    if not isinstance(condition, list | tuple | np.ndarray):
        refuse("np.where() of a single condition")
    dtype, tests = _result_type((x, y)), as_array(condition)
    yes, no = operand(x, dtype), operand(y, dtype)
    shape = common_shape(shape_of(tests), common_shape(shape_of(yes), shape_of(no)))
    made = new(shape, dtype)
    _choose(made, broadcast(tests, shape), broadcast(yes, shape), broadcast(no, shape))
    return made


def _choose(made: Any, tests: Any, yes: Any, no: Any) -> None:
    for at in range(len(made)):
        if len(shape_of(made)) > 1:
            _choose(item_of(made, at), item_of(tests, at), item_of(yes, at), item_of(no, at))
        else:
            put(made, at, item_of(yes, at) if item_of(tests, at) else item_of(no, at))


@stands_for(np.clip)
def clip(a: Any, a_min: One, a_max: One) -> Any:
    """Only the sign of a 0 at a bound could differ from NumPy's, which has no rule for it."""
    if a_min is None and a_max is None:
        refuse("np.clip() without bounds")
    raised = a if a_min is None else np.maximum(a, a_min)
    return raised if a_max is None else np.minimum(raised, a_max)


@stands_for(np.cumsum)
def cumsum(a: Any) -> Any:
    """np.cumsum"""
    made = array(for_adding(flat(as_array(a))))
    for at in range(1, len(made)):
        put(made, at, item_of(made, at - 1) + item_of(made, at))
    return made


@stands_for(np.dot)
def dot(a: Any, b: Any) -> Any:
    """np.dot"""
    left, right = as_array(a), as_array(b)
    if not (is_contiguous(left) and is_contiguous(right)):
        refuse("np.dot() of a slice that has steps or columns (@ does compile)")
    return matmul(left, right)


@stands_for(np.sort)
def _sort(a: Any) -> Any:
    source = _vector(a)
    assert all(item or math.copysign(1, item) > 0 for item in source)  # -0.0 may go anywhere.
    return array(sorted(source), dtype_of(source))


@stands_for(np.unique)
def _unique(ar: Any) -> Any:
    items = _sort(flat(as_array(ar)))
    return items[[at for at in range(len(items)) if not at or items[at] != items[at - 1]]]


@stands_for(np.round, np.around)
def round_off(a: One, decimals: Any = 0) -> Any:
    """np.round"""
    if not isinstance(a, float | np.ndarray) or (
        isinstance(a, np.ndarray) and dtype_of(a) != np.float64
    ):
        refuse("np.round() of anything but np.float64")
    assert 0 <= decimals <= 15
    scale = float(10 ** index(decimals))
    return np.rint(a * scale) / scale


@stands_for(np.argsort)
def argsort(a: Any, *, kind: One = None) -> Any:
    """np.argsort"""
    source = _vector(a)
    if kind == "stable":
        return array(sorted(range(len(source)), key=lambda at: source[at]), np.intp)
    assert kind is None
    order = array(range(len(source)), np.intp)
    _quick_argsort(array(source), order)
    return order


@stands_for(np.quantile)
def _quantile(a: Any, q: One) -> Any:
    items = _sort(flat(as_array(a)))
    if not isinstance(q, float) or dtype_of(items) not in (np.int64, np.float64):
        refuse("this kind of quantile")
    assert 0 <= q <= 1
    place = (len(items) - 1) * q
    low, high, share = items[int(place)], items[min(int(place) + 1, len(items) - 1)], place % 1
    gap = high - low
    assert math.isfinite(gap)
    return low + gap * share if share < 0.5 else high - gap * (1 - share)


@stands_for(np.percentile)
def _percentile(a: Any, q: Any) -> Any:
    return _quantile(a, q / 100)


@stands_for(np.median)
def _median(a: Any) -> Any:
    items = _sort(flat(as_array(a)))
    return mean(items[(len(items) - 1) // 2 : len(items) // 2 + 1])


@stands_for(np.concatenate)
def _concatenate(arrays: Any, /) -> Any:
    parts = [as_array(part) for part in arrays]
    assert all(len(part) for part in parts)  # An empty one would have a say in the dtype.
    return array([item for part in parts for item in part])


@stands_for(np.stack)
def _stack(arrays: Any) -> Any:
    return array(arrays)


@stands_for(np.diff)
def _diff(a: Any) -> Any:
    source = _vector(a)
    return source[1:] != source[:-1] if dtype_of(source) == np.bool_ else source[1:] - source[:-1]


@stands_for(np.outer)
def _outer(a: Any, b: Any) -> Any:
    return flat(as_array(a))[:, None] * flat(as_array(b))


@stands_for(np.isin)
def _isin(element: Any, test_elements: Any) -> Any:
    among = _vector(test_elements)
    return array([item in among for item in _vector(element)], bool)


@stands_for(np.average)
def _average(a: Any, *, weights: One = None) -> Any:
    if weights is None:
        return mean(a)
    if np.float32 in (dtype_of(_vector(a)), dtype_of(_vector(weights))):
        refuse("the average of an array of np.float32")
    items, shares = _vector(a).astype(float), _vector(weights).astype(float)
    assert len(items) == len(shares)
    return sum_of(items * shares) / sum_of(shares)


@stands_for(np.linalg.norm)
def _norm(x: Any) -> Any:
    items = flat(array(x))
    return np.sqrt(
        dot(items, items) if dtype_of(items).kind == "f" else dot(items * 1.0, items * 1.0)
    )


def _count_of(item: One) -> int:
    return int(item) if isinstance(item, np.bool_) else index(item)


@stands_for(np.bincount)
def _bincount(x: Any, /, *, minlength: Any = 0) -> Any:
    made = new((max(index(minlength), _count_of(max(x, default=-1)) + 1),), np.dtype(np.intp))
    for item in x:
        assert item >= 0
        made[_count_of(item)] += 1
    return made
