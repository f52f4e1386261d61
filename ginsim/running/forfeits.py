"""What a fault costs: its game, and after too many of them the rest of the matchup."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil
from typing import Literal, NamedTuple

IN_A_ROW = 20
MOST_SLOW = 30
"""Overruns and crashes of one player. Each takes a second or more to deal with."""
_OVERRUN_SECONDS = 60

Cause = Literal["error", "timeout", "crash", "memory"]


class Forfeit(NamedTuple):
    """A game that a player lost by a fault, after `hand` hands of it were finished."""

    game: int
    hand: int
    player: int
    cause: Cause = "error"
    decision: int = 0
    """Its number within the game."""


def most_overruns(timeout: float) -> int:
    """How many end a matchup, so that waiting for them takes minutes at the most."""
    return min(max(ceil(_OVERRUN_SECONDS / timeout), 2), MOST_SLOW)


@dataclass
class Strikes:
    """Counts a matchup's forfeits in the order of its games."""

    timeout: float
    streak: list[Forfeit] = field(default_factory=list)
    slow: Counter[int] = field(default_factory=Counter)
    overruns: Counter[int] = field(default_factory=Counter)

    def add(self, forfeit: Forfeit) -> list[int]:
        """If the matchup ends here, the players who forfeit its other games, taking turns."""
        unbroken = self.streak and self.streak[-1].game == forfeit.game - 1
        self.streak = [*(self.streak[1 - IN_A_ROW :] if unbroken else []), forfeit]
        player = forfeit.player
        self.slow[player] += forfeit.cause != "error"
        self.overruns[player] += forfeit.cause == "timeout"
        if len(self.streak) == IN_A_ROW:
            return [each.player for each in self.streak]
        spent = self.slow[player] >= MOST_SLOW or self.overruns[player] >= most_overruns(
            self.timeout
        )
        return [player] if spent else []
