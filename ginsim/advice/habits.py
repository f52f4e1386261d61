"""Learns an opponent's habits by watching its games, cards face up.

The weights are moved until sampled hands show each trait as often as the true hands do, so the
samples are as strong as that bot's real hands at each stage, whatever its style.
"""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ginsim.advice.beliefs import HABITS_SHAPE, Evidence, gather, plausible_world, traits
from ginsim.advice.messages import Habits
from ginsim.engine.base import Engine
from ginsim.engine.game_loop import UNDECIDED
from ginsim.engine.rng import subkey
from ginsim.games.gin.state import Phase, Table
from ginsim.jit import disk_cache
from ginsim.jit.calls import call
from ginsim.jit.kernels import jitable, long_kernel
from ginsim.jit.records import Record, record
from ginsim.running.messages import Setup
from ginsim.running.notices import Notices
from ginsim.running.worker import faults
from ginsim.running.worker.state import WorkerState

_EXAMPLES = 80_000
_HANDS = 20_000
_SECONDS = 15.0
"""Bots too slow to give all of the examples in this time are judged on the first of them."""
_DRAWN_EXAMPLES = 130_000
_RATE = 0.5


@record
class Example(Record):
    """What a player could tell, and the hand that the opponent really held."""

    evidence: Evidence
    hand: int


def find_habits(worker: WorkerState, setup: Setup) -> Habits:
    """The habits of the second player against the first. They are learnt once, and stored."""
    players = [
        (entrant.source, worker.strategy(setup, player).dependencies.key, entrant.params)
        for player, entrant in enumerate(setup.entrants)
    ]
    name = disk_cache.digest("habits", players, setup.rules, setup.single_hand)
    if stored := disk_cache.read(name):
        return np.frombuffer(stored).reshape(HABITS_SHAPE).copy()
    Notices().say(
        f"Learning how {setup.entrants[1].name} plays under these rules. This happens once."
    )
    with faults.guarded_table(worker, setup) as engine:
        examples = _watch(engine, players[0] == players[1])
    habits = _fit(_resampled(examples)) if len(examples) else np.zeros(HABITS_SHAPE)
    disk_cache.write(name, habits.tobytes())
    return habits


def _watch(engine: Engine, both_ways: bool) -> NDArray[Any]:
    table = engine.table
    examples = np.empty(_EXAMPLES + table.rules.max_turns, np.dtype(Example))
    count, deadline = 0, None
    table.game_over = True
    for hand in range(_HANDS):
        if table.game_over:
            engine.start_game(2 * hand)
        count = _watch_hand(table, engine.step_address, examples, count, both_ways)
        deadline = deadline or time.monotonic() + _SECONDS
        if count >= _EXAMPLES or time.monotonic() > deadline:
            break
    return examples[:count]


@long_kernel
def _watch_hand(
    table: Table, step: int, examples: NDArray[Any], count: int, both_ways: bool
) -> int:
    public, one_move = table.public, (table, UNDECIDED, True)
    call(step, one_move)
    while public.phase != Phase.OVER:
        if public.phase != Phase.DISCARD or not (public.mover == 0 or both_ways):
            call(step, one_move)
            continue
        example = examples[count]
        gather(example.evidence, public, table.seats[public.mover])
        example.hand = table.seats[1 - public.mover].hand
        call(step, one_move)
        example.evidence.knocking = call(step, one_move) if public.phase == Phase.KNOCK else 0
        count += example.evidence.stage > 0
    return count


def _resampled(examples: NDArray[Any]) -> NDArray[Any]:
    """Examples in random order. Late turns and chances to knock are rare, so they recur most."""
    evidence = examples["evidence"]
    may_knock = evidence["my_deadwood"] <= evidence["knock_limit"]
    kinds = 2 * evidence["stage"] + may_knock
    weights = (1 + may_knock) * np.bincount(kinds)[kinds] ** -0.7
    return np.random.default_rng(0).choice(examples, _DRAWN_EXAMPLES, p=weights / weights.sum())


@long_kernel
def _fit(examples: NDArray[Any]) -> Habits:
    """AdaGrad on the difference in traits between true and sampled hands."""
    habits, surprises = np.zeros(HABITS_SHAPE), np.zeros(HABITS_SHAPE)
    for step, example in enumerate(examples):
        sampled = plausible_world(example.evidence, habits, subkey(1, step)).opponent
        # The rate falls to nothing, so that the last few examples don't leave their mark.
        rate = _RATE * min(2 * (1 - step / len(examples)), 1)
        true, guessed = traits(example.hand, example.evidence), traits(sampled, example.evidence)
        for trait in range(len(true)):
            if true[trait] != guessed[trait]:
                _nudge(habits[trait], surprises[trait], true[trait], rate)
                _nudge(habits[trait], surprises[trait], guessed[trait], -rate)
    return habits


@jitable
def _nudge(weights: Habits, surprises: Habits, place: tuple[int, int], rate: float) -> None:
    surprises[place] += 1
    weights[place] += rate / surprises[place] ** 0.5
