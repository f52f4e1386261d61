"""The records that hold a game of gin rummy."""

from enum import IntEnum
from typing import Annotated

from ginsim.engine.state import (
    HAND_OVER,
    BaseDecision,
    BaseHandResult,
    BaseMove,
    BasePublic,
    BaseSeat,
    BaseTable,
    BaseTrail,
)
from ginsim.games.gin.rules import GinRules
from ginsim.jit.records import Int32, Record, record
from ginsim.options import MAX_TURNS, Choice

HAND_SIZE = 10
STOCK_SIZE = 31
DEAD_STOCK = 2
"""A turn that ends with this many cards in the stock ends the hand."""
MAX_MELDS = 3
SPARE_MOVES = 2
"""The passes of the opening offer, which belong to no turn."""


class Ask(IntEnum):
    """The questions that a strategy answers."""

    DRAW = 1
    DISCARD = 2
    KNOCK = 3
    MELDS = 4
    HAND_ENDED = 5


class Phase(IntEnum):
    """The decision that the hand is waiting for."""

    OFFER = 0
    DRAW = 1
    DISCARD = 2
    KNOCK = 3
    OVER = HAND_OVER


class Action(Choice):
    """What a player did. Only the first four are public."""

    PASS = 0
    TAKE = 1
    DRAW = 2
    DISCARD = 3
    KNOCK = 4
    PLAY_ON = 5


@record
class Rules(Record):
    """`GinRules`, with each choice as a number."""

    __annotations__ = GinRules.number_types()


@record
class PublicMove(BaseMove):
    """A move as both players saw it."""


@record
class Decision(BaseDecision):
    """A move with what only its player saw."""

    held: int


@record
class Shown(Record):
    """The cards that a player showed at the end of a hand."""

    cards: int
    runs: int
    sets: int


@record
class HandResult(BaseHandResult):
    """How a hand ended. Numbers that don't apply are -1."""

    knocker: Int32
    knocker_deadwood: Int32
    defender_deadwood: Int32
    layoff_points: Int32
    laid_off: int
    shown: Annotated[list[Shown], 2]


@record
class Trail(BaseTrail):
    """What a player has done with the pile in this hand."""

    passed: int


@record
class Public(BasePublic):
    """What both players know."""

    knock_limit: int
    first_upcard: int
    trails: Annotated[list[Trail], 2]
    scores: Annotated[list[int], 2]
    boxes: Annotated[list[int], 2]
    moves: Annotated[list[PublicMove], 2 * MAX_TURNS + SPARE_MOVES]
    result: HandResult


@record
class Seat(BaseSeat):
    """What one player alone knows."""

    declared: Annotated[list[int], MAX_MELDS]
    rules: Rules


@record
class Table(BaseTable):
    """A whole game."""

    rules: Rules
    seats: Annotated[list[Seat], 2]
    public: Public
    entry: Decision
