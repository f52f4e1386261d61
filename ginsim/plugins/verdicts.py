"""Decides whether a strategy runs compiled: only if that works and changes nothing that it does."""

import contextlib
import io
import json
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ginsim.engine import Engine
from ginsim.native import store
from ginsim.options import Options
from ginsim.plugins.compiling import why_not_compiled
from ginsim.plugins.params import Value
from ginsim.plugins.seats import seat
from ginsim.plugins.strategy import Strategy
from ginsim.seating import NOBODY

_SEED = 20_270_102
_GAMES, _HANDS_A_GAME = 12, 12
_SECONDS = 2.0
"""A strategy too slow to play all of those hands in this time is judged on the first of them."""


class Verdict(NamedTuple):
    """Why a strategy must run as plain Python, if it must; and if its compiled form `differs`."""

    why_plain: str | None
    differs: bool


def judge(
    strategy: Strategy, params: Mapping[str, Value], rules: Options, memory: Any = None
) -> Verdict:
    """Compiles and compares a strategy, unless a verdict on exactly this case is stored."""
    name = store.digest("verdict", strategy.reach.key, params, rules)
    if stored := store.read(name):
        return Verdict(*json.loads(stored))
    obstacle = why_not_compiled(strategy)
    difference = None if obstacle else _difference(strategy, params, rules, memory)
    verdict = Verdict(obstacle or difference, difference is not None)
    store.write(name, json.dumps(verdict).encode())
    return verdict


def _difference(
    strategy: Strategy, params: Mapping[str, Value], rules: Options, memory: Any = None
) -> str | None:
    """Plays a fixed set of hands compiled and plain, and says where they first differ."""
    rules = rules.model_copy(update={"max_hands": _HANDS_A_GAME})
    with contextlib.redirect_stdout(io.StringIO()):
        engine = strategy.engine(rules, 2, _SEED, False, memory)
        plain, deadline = [], None
        for hand in _traces(engine, strategy, params, compiled=False):
            plain.append(hand)
            deadline = deadline or time.monotonic() + _SECONDS
            if time.monotonic() > deadline:
                break
        compiled = _traces(engine, strategy, params, compiled=True)
        for number, (ours, theirs) in enumerate(zip(plain, compiled, strict=False), 1):
            if ours != theirs:
                return (
                    f"compiled, it plays test hand {number} differently. The usual cause is an int "
                    "that grows past 64 bits, or a value kept outside the view's memory"
                )
    return None


def _traces(
    engine: Engine, strategy: Strategy, params: Mapping[str, Value], compiled: bool
) -> Iterator[object]:
    """For each hand of self-play: every decision, the result and what the players remember."""
    for position in range(engine.players):
        seat(engine, position, strategy, params, compiled)
    table = engine.table
    for deal_set in range(_GAMES):
        try:
            for log in engine.hands_of(deal_set, 0):
                minds = [bytes(table.seats[p].mind) for p in range(engine.players)]
                yield log.tobytes(), list(table.public.scores), minds
        except (Exception, SystemExit):
            if table.watch.asked == NOBODY:
                raise
            table.watch.asked = NOBODY
            yield engine.log().tobytes(), "fault"
            return
