"""The options and presets of basic Rummy and 500 Rum."""

from typing import Literal

from pydantic import Field

from ginsim.game import Game
from ginsim.options import MaxHands, MaxTurns, Options, Target

MOST_RESTOCKS = 100
MOST_PENALTY = 10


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
    melds_per_turn: Literal["unlimited", "1"] = Field(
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
    target: Target = 100
    max_turns: MaxTurns = 200
    max_hands: MaxHands = 1_000


RUMMY = Game(
    name="rummy",
    title="Rummy",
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
    outcomes={
        "out_with_discard": "Out with discard",
        "out_without_discard": "Out, no discard",
        "went_rummy": "Went rummy",
        "stock_ran_out": "Stock ran out",
        "turn_limit": "Turn limit",
        "dead": "Dead hand",
    },
    winning_outcomes=(
        *("out_with_discard", "out_without_discard", "went_rummy"),
        *("stock_ran_out", "turn_limit"),
    ),
    engine_module="ginsim.rummy.engine",
    baselines=("random", "greedy", "tactician"),
    most_players=lambda rules: int(rules.max_players),
    bundled="rummy",
    activities={
        "melds": "Melds",
        "layoffs": "Layoffs",
        "calls": "Calls",
        "pick_ups": "Pick-ups",
        "cards_picked_up": "Cards picked up",
        "went_out": "Went out",
    },
)
