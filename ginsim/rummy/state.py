"""The records that hold a game of Rummy. The player at position p has p + 1 on its left."""

from enum import IntEnum
from typing import Annotated

from ginsim.native.records import Int8, Int32, Record, record
from ginsim.options import MAX_HANDS, MAX_TURNS
from ginsim.rummy.rules import MOST_PENALTY, MOST_RESTOCKS, RummyRules
from ginsim.scoresheet import MAX_PLAYERS, Counts, GameResult
from ginsim.seating import Mind, Policy, Watch

STOCK = -1
"""The answer to `draw` that takes nothing from the pile."""

# A turn has a draw and a discard, and each card goes down once, perhaps at a penalty.
_MAX_MOVES = 2 * MAX_TURNS + 52 * (1 + MOST_PENALTY) + MOST_RESTOCKS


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
    OVER = 4


class Action(IntEnum):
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


class Outcome(IntEnum):
    """How a hand ended."""

    OUT_WITH_DISCARD = 0
    OUT_WITHOUT_DISCARD = 1
    WENT_RUMMY = 2
    STOCK_RAN_OUT = 3
    TURN_LIMIT = 4
    DEAD = 5


class Activity(IntEnum):
    """What is counted for each player."""

    MELDS = 0
    LAYOFFS = 1
    CALLS = 2
    PICK_UPS = 3
    CARDS_PICKED_UP = 4
    WENT_OUT = 5


class MeldsPerTurn(IntEnum):
    """The choices of the rule `melds_per_turn`."""

    UNLIMITED = 0
    ONE = 1


@record
class Rules(Record):
    """`RummyRules`, with each choice as a number."""

    __annotations__ = RummyRules.number_types()


@record
class PublicMove(Record):
    """A move as the table saw it. A card from the stock is NO_CARD."""

    player: Int8
    action: Int8
    card: Int8
    cards: int


@record
class Decision(Record):
    """A move with what only its player saw, for replays. `held` is the hand before it."""

    turn: Int32
    player: Int32
    action: Int32
    card: Int32
    upcard: Int32
    stock_size: Int32
    cards: int
    """All that was picked up or melded, or the meld that `card` was laid off on."""
    held: int


@record
class HandResult(Record):
    """How a hand ended. The counts are of the whole table."""

    dealer: Int32
    outcome: Int32
    went_out: Int32
    winner: Int32
    """Who alone scored most, or NOBODY."""
    points: Int32
    """The highest score."""
    turns: Int32
    score: Annotated[list[Int32], MAX_PLAYERS]
    melds: Int32
    layoffs: Int32
    calls: Int32
    pick_ups: Int32
    cards_picked_up: Int32
    deepest_pick_up: Int32
    restocks: Int32
    capped: bool
    shown: Annotated[list[int], MAX_PLAYERS]
    """The cards that each player was left with, unless the hand was dead."""


@record
class Trail(Record):
    """What the table has seen of a player in this hand."""

    hand_size: int
    known: int
    taken: int
    discarded: int
    declined: int
    put_down: int
    points_down: int


@record
class Public(Record):
    """What every player knows."""

    phase: int
    mover: int
    dealer: int
    turn: int
    turn_melds: int
    """The new melds of this turn."""
    may_go_rummy: bool
    """Whether going out in this turn would be going rummy."""
    just_taken: int
    """The card that the mover took from the pile in this turn, as a set."""
    to_place: int
    """The card of the pile that is about to go on the table, or NO_CARD."""
    runs: int
    starts: int
    sets: int
    """With `runs` and `starts`, the melds on the table as a `Layout` has them."""
    fits: int
    """The cards that could be laid off."""
    stock_size: int
    restocks: int
    restocked: int
    upcard: int
    pile_cards: int
    pile_size: int
    pile: Annotated[list[Int8], 52]
    under: Annotated[list[int], 64]
    """For each card of the pile, the set of those under it."""
    trails: Annotated[list[Trail], MAX_PLAYERS]
    players: int
    single_hand: bool
    scores: Annotated[list[int], MAX_PLAYERS]
    hands_played: int
    move_count: int
    moves: Annotated[list[PublicMove], _MAX_MOVES]
    results: Annotated[list[HandResult], MAX_HANDS]


@record
class Seat(Record):
    """What one player alone knows."""

    position: int
    hand: int
    drawn: int
    legal_takes: int
    rules: Rules
    """A copy, so that writing to it can't change the game."""
    policy: Policy
    mind: Mind


@record
class Table(Record):
    """A whole game. The stock is the start of `pack`, and its top card comes last."""

    watch: Watch
    seed: int
    deal_key: int
    rules: Rules
    pack: Annotated[list[Int8], 52]
    seats: Annotated[list[Seat], MAX_PLAYERS]
    game_over: bool
    game: GameResult
    counts: Counts
    logging: bool
    log_size: int
    public: Public
    log: Annotated[list[Decision], _MAX_MOVES]
