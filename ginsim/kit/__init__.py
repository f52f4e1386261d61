"""What strategy authors import. Each call works the same compiled and in plain Python.

A card is an int, and a set of cards is an int with one bit for each card.
"""

from ginsim.cards import DECK, NO_CARD
from ginsim.gin.playouts import Playout, World
from ginsim.gin.state import Action, Outcome
from ginsim.gin.view import View
from ginsim.kit.basics import (
    best_by,
    card,
    cards,
    count,
    first,
    has,
    highest,
    mask,
    neighbours,
    nth,
    of_rank,
    of_suit,
    parse,
    parse_card,
    points,
    random_card,
    rank,
    show,
    show_card,
    suit,
    value,
)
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

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
PASS, TAKE, DRAW, DISCARD = (int(action) for action in Action if action <= Action.DISCARD)
KNOCK, GIN, BIG_GIN, UNDERCUT, DEAD = (int(outcome) for outcome in Outcome)

__all__ = [
    "BIG_GIN",
    "CLUBS",
    "DEAD",
    "DECK",
    "DIAMONDS",
    "DISCARD",
    "DRAW",
    "GIN",
    "HEARTS",
    "KNOCK",
    "NO_CARD",
    "PASS",
    "SPADES",
    "TAKE",
    "UNDERCUT",
    "Playout",
    "View",
    "World",
    "arrangements",
    "best_by",
    "best_discard",
    "best_discards",
    "card",
    "cards",
    "count",
    "deadwood",
    "deadwood_after",
    "deadwood_with",
    "first",
    "has",
    "highest",
    "improves",
    "loose",
    "makes_meld",
    "mask",
    "melds",
    "neighbours",
    "nth",
    "of_rank",
    "of_suit",
    "outs",
    "parse",
    "parse_card",
    "play_out",
    "playout_table",
    "points",
    "random_card",
    "rank",
    "sample",
    "show",
    "show_card",
    "stock",
    "suit",
    "value",
]
