"""The ways a hand can end, and what each does to the chance of winning the game."""

import math
from typing import Any

import numpy as np

from ginsim import kit

_GIN_MARGINS = (0, 4, 9, 15, 23, 34, 50, 80)
_KNOCK_MARGINS = (0, 3, 6, 10, 15, 21, 28, 36, 46, 60, 85)
_UNDERCUT_MARGINS = (0, 1, 7, 30)
WON, LOST = 1, -1

ENDINGS = np.array(
    [
        (side, outcome, margin)
        for side, outcome, margins in (
            (WON, kit.GIN, _GIN_MARGINS),
            (WON, kit.UNDERCUT, _UNDERCUT_MARGINS),
            (WON, kit.KNOCK, _KNOCK_MARGINS),
            (LOST, kit.UNDERCUT, _UNDERCUT_MARGINS),
            (LOST, kit.KNOCK, _KNOCK_MARGINS),
            (LOST, kit.GIN, _GIN_MARGINS),
            (0, kit.DEAD, (0,)),
        )
        for margin in margins
    ],
    [("side", "i8"), ("outcome", "i8"), ("margin", "i8")],
)
"""A margin is the gap in deadwood. One between two of these counts as partly each."""
ENDING_COUNT = len(ENDINGS)
FIRST_AFTER_KNOCK = len(_GIN_MARGINS) + len(_UNDERCUT_MARGINS)
COUNT_AFTER_KNOCK = len(_KNOCK_MARGINS) + len(_UNDERCUT_MARGINS)
"""The endings that my own knock can have lie together."""

_TYPICAL_POINTS = 25
# Fitted to the exact chances in a race whose hands score as the bot's own do.
_SLOPE, _EDGE, _OVERSHOOT = 0.28, 0.05, 18.0
_LEAST_NEED, _SMALL_NEED_SHARE = 12.0, 0.35
_BOX_SHARE = 0.1
_SUREST = 6.0


def set_stakes(view: kit.View, stakes: Any, for_game: bool) -> None:
    """Fills in each ending's worth, in units of a typical win. Points count unless `for_game`."""
    rules = view.rules
    factor = 2 if rules.spade_doubles and kit.suit(view.first_upcard) == kit.SPADES else 1
    # A game that is all but decided is played as one that is merely very lopsided.
    odds = _log_odds(view, 0, 0)
    excess = odds - max(-_SUREST, min(odds, _SUREST))
    now = _win_chance(view, 0, 0, excess)
    unit = _win_chance(view, WON, _TYPICAL_POINTS * factor, excess)
    unit = (unit - _win_chance(view, LOST, _TYPICAL_POINTS * factor, excess)) / 2
    for index in range(ENDING_COUNT):
        ending = ENDINGS[index]
        side, points = int(ending["side"]), int(ending["margin"])
        if ending["outcome"] == kit.GIN:
            points += rules.gin_bonus
        elif ending["outcome"] == kit.UNDERCUT and (points > 0 or rules.undercut_on_tie):
            points += rules.undercut_bonus
        if for_game:
            stakes[index] = (_win_chance(view, side, points * factor, excess) - now) / max(
                unit, 1e-4
            )
        else:
            stakes[index] = side * points / _TYPICAL_POINTS


def _standing(view: kit.View, side: int, points: int) -> tuple[int, int, int]:
    """After a hand: the points that each player still needs, and my lead in box bonuses."""
    rules = view.rules
    boxes = view.boxes - view.opponent_boxes + (side if points else 0)
    return (
        rules.target - view.score - (points if side == WON else 0),
        rules.target - view.opponent_score - (points if side == LOST else 0),
        boxes * rules.box_bonus if rules.winner == kit.Winner.GRAND_TOTAL else 0,
    )


def _log_odds(view: kit.View, side: int, points: int) -> float:
    """The game as a random walk: a lead counts for less, the more is left to play."""
    my_need, their_need, boxes = _standing(view, side, points)
    # Almost any win covers a small need, so 5 points are hardly nearer than 15.
    mine = max(my_need, _LEAST_NEED + _SMALL_NEED_SHARE * my_need)
    theirs = max(their_need, _LEAST_NEED + _SMALL_NEED_SHARE * their_need)
    left = mine + theirs + _OVERSHOOT
    return _SLOPE * (theirs - mine + _BOX_SHARE * boxes + _EDGE * left) / math.sqrt(left)


def _win_chance(view: kit.View, side: int, points: int, excess: float) -> float:
    mine, theirs, boxes = _standing(view, side, points)
    if mine <= 0:
        return 1.0 if theirs - mine + boxes + view.rules.game_bonus >= 0 else 0.0
    if theirs <= 0:
        return 0.0 if mine - theirs - boxes + view.rules.game_bonus >= 0 else 1.0
    return 1 / (1 + math.exp(min(excess - _log_odds(view, side, points), 50.0)))
