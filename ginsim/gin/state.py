"""The records that hold a game of gin rummy. Players are known by their position in the matchup."""

from enum import IntEnum
from typing import Annotated

from ginsim.gin.rules import GinRules
from ginsim.native.records import Int8, Int32, Record, record
from ginsim.options import MAX_HANDS, MAX_TURNS
from ginsim.scoresheet import Counts, GameResult
from ginsim.seating import Mind, Policy, Watch

HAND_SIZE = 10
STOCK_SIZE = 31
MAX_MELDS = 3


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
    OVER = 4


class Action(IntEnum):
    """What a player did. Only the first four are public."""

    PASS = 0
    TAKE = 1
    DRAW = 2
    DISCARD = 3
    KNOCK = 4
    PLAY_ON = 5


class Outcome(IntEnum):
    """How a hand ended."""

    KNOCK = 0
    GIN = 1
    BIG_GIN = 2
    UNDERCUT = 3
    DEAD = 4


class Shutout(IntEnum):
    """The choices of the rule `shutout`."""

    NONE = 0
    DOUBLE_POINTS = 1
    DOUBLE_BONUS = 2


class Winner(IntEnum):
    """The choices of the rule `winner`."""

    GRAND_TOTAL = 0
    FIRST_TO_TARGET = 1


class NextDealer(IntEnum):
    """The choices of the rule `next_dealer`."""

    ALTERNATE = 0
    LOSER = 1
    WINNER = 2


class Layoffs(IntEnum):
    """The choices of the rule `layoffs`."""

    BEST = 0
    AFTER_MELDING = 1


@record
class Rules(Record):
    """`GinRules`, with each choice as a number."""

    __annotations__ = GinRules.number_types()


@record
class PublicMove(Record):
    """A move as both players saw it. A card from the stock is NO_CARD."""

    player: Int8
    action: Int8
    card: Int8


@record
class Decision(Record):
    """A move with what only its player saw, for replays. `held` is the hand before it."""

    turn: Int32
    player: Int32
    action: Int32
    card: Int32
    upcard: Int32
    stock_size: Int32
    held: int


@record
class Shown(Record):
    """The cards that a player showed at the end of a hand."""

    cards: int
    runs: int
    sets: int


@record
class HandResult(Record):
    """How a hand ended. Numbers that don't apply are -1."""

    dealer: Int32
    outcome: Int32
    knocker: Int32
    winner: Int32
    points: Int32
    turns: Int32
    knocker_deadwood: Int32
    defender_deadwood: Int32
    layoff_points: Int32
    capped: bool
    laid_off: int
    shown: Annotated[list[Shown], 2]


@record
class Trail(Record):
    """What a player has done with the pile in this hand, as sets of cards."""

    known: int
    taken: int
    discarded: int
    declined: int
    passed: int


@record
class Public(Record):
    """What both players know."""

    phase: int
    mover: int
    dealer: int
    turn: int
    knock_limit: int
    first_upcard: int
    upcard: int
    stock_size: int
    just_taken: int
    """The card that the mover can't discard, as a set."""
    pile_cards: int
    pile_size: int
    pile: Annotated[list[Int8], STOCK_SIZE + 1]
    trails: Annotated[list[Trail], 2]
    players: int
    single_hand: bool
    scores: Annotated[list[int], 2]
    boxes: Annotated[list[int], 2]
    hands_played: int
    move_count: int
    moves: Annotated[list[PublicMove], 2 * MAX_TURNS + 2]
    results: Annotated[list[HandResult], MAX_HANDS]


@record
class Seat(Record):
    """What one player alone knows."""

    position: int
    hand: int
    drawn: int
    declared: Annotated[list[int], MAX_MELDS]
    rules: Rules
    """A copy, so that writing to it can't change the game."""
    policy: Policy
    mind: Mind


@record
class Table(Record):
    """A whole game. The stock is the start of `pack`, and its top card comes last."""

    watch: Watch
    seed: int
    rules: Rules
    pack: Annotated[list[Int8], 52]
    seats: Annotated[list[Seat], 2]
    game_over: bool
    game: GameResult
    counts: Counts
    logging: bool
    log_size: int
    public: Public
    log: Annotated[list[Decision], 3 * MAX_TURNS + 2]
