"""Puts a strategy in a seat, as machine code or as plain Python."""

import contextlib
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ginsim.bots import tracebacks
from ginsim.bots.compiling import compiler
from ginsim.bots.naming.params import Value
from ginsim.bots.strategy import Strategy
from ginsim.engine.base import Engine
from ginsim.engine.decisions import NEW_GAME
from ginsim.errors import InputError, InternalError
from ginsim.jit.kernels import kernel


class Isolation(NamedTuple):
    """What ginsim does for a plain strategy, so that each of its games is its own."""

    renew: Callable[[], Strategy] | None = None
    """Gives the strategy for a new game."""
    seeded: bool = True
    """Whether Python's and NumPy's global generators are seeded for it."""
    takes_turns: bool = False
    """Whether another player uses those too, so that each must find them as it left them."""


def seat(
    engine: Engine,
    player: int,
    strategy: Strategy,
    params: Mapping[str, Value],
    compiled: bool,
    isolation: Isolation = Isolation(),  # noqa: B008
) -> None:
    """Lets the strategy play at `player`. `params` has a value for each of its parameters."""
    if not compiled:
        answer = _plain(engine, player, strategy, params, isolation)
        answer = _with_own_generators(answer) if isolation.takes_turns else answer
        seat_callback(engine, player, answer, [NEW_GAME, *strategy.functions])
        return
    compiler.seat(engine, player, strategy, params)


def seat_callback(
    engine: Engine, player: int, answer: Callable[[int], int], questions: Iterable[int]
) -> None:
    """Lets a Python function answer these questions for `player`."""
    engine.callbacks[player] = answer
    policy = engine.table.seats[player].policy
    policy.code, policy.callback = 0, id(answer)
    policy.questions = sum(1 << code for code in questions)


@contextlib.contextmanager
def wrap_callbacks(
    engine: Engine, wrapper: Callable[[int, Callable[[int], int], int], int]
) -> Iterator[None]:
    """Within the block, asks each plain player through `wrapper(player, answer, question)`."""
    wrapped = {p: partial(wrapper, p, answer) for p, answer in engine.callbacks.items()}

    def use(answers: Mapping[int, Callable[[int], int]]) -> None:
        for player, answer in answers.items():
            engine.table.seats[player].policy.callback = id(answer)

    use(wrapped)
    try:
        yield
    finally:
        use(engine.callbacks)


def _plain(
    engine: Engine, player: int, first: Strategy, params: Mapping[str, Value], isolation: Isolation
) -> Callable[[int], int]:
    view, own_seat = engine.views[player], engine.table.seats[player]
    readers = {int(code): question.read for code, question in engine.questions.items()}
    names = {code: engine.questions[code].name for code in first.functions}
    calls: dict[int, Callable[..., Any]] = {}
    extras: dict[int, Any] = {}
    renew, seated = isolation.renew or (lambda: first), None

    def bind(strategy: Strategy) -> None:
        nonlocal seated
        seated, _ = strategy, strategy.dependencies  # Finding that makes its @njit functions safe.
        given = None if strategy.cls else strategy.params_type(**params)
        for code, function in strategy.functions.items():
            calls[code] = function
            extras[code] = given if strategy.takes_params(code) else None

    def start_afresh() -> Strategy:
        # Parameters that are no tuple may have been changed in play.
        if (strategy := renew()) is not seated or not issubclass(strategy.params_type, tuple):
            bind(strategy)
        if isolation.seeded:
            _seed(own_seat.memory.stream.key, strategy.dependencies.generators)
            if strategy.dependencies.dispatchers:
                _seed_numba(own_seat.memory.stream.key)
        return strategy

    def answer(code: int) -> int:
        if code != NEW_GAME:
            # Python makes a call that is spelt out without leaving its own loop.
            extra = extras[code]
            given = calls[code](view) if extra is None else calls[code](view, extra)
            return readers[code](own_seat, given)
        try:
            strategy = start_afresh()
        except Exception as error:
            if isinstance(error, InputError | MemoryError) or tracebacks.where(error):
                raise
            raise InternalError("ginsim failed to start a strategy's new game") from error
        if strategy.cls:
            instance = strategy.instance(params)
            for other, name in names.items():
                calls[other] = getattr(instance, name)
        return 0

    bind(first)
    return answer


_last_drawer: list[list[Any]] = [[]]
"""Where the player who had the global generators last keeps their state."""


def _with_own_generators(answer: Callable[[int], int]) -> Callable[[int], int]:
    own: list[Any] = []

    def in_turn(code: int) -> int:
        if _last_drawer[0] is not own:
            _last_drawer[0][:] = random.getstate(), np.random.get_state()
            _last_drawer[0] = own
            if code != NEW_GAME:
                random.setstate(own[0])
                np.random.set_state(own[1])
        return answer(code)

    return in_turn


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
        elif isinstance(generator, np.random.RandomState) and (
            not isinstance(bits := generator._bit_generator, np.random.MT19937)
        ):
            generator.set_state(dict(type(bits)(seed).state))  # It has no `seed` that works.
        else:
            generator.seed(seed)
