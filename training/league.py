"""Who the learner meets, and under which rules. It never meets eager, patient or greedy."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ginsim.bots.loading import loader
from ginsim.bots.naming import params
from ginsim.bots.naming.paths import BUNDLED
from ginsim.bots.seating.seats import seat
from ginsim.bots.strategy import Strategy
from ginsim.engine.base import Engine
from ginsim.games import registry
from ginsim.games.gin.engine import GinEngine


class Opponent(NamedTuple):
    """A bundled bot, or without a name the learner itself."""

    name: str = ""
    params: Mapping[str, int] = {}
    hasty: bool = False
    keenness: float = 0.0


class Setting(NamedTuple):
    """Rules to play under."""

    preset: str
    changes: Mapping[str, Any] = {}
    single_hand: bool = False


_OPPONENTS = (
    (Opponent(), 0.45),
    (Opponent(hasty=True), 0.04),
    (Opponent(keenness=10.0), 0.04),
    (Opponent(keenness=0.25), 0.05),
    (Opponent(keenness=-10.0), 0.02),
    (Opponent("marjj"), 0.17),
    (Opponent("simple"), 0.15),
    (Opponent("simple", {"knock_at": 5}), 0.05),
    (Opponent("simple", {"knock_at": 0}), 0.03),
)
_SETTINGS = (
    (Setting("eaai"), 0.5),
    (Setting("standard"), 0.14),
    (Setting("classic"), 0.08),
    (Setting("oklahoma"), 0.06),
    (Setting("straight"), 0.04),
    (Setting("standard", {"knock_limit": 30}), 0.01),
    (Setting("standard", {"gin_bonus": 0, "undercut_bonus": 0, "undercut_on_tie": False}), 0.01),
    (Setting("standard", {"gin_bonus": 50, "undercut_bonus": 50, "target": 250}), 0.01),
    (Setting("standard", single_hand=True), 0.15),
)
"""Shares are of games, so single hands are a small part of all hands."""


class League:
    """A table for each opponent and setting. The learner is the first player at all of them."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._tables = [
            (table_for(opponent, setting, int(random.integers(1 << 62))), opponent)
            for opponent, _ in _OPPONENTS
            for setting, _ in _SETTINGS
        ]
        self._shares = np.cumsum([a * b for _, a in _OPPONENTS for _, b in _SETTINGS])

    def pick(self) -> tuple[Engine, Opponent]:
        """Where the next game is played."""
        share = self._random.random() * self._shares[-1]
        return self._tables[int(np.searchsorted(self._shares, share))]


def table_for(opponent: Opponent, setting: Setting, seed: int) -> Engine:
    """An engine with the opponent in its second seat."""
    rules = registry.resolve(setting.preset, setting.changes)[1]
    engine = GinEngine(rules, 2, seed, setting.single_hand)
    if opponent.name:
        strategy = _load(opponent.name)
        seat(
            engine, 1, strategy, params.bind(opponent.name, strategy.params, opponent.params), True
        )
    return engine


@cache
def _load(name: str) -> Strategy:
    return Strategy(name, loader.read(BUNDLED / f"{name}.py")[0], GinEngine)
