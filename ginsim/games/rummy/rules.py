"""The options and presets of basic Rummy and 500 Rum."""

from typing import Annotated

from pydantic import Field

from ginsim.engine.spec import Game
from ginsim.options import Choice, MaxHands, MaxTurns, Options, Target

MOST_RESTOCKS = 100
MOST_PENALTY = 10


class Outcome(Choice):
    """How a hand ended."""

    OUT_WITH_DISCARD = 0
    OUT_WITHOUT_DISCARD = 1
    WENT_RUMMY = 2
    STOCK_RAN_OUT = 3
    TURN_LIMIT = 4
    DEAD = 5


class Activity(Choice):
    """What is counted for each player."""

    MELDS = 0
    LAYOFFS = 1
    CALLS = 2
    PICK_UPS = 3
    CARDS_PICKED_UP = 4
    WENT_OUT = 5


class MeldsPerTurn(Choice):
    """The choices of the rule `melds_per_turn`."""

    UNLIMITED = 0
    ONE = 1

    def __str__(self) -> str:
        return ("unlimited", "1")[self]


class SeatOrder(Choice):
    """The choices of the rule `seat_order`."""

    AS_NAMED = 0
    SHUFFLED = 1


class RummyRules(Options):
    """The defaults are basic Rummy."""

    max_players: int = Field(default=6, ge=2, le=6, description="Most players at a table")
    two_player_deal: int = Field(
        default=10, ge=3, le=15, description="Cards dealt to each of two players"
    )
    aces_high: bool = Field(default=False, description="An ace may follow a king, and counts 15")
    deep_pick_ups: bool = Field(
        default=False, description="A card under the top of the pile may be taken"
    )
    melds_per_turn: Annotated[str, MeldsPerTurn] = Field(
        default="unlimited", description="New melds that a turn may make"
    )
    must_discard: bool = Field(default=False, description="Going out needs a last discard")
    going_rummy: bool = Field(default=True, description="Going out in one turn scores double")
    score_melds: bool = Field(
        default=False, description="Everyone scores cards put down less cards held"
    )
    max_restocks: int = Field(
        default=1, ge=0, le=MOST_RESTOCKS, description="Times that the pile becomes a new stock"
    )
    reshuffle: bool = Field(default=True, description="The pile is shuffled to make a new stock")
    call_rummy: bool = Field(default=False, description="A discard that fits a meld may be called")
    call_penalty: int = Field(
        default=2, ge=0, le=MOST_PENALTY, description="Cards drawn when a discard is called"
    )
    seat_order: Annotated[str, SeatOrder] = Field(
        default="shuffled", description="Who plays after whom in each deal set"
    )
    target: Target = 100
    max_turns: MaxTurns = 200
    max_hands: MaxHands = 1_000


def _forfeit_points(rules: RummyRules, single_hand: bool) -> int:
    pack = 396 if rules.aces_high else 340
    return pack * (1 + rules.going_rummy) + (0 if single_hand else rules.target)


RUMMY = Game(
    name="rummy",
    title="Rummy",
    play_version=1,
    rules=RummyRules,
    presets={
        "rummy": {},
        "rum500": {
            "max_players": 4,
            "two_player_deal": 13,
            "aces_high": True,
            "deep_pick_ups": True,
            "going_rummy": False,
            "score_melds": True,
            "max_restocks": 0,
            "call_rummy": True,
            "call_penalty": 0,
            "target": 500,
        },
    },
    outcomes=Outcome.labels(out_without_discard="Out, no discard", dead="Dead hand"),
    baselines=("random", "greedy", "tactician"),
    forfeit_points=_forfeit_points,
    most_players=lambda rules: int(rules.max_players),
    bundled="rummy",
    activities=Activity.labels(pick_ups="Pick-ups"),
)
