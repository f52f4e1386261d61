"""What authors of strategies for basic Rummy and 500 Rum import, card basics included."""

from ginsim.engine.decisions import NOBODY
from ginsim.games.rummy.rules import MeldsPerTurn, Outcome, SeatOrder
from ginsim.games.rummy.solver import DONE
from ginsim.games.rummy.state import STOCK, Action
from ginsim.games.rummy.view import View
from ginsim.kit import basics
from ginsim.kit.basics import *  # noqa: F403
from ginsim.kit.rummy_hands import (
    best_discard,
    best_draw,
    best_play,
    can_go_out,
    held_points,
    is_legal,
    layoff,
    legal_plays,
    loose,
    outs,
    playable,
    playable_points,
)

DRAW, TAKE, MELD, LAY_OFF, DISCARD, CALL, PENALTY, RESTOCK, PASS = map(int, Action)
OUT_WITH_DISCARD, OUT_WITHOUT_DISCARD, WENT_RUMMY, STOCK_RAN_OUT, TURN_LIMIT, DEAD = map(
    int, Outcome
)

__all__ = [
    "CALL",
    "DEAD",
    "DISCARD",
    "DONE",
    "DRAW",
    "LAY_OFF",
    "MELD",
    "NOBODY",
    "OUT_WITHOUT_DISCARD",
    "OUT_WITH_DISCARD",
    "PASS",
    "PENALTY",
    "RESTOCK",
    "STOCK",
    "STOCK_RAN_OUT",
    "TAKE",
    "TURN_LIMIT",
    "WENT_RUMMY",
    "MeldsPerTurn",
    "SeatOrder",
    "View",
    "best_discard",
    "best_draw",
    "best_play",
    "can_go_out",
    "held_points",
    "is_legal",
    "layoff",
    "legal_plays",
    "loose",
    "outs",
    "playable",
    "playable_points",
]
__all__ += basics.__all__
