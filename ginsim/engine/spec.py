"""What the runner and the reports know about a game, without loading its engine."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ginsim.options import Options


@dataclass(frozen=True)
class Game:
    """One card game."""

    name: str
    """That of its package, whose module `engine` has the `ENGINE`."""
    title: str
    play_version: int
    """Raise it whenever the same seed, rules and bots could give other rows, be it through the
    deals, the rules, a view, the kit or a bundled bot's code. Rows of different play versions are
    never put together."""
    rules: type[Options]
    presets: Mapping[str, Mapping[str, Any]]
    """Each preset's differences from the defaults of `rules`."""
    outcomes: Mapping[str, str]
    """How a hand can end, by name, with a label for charts, in the engine's order."""
    bundled: str
    """The folder of this game's bots within a strategies folder."""
    baselines: tuple[str, ...]
    """The bundled bots that `ginsim check` plays a strategy against, the weakest first."""
    forfeit_points: Callable[[Any, bool], int]
    """What a forfeit loses by under these rules, in a game or (if True) in a single hand. It is
    more than playing on could lose, so that failing never pays."""
    most_players: Callable[[Any], int] = lambda rules: 2
    """How many a table seats under these rules."""
    activities: Mapping[str, str] = field(default_factory=dict)
    """Further counts kept for each player and reported per hand, with their labels."""

    @property
    def winning_outcomes(self) -> tuple[str, ...]:
        """The outcomes that one player achieves; each gives a `<name>_rate` per player."""
        return tuple(name for name in self.outcomes if name != "dead")
