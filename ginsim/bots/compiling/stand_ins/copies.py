"""Copies of containers."""

import copy
from collections import deque
from typing import Any

import numpy as np

from ginsim.bots.compiling.stand_ins.primitives import One, refuse, stands_for
from ginsim.bots.compiling.stand_ins.sets import unordered


@stands_for(copy.copy)
def _shallow(x: One) -> Any:
    if not isinstance(x, list | dict | set | np.ndarray):
        refuse("copy() of anything but a list, a dict, a set or an array")
    return x.copy()


def deep(value: One) -> Any:
    """A game's own copy of a global that the bot changes. Any other object in it stays constant."""
    if isinstance(value, list):
        return [deep(item) for item in value]
    if isinstance(value, deque):
        return deque([deep(item) for item in value], value.maxlen)
    if isinstance(value, set):
        return set(unordered(value))
    if isinstance(value, dict):
        made = _emptied(value)
        for key, item in value.items():
            made[key] = deep(item)
        return made
    return value.copy() if isinstance(value, np.ndarray) else value


def _emptied(model: Any) -> Any:
    return type(model)(model.factory) if hasattr(model, "default_factory") else type(model)()
