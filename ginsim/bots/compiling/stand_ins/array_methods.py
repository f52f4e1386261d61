"""The attributes, methods and operators of NumPy's arrays and records."""

import math
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.array_functions import (
    argsort,
    clip,
    cumsum,
    dot,
    nonzero,
    round_off,
)
from ginsim.bots.compiling.stand_ins.arrays import (
    array,
    as_shape,
    dtype_of,
    is_contiguous,
    item_of,
    reshaped,
    shape_of,
    strides_of,
)
from ginsim.bots.compiling.stand_ins.primitives import (
    One,
    methods_of,
    primitive,
    refuse,
    wrapped_add,
)
from ginsim.bots.compiling.stand_ins.reductions import (
    all_of,
    any_of,
    argmax,
    argmin,
    flat,
    max_of,
    mean,
    min_of,
    prod,
    std,
    sum_of,
    var,
)
from ginsim.bots.compiling.stand_ins.sequences import joined
from ginsim.bots.compiling.stand_ins.subscripts import assign, fill, get, swapped
from ginsim.bots.compiling.stand_ins.ufuncs import call_ufunc
from ginsim.jit.exact import arrays


def _to_list(source: Any) -> Any:
    return [_to_list(row) if len(shape_of(source)) > 1 else row.item() for row in source]


def _reshape(source: Any, *given: Any) -> Any:
    shape = as_shape(given[0] if len(given) == 1 else given)
    if len(shape) <= 2 and -1 in shape:
        rest = source.size // -math.prod(shape)
        shape = joined(
            rest if shape[0] < 0 else shape[0],
            *((rest if shape[1] < 0 else shape[1],) if len(shape) > 1 else ()),
        )
    assert min(shape) >= 0
    assert math.prod(shape) == source.size
    return reshaped(source, shape)


def _updated(target: Any, result: Any) -> Any:
    assert dtype_of(result) == dtype_of(target) or dtype_of(target).kind == "f"
    assert shape_of(result) == shape_of(target)
    fill(target, result)
    return target


def _operator(ufunc: Any) -> Any:
    """The methods for `a + b`, `b + a` and `a += b`."""
    return (
        lambda self, other: call_ufunc(ufunc, self, other),
        lambda self, other: call_ufunc(ufunc, other, self),
        lambda self, other: _updated(self, call_ufunc(ufunc, self, other)),
    )


@methods_of(np.ndarray)
class _ArrayMethods:
    shape, dtype = property(shape_of), property(dtype_of)
    round = round_off
    ndim = property(lambda self: len(shape_of(self)))
    size = property(lambda self: math.prod(shape_of(self)))
    __getitem__, __setitem__ = get, assign
    sum, mean, prod, max, min, argmax, argmin = sum_of, mean, prod, max_of, min_of, argmax, argmin
    any, all, cumsum, dot, clip, nonzero = any_of, all_of, cumsum, dot, clip, nonzero
    std, var, argsort, tolist, reshape = std, var, argsort, _to_list, _reshape

    __add__, __radd__, __iadd__ = _operator(np.add)
    __sub__, __rsub__, __isub__ = _operator(np.subtract)
    __mul__, __rmul__, __imul__ = _operator(np.multiply)
    __truediv__, __rtruediv__, __itruediv__ = _operator(np.divide)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operator(np.floor_divide)
    __mod__, __rmod__, __imod__ = _operator(np.remainder)
    __and__, __rand__, __iand__ = _operator(np.bitwise_and)
    __or__, __ror__, __ior__ = _operator(np.bitwise_or)
    __xor__, __rxor__, __ixor__ = _operator(np.bitwise_xor)
    __lshift__, __rlshift__, __ilshift__ = _operator(np.left_shift)
    __rshift__, __rrshift__, __irshift__ = _operator(np.right_shift)
    __matmul__, __rmatmul__, _ = _operator(np.matmul)
    __rpow__ = _operator(np.power)[1]
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = (
        _operator(each)[0]
        for each in (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal)
    )

    def __pow__(self: Any, exponent: One) -> Any:
        """NumPy has shortcuts for three exponents."""
        if isinstance(exponent, int | float) and dtype_of(self).kind == "f":
            if exponent == 2:
                return self * self
            if exponent == 0.5:
                return np.sqrt(self)
            if exponent == -1:
                return np.reciprocal(self)
        assert dtype_of(self) != np.bool_
        return np.power(self, exponent)

    def __ipow__(self: Any, exponent: Any) -> Any:
        return _updated(self, self**exponent)

    @property
    def T(self: Any) -> Any:
        if len(shape_of(self)) > 2:
            refuse(".T of an array of more than two dimensions")
        return swapped(self) if len(shape_of(self)) == 2 else self

    def __neg__(self: Any) -> Any:
        return np.negative(self)

    def __invert__(self: Any) -> Any:
        return np.invert(self)

    def __abs__(self: Any) -> Any:
        return np.absolute(self)

    def __len__(self) -> Any:
        return shape_of(self)[0]

    def __bool__(self: Any) -> bool:
        assert self.size == 1
        return bool(any_of(self))

    def __contains__(self: Any, item: Any) -> Any:
        return any_of(self == item)

    def __step__(self: Any, cursor: int) -> Any:
        return (item_of(self, cursor), wrapped_add(cursor, 1)) if cursor < len(self) else None

    def copy(self: Any) -> Any:
        return array(self)

    def astype(self: Any, dtype: Any) -> Any:
        return array(self, dtype)

    def flatten(self: Any) -> Any:
        return array(flat(self))

    def ravel(self: Any) -> Any:
        if is_contiguous(self):
            return flat(self)
        assert strides_of(self)[-1] != dtype_of(self).itemsize  # Or NumPy might not copy it.
        return array(flat(self))

    def fill(self: Any, value: One) -> None:
        assert isinstance(value, int | float | np.generic)
        fill(self, value)


@methods_of(np.void)
class _RecordMethods:
    __getitem__, __setitem__ = primitive(arrays.get_field), primitive(arrays.set_field)
