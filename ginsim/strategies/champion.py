"""Plays to win the game: two small nets read the opponent and value every move.

docs/reference/champion.md gives the method, and `make train` rebuilds the weights.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ginsim import kit

from ._champion_choice import (
    FREE_MEMORY,
    THOUGHT,
    UNCLEAR,
    Senses,
    candidates,
    choose,
    in_play,
    obvious,
    recall_stakes,
    think,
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
    return decide(view, params, True) != kit.NO_CARD


def discard(view: kit.View, params: Params) -> int:
    return decide(view, params, False)


def knock(view: kit.View, params: Params) -> bool:
    memory, thrown = view.hand_memory, kit.mask(view.upcard)
    if memory[_PLAN_TURN] != view.turn or memory[_PLAN_HAND] != view.hand:
        plan(view, params, view.hand | thrown, thrown, view.hand & ~view.legal_discards)
    return memory[_PLAN_KNOCKS] == 1


def hand_ended(view: kit.View, params: Params) -> None:
    note_hand(view)


def decide(view: kit.View, params: Params, drawing: bool) -> int:
    """The card to discard in this turn, or NO_CARD to decline the upcard."""
    card, memory = obvious(view, drawing), view.hand_memory
    if card != UNCLEAR:
        return card
    hand, legal = in_play(view, drawing)
    if not drawing and memory[_PLAN_TURN] == view.turn and memory[_PLAN_HAND] & ~hand == 0:
        return kit.first(hand & ~memory[_PLAN_HAND])
    return plan(view, params, hand, candidates(view, hand, legal), hand & ~legal)


def plan(view: kit.View, params: Params, hand: int, among: int, taken: int) -> int:
    """The best discard, or NO_CARD to decline. The rest of the turn is kept, to think only once."""
    thought, memory = np.zeros(1, THOUGHT)[0], view.hand_memory
    senses = Senses(params.score and not view.single_hand, params.style, params.moves)
    recall_stakes(view, thought["stakes"], senses.score)
    think(view, thought, NETS[0], senses, hand, among, taken)
    best, knocks = choose(view, thought, 0.0, 0.0)
    card = int(thought["options"][best]["discard"])
    if card != kit.NO_CARD:
        memory[_PLAN_TURN], memory[_PLAN_HAND] = view.turn, hand & ~kit.mask(card)
        memory[_PLAN_KNOCKS] = 1 if knocks else 1 - params.patience
    return card
