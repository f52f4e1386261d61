"""NumPy's ufuncs, with its rules for dtypes and for broadcasting."""

from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.arrays import (
    array,
    as_array,
    broadcast,
    common_shape,
    dtypes_for,
    item_of,
    loop,
    new,
    operand,
    reshaped,
    shape_of,
    strided,
    strides_of,
)
from ginsim.bots.compiling.stand_ins.primitives import (
    One,
    refuse,
)
from ginsim.bots.compiling.stand_ins.sequences import joined


def _each(function: Any, items: Any) -> Any:
    return joined(function(items[0]), *_each(function, items[1:])) if len(items) else ()


def run(ufunc: Any, views: Any) -> None:
    """Runs a ufunc over arrays of one shape, of which the last gets the results."""
    if len(shape_of(views[0])) > 1:
        for at in range(len(views[0])):
            run(ufunc, _rows_at(views, at))
    elif len(views[0]):
        loop(ufunc, views, shape_of(views[0]), _each(_step, views))


def _step(view: Any) -> Any:
    assert strides_of(view)[0] >= 0  # NumPy may turn such an array round, and round differently.
    return strides_of(view)[0]


def _rows_at(views: Any, at: int) -> Any:
    return joined(item_of(views[0], at), *_rows_at(views[1:], at)) if len(views) else ()


def call_ufunc(ufunc: Any, *given: Any) -> Any:
    """Any ufunc of one or two operands."""
    if len(given) == 1:
        return _ufunc_of_one(ufunc, given[0])
    if len(given) != 2:
        refuse("this call to a ufunc")
    return (
        matmul(given[0], given[1])
        if ufunc is np.matmul
        else _ufunc_of_two(ufunc, given[0], given[1])
    )


def _settled(value: One) -> Any:
    return array(value) if isinstance(value, list | tuple | range) else value


def _ufunc_of_one(ufunc: Any, given: One) -> Any:
    value = _settled(given)
    dtypes = dtypes_for(ufunc, (value,))
    source = operand(value, dtypes[0])
    made = new(shape_of(source), dtypes[1])
    run(ufunc, (source, made))
    return made if isinstance(value, np.ndarray) else item_of(made, 0)


def _ufunc_of_two(ufunc: Any, first: One, second: One) -> Any:
    a, b = _settled(first), _settled(second)
    dtypes = dtypes_for(ufunc, (a, b))
    left, right = operand(a, dtypes[0]), operand(b, dtypes[1])
    if ufunc is np.power and dtypes[2].kind != "f":
        assert all(exponent >= 0 for exponent in right)  # NumPy's loop would raise an error.
    shape = common_shape(shape_of(left), shape_of(right))
    made = new(shape, dtypes[2])
    run(ufunc, (_spread(left, a, shape), _spread(right, b, shape), made))
    return made if isinstance(a, np.ndarray) or isinstance(b, np.ndarray) else item_of(made, 0)


def _spread(source: Any, given: One, shape: Any) -> Any:
    """NumPy's loops know a single number by its step of 0."""
    return broadcast(
        source if isinstance(given, np.ndarray) else strided(source, 0, (1,), (0,)), shape
    )


def matmul(first: Any, second: Any) -> Any:
    """a @ b, for vectors and matrices."""
    a, b = as_array(first), as_array(second)
    dtypes = dtypes_for(np.matmul, (a, b))
    left, right = as_array(a, dtypes[0]), as_array(b, dtypes[1])
    if len(shape_of(left)) > 2 or len(shape_of(right)) > 2:
        refuse("a product of arrays of more than two dimensions")
    tall, wide = len(shape_of(left)) == 2, len(shape_of(right)) == 2
    size = len(left) if tall else 1, len(right), shape_of(right)[1] if wide else 1
    assert shape_of(left)[-1] == size[1]
    made = new((size[0], size[2]), dtypes[2])
    steps = joined(
        *(0, 0, 0, strides_of(left)[0] if tall else 0, strides_of(left)[-1]),
        *(strides_of(right)[0], strides_of(right)[1] if wide else 0),
        *(strides_of(made)[0] if tall else 0, strides_of(made)[1] if wide else 0),
    )
    loop(np.matmul, (left, right, made), joined(1, *size), steps)
    if tall and wide:
        return made
    flat = reshaped(made, (size[0] * size[2],))
    return flat if tall or wide else item_of(flat, 0)
