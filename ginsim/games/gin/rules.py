"""The options and presets of gin rummy."""

from typing import Annotated

from pydantic import Field

from ginsim.engine.spec import Game
from ginsim.options import Bonus, Choice, MaxHands, MaxTurns, Options, Target


class Outcome(Choice):
    """How a hand ended."""

    KNOCK = 0
    GIN = 1
    BIG_GIN = 2
    UNDERCUT = 3
    DEAD = 4


class Shutout(Choice):
    """The choices of the rule `shutout`."""

    NONE = 0
    DOUBLE_POINTS = 1
    DOUBLE_BONUS = 2


class Winner(Choice):
    """The choices of the rule `winner`."""

    GRAND_TOTAL = 0
    FIRST_TO_TARGET = 1


class NextDealer(Choice):
    """The choices of the rule `next_dealer`."""

    ALTERNATE = 0
    LOSER = 1
    WINNER = 2


class Layoffs(Choice):
    """The choices of the rule `layoffs`."""

    BEST = 0
    AFTER_MELDING = 1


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
    shutout: Annotated[str, Shutout] = Field(
        default="double_points", description="What doubles if the loser won no hand"
    )
    winner: Annotated[str, Winner] = Field(default="grand_total", description="Who wins the game")
    next_dealer: Annotated[str, NextDealer] = Field(
        default="alternate", description="Who deals after a scored hand"
    )
    layoffs: Annotated[str, Layoffs] = Field(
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


def _forfeit_points(rules: GinRules, single_hand: bool) -> int:
    """Ten cards count at most 98. A whole game is lost as a shutout that took ten hands."""
    bonus = max(rules.gin_bonus, rules.big_gin_bonus * rules.big_gin, rules.undercut_bonus)
    hand = (100 + bonus) * (1 + rules.spade_doubles)
    bonuses = rules.game_bonus * (1 + (rules.shutout == "double_bonus")) + 10 * rules.box_bonus
    doubled = 1 + (rules.shutout == "double_points")
    return hand if single_hand else (rules.target + hand) * doubled + bonuses


GIN = Game(
    name="gin",
    title="gin rummy",
    play_version=1,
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
    outcomes=Outcome.labels(dead="Dead hand"),
    bundled="",
    forfeit_points=_forfeit_points,
    baselines=("random", "simple", "greedy"),
)
