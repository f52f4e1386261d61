"""Plays to win the game: two small nets read the opponent and value every move.

docs/champion.md gives the method, and `make train` rebuilds the weights.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ginsim import kit

from ._champion_choice import (
    FREE_MEMORY,
    THOUGHT,
    Senses,
    best_option,
    candidates,
    gin_discard,
    recall_stakes,
    survey,
    tempted,
    weigh_all,
)
from ._champion_style import note_hand

with np.load(Path(__file__).parent / "champion.npz") as _file:
    NETS = _file["nets"]

_PLAN_TURN, _PLAN_HAND, _PLAN_KNOCKS = range(FREE_MEMORY, FREE_MEMORY + 3)


class Params(NamedTuple):
    score: bool = True  # plays for the game, not for the points of this hand
    style: bool = True  # adapts to what earlier hands showed of the opponent
    moves: bool = True  # reads the opponent's discards and the upcards that it declined
    patience: bool = True  # may play on when it could knock


def draw(view: kit.View, params: Params) -> bool:
    upcard = kit.mask(view.upcard)
    hand = view.hand | upcard
    if gin_discard(hand, view.hand) != kit.NO_CARD:
        return True
    if not tempted(view):
        return False
    return plan(view, params, hand, candidates(view, hand, view.hand), upcard) != kit.NO_CARD


def discard(view: kit.View, params: Params) -> int:
    hand, legal, memory = view.hand, view.legal_discards, view.hand_memory
    card = gin_discard(hand, legal)
    if card != kit.NO_CARD:
        return card
    if memory[_PLAN_TURN] == view.turn and memory[_PLAN_HAND] & ~hand == 0:
        return kit.first(hand & ~memory[_PLAN_HAND])
    return plan(view, params, hand, candidates(view, hand, legal), hand & ~legal)


def knock(view: kit.View, params: Params) -> bool:
    memory, thrown = view.hand_memory, kit.mask(view.upcard)
    if memory[_PLAN_TURN] != view.turn or memory[_PLAN_HAND] != view.hand:
        plan(view, params, view.hand | thrown, thrown, view.hand & ~view.legal_discards)
    return memory[_PLAN_KNOCKS] == 1


def hand_ended(view: kit.View, params: Params) -> None:
    note_hand(view)


def plan(view: kit.View, params: Params, hand: int, among: int, taken: int) -> int:
    """The best discard, or NO_CARD to decline. The rest of the turn is kept, to think only once."""
    return _plan(view, params, hand, among, taken, np.zeros(1, THOUGHT))


def _plan(view: kit.View, params: Params, hand: int, among: int, taken: int, room: Any) -> int:
    # Compiled, a record doesn't keep its array alive, so the caller has to hold `room`.
    thought, memory = room[0], view.hand_memory
    senses = Senses(params.score and not view.single_hand, params.style, params.moves)
    recall_stakes(view, thought["stakes"], senses.score)
    survey(view, thought, NETS[0], senses)
    weigh_all(view, thought, NETS[0]["value"], hand, among, taken)
    best = best_option(thought)
    card = int(best["discard"])
    if card != kit.NO_CARD:
        memory[_PLAN_TURN], memory[_PLAN_HAND] = view.turn, hand & ~kit.mask(card)
        memory[_PLAN_KNOCKS] = 1 if best["knocking"] > best["playing_on"] else 1 - params.patience
    return card
