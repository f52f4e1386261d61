"""A whole training: rounds of play and study, while the noise and the learning rate fall."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ginsim.strategies._champion_choice import NETS
from training.examples import BELIEF_EXAMPLE, STEP, VALUE_EXAMPLE, RolloutBuffer
from training.league import League, Opponent, Setting, table_for
from training.self_play import Behaviour, play_game
from training.trainer import Trainer, belief_loss, value_loss

DECISIONS_A_ROUND = 1 << 14
_SPARE_ROWS = 1 << 11
_WARM_UP_ROUNDS = 10


class Plan(NamedTuple):
    """The settings of a training."""

    rounds: int = 3000
    rate: float = 5e-3
    trace: float = 0.5
    first_noise: float = 0.025
    last_noise: float = 0.008
    value_passes: float = 1.25
    belief_passes: float = 0.6


def train(plan: Plan, seed: int) -> Iterator[NDArray[Any]]:
    """Yields the nets after each round, as an array of one record."""
    random = np.random.default_rng(seed)
    league, nets = League(random), np.zeros(1, NETS)
    belief = Trainer(NETS["belief"], BELIEF_EXAMPLE, belief_loss, random)
    value = Trainer(NETS["value"], VALUE_EXAMPLE, value_loss, random)
    buffer, games = _buffer(DECISIONS_A_ROUND + _SPARE_ROWS), 0
    for done in range(plan.rounds):
        left = 1 - done / plan.rounds
        noise = plan.last_noise + left * (plan.first_noise - plan.last_noise)
        both, rows = nets.repeat(2), 0
        for rows_of_one_kind in buffer:
            rows_of_one_kind.view(np.uint8).fill(0)
        while rows < DECISIONS_A_ROUND:
            engine, opponent = league.pick()
            behaviour = Behaviour(noise, plan.trace, opponent.hasty, opponent.keenness)
            rows = play_game(engine.table, games, both, behaviour, buffer, rows)
            games += 1
        rate = plan.rate * min(left, (done + 1) / _WARM_UP_ROUNDS)
        belief.fit(buffer.beliefs[:rows], plan.belief_passes, rate)
        value.fit(buffer.values[:rows], plan.value_passes, rate)
        belief.network.export(nets[0]["belief"])
        value.network.export(nets[0]["value"])
        yield nets.copy()


def duel(nets: NDArray[Any], opponent: NDArray[Any] | Opponent, games: int, seed: int) -> float:
    """The share of `eaai` games that the nets win against other nets or a bundled bot."""
    bot, other = (opponent, nets) if isinstance(opponent, Opponent) else (Opponent(), opponent)
    table = table_for(bot, Setting("eaai"), seed).table
    both, no_room, won = np.concatenate([nets, other]), _buffer(0), 0
    for number in range(games):
        play_game(table, number, both, Behaviour(), no_room, 0)
        won += table.game.winner == 0
    return won / games


def _buffer(rows: int) -> RolloutBuffer:
    return RolloutBuffer(*(np.zeros(rows, kind) for kind in (VALUE_EXAMPLE, BELIEF_EXAMPLE, STEP)))
