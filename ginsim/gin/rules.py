"""The options and presets of gin rummy."""

from typing import Literal

from pydantic import Field

from ginsim.game import Game
from ginsim.options import Bonus, MaxHands, MaxTurns, Options, Target


class GinRules(Options):
    """The defaults are the `standard` preset."""

    knock_limit: int = Field(default=10, ge=0, le=100, description="Most deadwood that may knock")
    gin_bonus: Bonus = Field(default=25, description="Bonus for gin")
    big_gin: bool = Field(default=True, description="Eleven melded cards win without a discard")
    big_gin_bonus: Bonus = Field(default=31, description="Bonus for big gin, in place of gin's")
    undercut_bonus: Bonus = Field(default=25, description="Bonus for an undercut")
    undercut_on_tie: bool = Field(default=True, description="Equal deadwood is an undercut")
    target: Target = 100
    game_bonus: Bonus = Field(default=100, description="Bonus for reaching the target")
    box_bonus: Bonus = Field(
        default=25, description="Bonus for each hand won, at the end of the game"
    )
    shutout: Literal["none", "double_points", "double_bonus"] = Field(
        default="double_points", description="What doubles if the loser won no hand"
    )
    winner: Literal["grand_total", "first_to_target"] = Field(
        default="grand_total", description="Who wins the game"
    )
    next_dealer: Literal["alternate", "loser", "winner"] = Field(
        default="alternate", description="Who deals after a scored hand"
    )
    layoffs: Literal["best", "after_melding"] = Field(
        default="best", description="Whether the defender melds with layoffs in mind"
    )
    upcard_limit: bool = Field(
        default=False, description="The first upcard's value is the knock limit"
    )
    ace_means_gin: bool = Field(default=False, description="An ace as first upcard allows only gin")
    spade_doubles: bool = Field(
        default=False, description="A spade as first upcard doubles the hand"
    )
    max_turns: MaxTurns = 200
    max_hands: MaxHands = 1_000


GIN = Game(
    name="gin",
    title="gin rummy",
    rules=GinRules,
    presets={
        "standard": {},
        "classic": {
            "gin_bonus": 20,
            "big_gin": False,
            "undercut_bonus": 10,
            "box_bonus": 20,
            "shutout": "double_bonus",
            "winner": "first_to_target",
            "next_dealer": "loser",
        },
        "eaai": {
            "big_gin": False,
            "game_bonus": 0,
            "box_bonus": 0,
            "shutout": "none",
            "winner": "first_to_target",
            "layoffs": "after_melding",
        },
        "straight": {"knock_limit": 0},
        "oklahoma": {
            "target": 150,
            "upcard_limit": True,
            "ace_means_gin": True,
            "spade_doubles": True,
        },
    },
    outcomes={
        "knock": "Knock",
        "gin": "Gin",
        "big_gin": "Big gin",
        "undercut": "Undercut",
        "dead": "Dead hand",
    },
    winning_outcomes=("knock", "gin", "big_gin", "undercut"),
    engine_module="ginsim.gin.engine",
    baselines=("random", "simple", "greedy"),
)
