"""Puts a strategy in a seat, as machine code or as plain Python."""

import random
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ginsim.engine import Engine
from ginsim.native.jit import kernel
from ginsim.plugins import compiling
from ginsim.plugins.params import Value
from ginsim.plugins.strategy import Strategy
from ginsim.seating import NEW_GAME


def seat(
    engine: Engine, position: int, strategy: Strategy, params: Mapping[str, Value], compiled: bool
) -> None:
    """Lets the strategy play at `position`. `params` has a value for each of its parameters."""
    if not compiled:
        seat_callback(engine, position, *_plain(engine, position, strategy, params))
        return
    policy = engine.table.seats[position].policy
    policy.code = compiling.address(strategy)
    policy.questions = sum(1 << code for code in strategy.functions)
    for index, (key, param) in enumerate(strategy.params.items()):
        (policy.floats if param.kind is float else policy.ints)[index] = params[key]


def seat_callback(
    engine: Engine, position: int, answer: Callable[[int], int], questions: Iterable[int]
) -> None:
    """Lets a Python function answer these questions for `position`."""
    engine.callbacks[position] = answer
    policy = engine.table.seats[position].policy
    policy.code, policy.callback = 0, id(answer)
    policy.questions = sum(1 << code for code in questions)


def _plain(
    engine: Engine, position: int, strategy: Strategy, params: Mapping[str, Value]
) -> tuple[Callable[[int], int], list[int]]:
    view, own_seat = engine.views[position], engine.table.seats[position]
    readers = {int(code): question.read for code, question in engine.questions.items()}
    names = {code: engine.questions[code].name for code in strategy.functions}
    functions = dict(strategy.functions)
    arguments = {
        code: (view, strategy.params_type(**params))
        if not strategy.cls and strategy.takes_params(code)
        else (view,)
        for code in functions
    }
    # Seeding takes as long as a whole hand, so it is spared where nothing could notice.
    seeded = strategy.reach.random_at or strategy.reach.uses_libraries

    def answer(code: int) -> int:
        if code != NEW_GAME:
            return readers[code](own_seat, functions[code](*arguments[code]))
        if seeded:
            _seed(own_seat.mind.stream.key, strategy.reach.generators)
            if strategy.reach.dispatchers:
                _seed_numba(own_seat.mind.stream.key)
        if strategy.cls:
            instance = strategy.instance(params)
            for other, name in names.items():
                functions[other] = getattr(instance, name)
        return 0

    return answer, [NEW_GAME, *functions]


@kernel
def _seed_numba(key: int) -> None:
    """Within a user's own @njit functions, these names stand for generators of Numba's."""
    random.seed(key & 0xFFFF_FFFF)
    np.random.seed(key >> 32 & 0xFFFF_FFFF)


def _seed(key: int, generators: list[Any]) -> None:
    for offset, generator in enumerate([random, np.random, *generators]):
        seed = (key + offset) % (1 << 32)
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = type(generator.bit_generator)(seed).state
        else:
            generator.seed(seed)
