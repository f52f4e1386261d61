"""functools.cache and lru_cache."""

import enum
from types import FunctionType
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.primitives import One, never, refuse
from ginsim.bots.dependencies import Dependencies


def is_pure(function: FunctionType, whole: Dependencies) -> bool:
    """Whether it gives the same for the same arguments, within this strategy."""
    own = Dependencies([function])
    return not (own.random_at or own.rebound or own.named & {*whole.changed, *whole.rebound})


def _check_settled(value: One) -> None:
    if isinstance(value, tuple | frozenset):
        for item in value:
            _check_settled(item)
    elif not (value is None or isinstance(value, int | float | np.generic | str | enum.Enum)):
        refuse("a cached function that takes or gives something that can change")


def remembered(memo: Any, function: Any, key: Any) -> Any:
    """The function's result. This cache is soon forgotten, but keeps a recursion short."""
    if (at := memo.number_of(key)) >= 0:
        return memo.held[at]
    made = memo[key] = function(*key)
    if never():
        _check_settled((key, made))
    return made
