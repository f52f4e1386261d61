"""Plays every legal move of a position out in the same worlds."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ginsim import kit
from ginsim.advice.beliefs import HABITS_SHAPE, Evidence, gather, plausible_world
from ginsim.advice.messages import Habits, Move, Position, Sampling, Tried
from ginsim.advice.positions import describe, records_of
from ginsim.cards.melds import deadwood
from ginsim.cards.notation import show_card
from ginsim.engine.game_loop import UNDECIDED
from ginsim.engine.rng import subkey
from ginsim.games.gin.playouts import World, lay_table, play_world
from ginsim.games.gin.rules import Outcome
from ginsim.games.gin.state import HAND_SIZE, Phase, Public, Seat, Table
from ginsim.games.gin.view import View
from ginsim.jit.kernels import long_kernel
from ginsim.running.messages import Setup
from ginsim.running.worker import faults
from ginsim.running.worker.state import WorkerState

_DECISIONS = 80_000
"""What the playouts may take by default. Counting decisions, not time, lets a seed repeat."""
_PILOT, _FEWEST, _MOST = 20, 100, 2_000
_ANSWERS = np.dtype([("answer", np.int64), ("knocks", np.int64)])
_PLAYOUT = np.dtype(
    [("points", np.int32), *((name, np.bool_) for name in ("win", "gin", "knock", "undercut"))]
)


class _Option(NamedTuple):
    move: Move
    answer: int = UNDECIDED
    knocks: int = UNDECIDED

    def is_answered_by(self, answers: tuple[int, ...]) -> bool:
        return bool(answers) and (*answers, UNDECIDED)[:2] == (self.answer, self.knocks)


def try_moves(worker: WorkerState, setup: Setup, position: Position, sampling: Sampling) -> Tried:
    """The playouts of each move, by the two players of `setup`."""
    with faults.guarded_table(worker, setup) as engine:
        return _try_moves(engine.table, position, sampling)


def _try_moves(table: Table, position: Position, sampling: Sampling) -> Tried:
    evidence, (habits, seed, samples) = Evidence(), sampling
    public, seat = records_of(position, table.rules)
    lay_table(table, public, seat)
    gather(evidence, public, seat)
    evidence.knocking = _would_knock(table, public, seat, position)
    weights = np.zeros(HABITS_SHAPE) if habits is None else habits
    options = list(_options(View(public, seat), public.phase))
    answers = np.array([(option.answer, option.knocks) for option in options], _ANSWERS)

    def play(worlds: range) -> NDArray[Any]:
        rows = np.empty((len(worlds), len(options)), _PLAYOUT)
        for row, world in zip(rows, worlds, strict=True):
            _try_world(table, public, seat, evidence, weights, subkey(seed, world), answers, row)
        return rows

    pilot = play(range(min(_PILOT, samples or _PILOT)))
    affordable = round(_DECISIONS * _PILOT // max(table.watch.decisions, 1), -1)
    rest = play(range(len(pilot), samples or min(max(affordable, _FEWEST), _MOST)))
    moves = [
        option.move._replace(played=option.is_answered_by(position.played)) for option in options
    ]
    return Tried(describe(public, seat), moves, np.concatenate([pilot, rest]))


def _would_knock(table: Table, public: Public, seat: Seat, position: Position) -> bool:
    """Whether the recorded player knocked at this decision, or else whether the policy would."""
    if position.played or public.phase <= Phase.DRAW:
        return position.played[1:] == (True,)
    view = View(public, seat)
    others = islice(kit.cards(view.unseen), HAND_SIZE - kit.count(view.opponent_known))
    anyhow = World(view.opponent_known + sum(map(kit.mask, others)), 0)
    ending = play_world(table, public, seat, anyhow, UNDECIDED, UNDECIDED)
    return table.public.turn == public.turn and ending.outcome in (Outcome.KNOCK, Outcome.UNDERCUT)


def _options(view: View, phase: int) -> Iterator[_Option]:
    if phase <= Phase.DRAW:
        upcard = show_card(view.upcard)
        decline = Move("pass", "pass") if view.opening else Move("draw from the stock", "draw")
        yield _Option(decline, False)
        yield _Option(Move(f"take {upcard}", "take", upcard), True)
    elif phase == Phase.KNOCK:
        yield _Option(Move("play on", "play_on", None, deadwood(view.hand)), False)
        yield _Option(Move("knock", "knock", None, deadwood(view.hand)), True)
    elif view.rules.big_gin and deadwood(view.hand) == 0:
        yield _Option(Move("big gin", "big_gin", None, 0))
    else:
        for card in kit.cards(view.legal_discards):
            yield from _discards(view, card)


def _discards(view: View, card: int) -> Iterator[_Option]:
    name, left = show_card(card), deadwood(view.hand & ~(1 << card))
    if left == 0:
        yield _Option(Move(f"discard {name}, gin", "gin", name, left), card)
    elif left > view.knock_limit:
        yield _Option(Move(f"discard {name}", "discard", name, left), card)
    else:
        yield _Option(Move(f"discard {name}", "discard", name, left), card, False)
        yield _Option(Move(f"discard {name}, knock", "knock", name, left), card, True)


@long_kernel
def _try_world(
    table: Table,
    public: Public,
    seat: Seat,
    evidence: Evidence,
    habits: Habits,
    key: int,
    answers: NDArray[Any],
    rows: NDArray[Any],
) -> None:
    world = plausible_world(evidence, habits, key)
    for index in range(len(answers)):
        given, row = answers[index], rows[index]
        ending = play_world(table, public, seat, world, given.answer, given.knocks)
        row.points, row.win = ending.points, ending.i_won
        row.knock = ending.i_knocked and ending.outcome == Outcome.KNOCK
        row.undercut = ending.i_knocked and ending.outcome == Outcome.UNDERCUT
        row.gin = ending.i_knocked and not (row.knock or row.undercut)
