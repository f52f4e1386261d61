"""Python's and NumPy's functions on containers, in simple Python that is translated like a bot's.

Where the original would raise, any error will do, since plain Python then makes the decision.
"""

import math
from typing import Any

import numpy as np

from ginsim.jit.exact.borders import allocated
from ginsim.jit.exact.containers import dtype_for
from ginsim.jit.exact.containers import shape as as_shape
from ginsim.jit.exact.functions import lost_in_sum
from ginsim.jit.kernels import jitable

_LONGEST_SORT = 1_000


@jitable
def _allocate(shape: Any, dtype: Any) -> Any:
    return allocated(np.zeros(as_shape(shape), dtype))


def is_in(wanted: Any, items: Any) -> bool:
    """`wanted in items`. In a tuple, values are compared as containers compare them."""
    for item in items:  # noqa: SIM110
        if (item,) == (wanted,):
            return True
    return False


def chained(first: Any, second: Any, left: Any, middle: Any, right: Any) -> Any:
    """`left < middle <= right`, for any two comparisons."""
    return first(left, middle) and second(middle, right)


def _index(items: Any, wanted: Any) -> int:
    for place, item in enumerate(items):
        if (item,) == (wanted,):
            return place
    raise ValueError


def _count(items: Any, wanted: Any) -> int:
    found = 0
    for item in items:
        found += (item,) == (wanted,)
    return found


def _remove(items: Any, wanted: Any) -> None:
    items.pop(_index(items, wanted))


def _itself(item: Any) -> Any:
    return item


def _sort(items: Any, *, key: Any = _itself, reverse: bool = False) -> None:
    """Insertion keeps equal items in order, as Python does. Only with NaN could they differ."""
    assert len(items) <= _LONGEST_SORT
    range(reverse)  # Like that, sort() takes no other kind of truth than a bool or an int.
    keys = [(key(item),) for item in items]
    for last in range(len(items)):
        item, rank, place = items[last], keys[last], last
        while place and (rank > keys[place - 1] if reverse else rank < keys[place - 1]):
            items[place], keys[place] = items[place - 1], keys[place - 1]
            place -= 1
        items[place], keys[place] = item, rank


def _list(items: Any) -> list[Any]:
    return [item for item in items]  # noqa: C416


def _sorted(items: Any, *, key: Any = _itself, reverse: bool = False) -> list[Any]:
    made = _list(items)
    _sort(made, key=key, reverse=reverse)
    return made


def _min(items: Any, *, key: Any = _itself) -> Any:
    return _best(_list(items), key, False)


def _max(items: Any, *, key: Any = _itself) -> Any:
    return _best(_list(items), key, True)


def _best(items: Any, key: Any, highest: bool) -> Any:
    best = items[0]
    record = key(best)
    for place in range(1, len(items)):
        rank = key(items[place])
        if rank > record if highest else rank < record:
            best, record = items[place], rank
    return best


def _sum(items: Any) -> Any:
    total = lost = 0
    for item in items:
        lost += lost_in_sum(total, item)
        total = total + item
    return total + lost


def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _bool(value: Any, /) -> bool:
    return True if value else False  # noqa: SIM210


def _divmod(left: Any, right: Any, /) -> tuple[Any, Any]:
    return left // right, left % right


def _math_pow(base: Any, exponent: Any, /) -> Any:
    return float(base) ** float(exponent)


def _zeros(shape: Any, dtype: Any = None) -> Any:
    return _allocate(shape, dtype_for(0.0, dtype))


def _ones(shape: Any, dtype: Any = None) -> Any:
    return _full(shape, 1.0, dtype)


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    made = _allocate(shape, dtype_for(fill_value, dtype))
    made[:] = fill_value
    return made


def _array(object: Any, dtype: Any = None) -> Any:
    """An index that varies has the type of all the items, even in a tuple."""
    made = _allocate(len(object), dtype_for(object[len(object) - 1], dtype))
    for place, item in enumerate(object):
        made[place] = item
    return made


OPERATIONS = (_allocate, dtype_for, lost_in_sum)
"""What the functions here may call as it is."""
OF_ITEMS: dict[Any, Any] = {list: _list, sorted: _sorted, min: _min, max: _max}
OF_ITEMS |= {sum: _sum, any: _any, all: _all}
"""Functions that loop over their one positional argument."""
FUNCTIONS: dict[Any, Any] = {bool: _bool, divmod: _divmod, math.pow: _math_pow}
METHODS: dict[str, Any] = {"index": _index, "count": _count, "remove": _remove, "sort": _sort}
ARRAYS: dict[Any, Any] = {np.zeros: _zeros, np.ones: _ones, np.full: _full, np.array: _array}
