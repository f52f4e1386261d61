"""The records that hold a game of Rummy."""

from enum import IntEnum
from typing import Annotated

from ginsim.engine.counters import MAX_PLAYERS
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
from ginsim.games.rummy.rules import MOST_PENALTY, MOST_RESTOCKS, RummyRules
from ginsim.jit.records import Int8, Int32, Record, record
from ginsim.options import MAX_TURNS, Choice

STOCK = -1
"""The answer to `draw` that takes nothing from the pile."""

SPARE_MOVES = 52 * (1 + MOST_PENALTY) + MOST_RESTOCKS
"""Beyond the draw and discard of each turn: each card goes down once, perhaps at a penalty."""


class Ask(IntEnum):
    """The questions that a strategy answers."""

    DRAW = 1
    PLAY = 2
    DISCARD = 3
    CALL = 4
    PLACE = 5
    HAND_ENDED = 6


class Phase(IntEnum):
    """The decision that the hand is waiting for."""

    DRAW = 0
    PLAY = 1
    DISCARD = 2
    CALL = 3
    OVER = HAND_OVER


class Action(Choice):
    """What a player did."""

    DRAW = 0
    TAKE = 1
    MELD = 2
    LAY_OFF = 3
    DISCARD = 4
    CALL = 5
    PENALTY = 6
    RESTOCK = 7
    PASS = 8


@record
class Rules(Record):
    """`RummyRules`, with each choice as a number."""

    __annotations__ = RummyRules.number_types()


@record
class PublicMove(BaseMove):
    """A move as the table saw it."""

    cards: int
    """All that was picked up or melded, or the meld that `card` was laid off on."""


@record
class Decision(BaseDecision):
    """A move with what only its player saw."""

    cards: int
    held: int


@record
class HandResult(BaseHandResult):
    """How a hand ended. The counts are of the whole table."""

    went_out: Int32
    score: Annotated[list[Int32], MAX_PLAYERS]
    melds: Int32
    layoffs: Int32
    calls: Int32
    pick_ups: Int32
    cards_picked_up: Int32
    deepest_pick_up: Int32
    restocks: Int32
    shown: Annotated[list[int], MAX_PLAYERS]
    """The cards that each player was left with, unless the hand was dead."""


@record
class Trail(BaseTrail):
    """What the table has seen of a player in this hand."""

    hand_size: int
    put_down: int
    points_down: int


@record
class Public(BasePublic):
    """What every player knows."""

    circle: Annotated[list[Int8], MAX_PLAYERS]
    """The players in the order of play."""
    places: Annotated[list[Int8], MAX_PLAYERS]
    """Each player's place in `circle`."""
    turn_melds: int
    """The new melds of this turn."""
    may_go_rummy: bool
    """Whether going out in this turn would be going rummy."""
    to_place: int
    """The card of the pile that is about to go on the table, or NO_CARD."""
    runs: int
    starts: int
    sets: int
    """With `runs` and `starts`, the melds on the table as a `Layout` has them."""
    meld_count: int
    meld_cards: Annotated[list[Int8], 52 // 3]
    """One card of each meld, in the order that they were put down."""
    fits: int
    """The cards that could be laid off."""
    restocks: int
    restocked: int
    under: Annotated[list[int], 64]
    """For each card of the pile, the set of those under it."""
    trails: Annotated[list[Trail], MAX_PLAYERS]
    scores: Annotated[list[int], MAX_PLAYERS]
    moves: Annotated[list[PublicMove], 2 * MAX_TURNS + SPARE_MOVES]
    result: HandResult


@record
class Seat(BaseSeat):
    """What one player alone knows."""

    legal_takes: int
    rules: Rules


@record
class Table(BaseTable):
    """A whole game."""

    deal_key: int
    rules: Rules
    seats: Annotated[list[Seat], MAX_PLAYERS]
    public: Public
    entry: Decision
