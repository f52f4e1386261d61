"""What strategy authors import. Each call works the same compiled and in plain Python.

A card is an int, and a set of cards is an int with one bit for each card.
"""

from ginsim.games.gin.playouts import Playout, World
from ginsim.games.gin.rules import Layoffs, NextDealer, Outcome, Shutout, Winner
from ginsim.games.gin.state import Action
from ginsim.games.gin.view import View
from ginsim.kit import basics
from ginsim.kit.basics import *  # noqa: F403
from ginsim.kit.hands import (
    arrangements,
    best_discard,
    best_discards,
    deadwood,
    deadwood_after,
    deadwood_with,
    improves,
    loose,
    makes_meld,
    melds,
    outs,
)
from ginsim.kit.playouts import play_out, playout_table, sample, stock

PASS, TAKE, DRAW, DISCARD = (int(action) for action in Action if action <= Action.DISCARD)
KNOCK, GIN, BIG_GIN, UNDERCUT, DEAD = (int(outcome) for outcome in Outcome)

__all__ = [
    "BIG_GIN",
    "DEAD",
    "DISCARD",
    "DRAW",
    "GIN",
    "KNOCK",
    "PASS",
    "TAKE",
    "UNDERCUT",
    "Layoffs",
    "NextDealer",
    "Playout",
    "Shutout",
    "View",
    "Winner",
    "World",
    "arrangements",
    "best_discard",
    "best_discards",
    "deadwood",
    "deadwood_after",
    "deadwood_with",
    "improves",
    "loose",
    "makes_meld",
    "melds",
    "outs",
    "play_out",
    "playout_table",
    "sample",
    "stock",
]
__all__ += basics.__all__
