"""Decides whether a strategy runs compiled: only if that works and changes nothing that it does."""

import contextlib
import io
import json
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from numba.core import event

from ginsim.engine import Engine
from ginsim.native import store
from ginsim.options import Options, spell_pairs
from ginsim.plugins import blame
from ginsim.plugins.compiling import why_not_compiled
from ginsim.plugins.params import Value
from ginsim.plugins.seats import seat
from ginsim.plugins.strategy import Strategy
from ginsim.seating import NOBODY

_SEED = 20_270_102
_HANDS_A_GAME = 12
_CAUSES = "The usual causes are an int that grows past 64 bits, and an int to a negative power"


class Effort(NamedTuple):
    """How many fixed games are compared. A slow strategy plays only what fits the time."""

    games: int
    seconds: float


FIRST, FURTHER, THOROUGH = Effort(100, 0.4), Effort(3, 0.03), Effort(3_000, 1.0)
"""For a new strategy, for each further set of its parameters, and for `ginsim check`."""


class Verdict(NamedTuple):
    """Why a strategy must run as plain Python, if it must; and if its compiled form `differs`."""

    why_plain: str | None
    differs: bool


def judge(
    strategy: Strategy, params: Mapping[str, Value], rules: Options, effort: Effort, memory: Any
) -> Verdict:
    """Compiles and compares a strategy, unless a verdict on exactly this case is stored."""
    name = store.digest("verdict", strategy.reach.key, params, rules, effort)
    if stored := store.read(name):
        return Verdict(*json.loads(stored))
    obstacle = why_not_compiled(strategy)
    difference = None if obstacle else _difference(strategy, params, rules, effort, memory)
    verdict = Verdict(obstacle or difference, difference is not None)
    if obstacle or strategy.reach.complete:
        store.write(name, json.dumps(verdict).encode())
    return verdict


def _difference(
    strategy: Strategy, params: Mapping[str, Value], rules: Options, effort: Effort, memory: Any
) -> str | None:
    """Plays a fixed set of hands compiled and plain, and says where they first differ."""
    rules = rules.model_copy(update={"max_hands": _HANDS_A_GAME})
    with contextlib.redirect_stdout(io.StringIO()):
        engine = strategy.engine(rules, 2, _SEED, False, memory)
        plain = list(
            _within(effort.seconds, _traces(engine, strategy, params, effort.games, False))
        )
        compiled = _traces(engine, strategy, params, effort.games, compiled=True)
        for number, (ours, theirs) in enumerate(zip(plain, compiled, strict=False), 1):
            if ours.play != theirs.play:
                case = f"with {spell_pairs(params)}, " if params else ""
                why = f"In plain Python {ours.error}" if ours.error else _CAUSES
                return f"compiled, {case}it plays test hand {number} differently. {why}"
    return None


class _Trace(NamedTuple):
    play: object
    """A hash of every decision of a hand, the scores and what the players remember."""
    error: str | None = None


def _within(seconds: float, traces: Iterator[_Trace]) -> Iterator[_Trace]:
    """As many as fit the time, not counting any spent on compiling the kit."""
    began, compiling = time.monotonic(), event.TimingListener()
    with event.install_listener("numba:compiler_lock", compiling):
        for trace in traces:
            yield trace
            if time.monotonic() - began - (compiling.done and compiling.duration) > seconds:
                return


def _traces(
    engine: Engine, strategy: Strategy, params: Mapping[str, Value], games: int, compiled: bool
) -> Iterator[_Trace]:
    """Each hand of self-play, up to the first fault."""
    for position in range(engine.players):
        seat(engine, position, strategy, params, compiled)
    table = engine.table
    try:
        for deal_set in range(games):
            for log in engine.hands_of(deal_set, 0):
                minds = [bytes(table.seats[p].mind) for p in range(engine.players)]
                yield _Trace(hash((log.tobytes(), *table.public.scores, *minds)))
    except blame.STRATEGY_ERRORS as error:
        blame.pass_on_interrupt(error)
        if table.watch.asked == NOBODY:
            raise
        table.watch.asked = NOBODY
        yield _Trace(engine.log().tobytes(), blame.describe(error))
