"""Comparisons between matchups, which share their deals and so their errors.

Deal sets are dealt into a fixed number of blocks. Blocks are independent, and a block holds the
same deals in every matchup.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ginsim.stats import BLOCKS
from ginsim.stats.estimate import ALPHA, Estimate, around
from ginsim.stats.intervals import Totals, clopper_pearson, critical_value, rate

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class Blocks(NamedTuple):
    """A player's score in each block (2 a win, 1 a draw), and the most that it could have been."""

    score: Integers
    possible: Integers

    @classmethod
    def of(cls, scores: Sequence[int], deal_sets: Sequence[int], seats: int = 2) -> "Blocks":
        """From each block's score and number of deal sets. Blocks left off the end are empty."""
        padded = np.zeros((2, BLOCKS), np.int64)
        padded[0, : len(scores)] = scores
        padded[1, : len(deal_sets)] = deal_sets
        return cls(padded[0], 2 * seats * padded[1])

    @property
    def games(self) -> float:
        """The games played."""
        return int(self.possible.sum()) / 2

    @property
    def wins(self) -> float:
        """The games won, a draw counting a half."""
        return int(self.score.sum()) / 2

    def opposite(self) -> "Blocks":
        """The other side of a two-player matchup."""
        return Blocks(self.possible - self.score, self.possible)

    def errors(self) -> Floats:
        """What each block adds to the error of the win rate."""
        total, possible = 2 * self.wins, 2 * self.games
        return (self.score * possible - self.possible * total) / possible**2


def pooled_win_rate(matchups: Sequence[Blocks], alpha: float = ALPHA) -> Estimate:
    """The share of games won over several matchups."""
    score, possible = np.sum(matchups, axis=0).tolist()
    return rate(Totals.of(score, possible), alpha, step=2)


def paired_difference(
    first: Blocks, second: Blocks, deal_sets: int, alpha: float = ALPHA
) -> Estimate:
    """The first win rate less the second, where both played at least `deal_sets` shared sets."""
    value = first.wins / first.games - second.wins / second.games
    units = min(deal_sets, BLOCKS)
    if units < 2:
        return Estimate(value)
    error = float(np.linalg.norm(first.errors() - second.errors())) * (units / (units - 1)) ** 0.5
    # Bots that seldom or never differed here may still differ on deals too rare to have come up.
    unseen = clopper_pearson(0, deal_sets, alpha).high or 0.0
    half_width = float(np.hypot(critical_value(units, alpha) * error, unseen))
    return around(value, half_width).clipped(-1.0, 1.0)
