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
from ginsim.stats.intervals import clopper_pearson, critical_value, rate_around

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
        return errors_of(self.score, self.possible)


def errors_of(counts: Integers, sizes: Integers) -> Floats:
    """What each block adds to the error of a ratio. The last axis is the block."""
    total, size = (each.sum(axis=-1, keepdims=True).astype(float) for each in (counts, sizes))
    return np.asarray((counts * size - sizes * total) / np.maximum(size, 1) ** 2)


def pooled(
    counts: Integers,
    sizes: Integers,
    weights: Floats,
    step: int | None = None,
    alpha: float = ALPHA,
) -> Estimate:
    """The weighted mean of a ratio over matchups, each a row of counts and of sizes by block.

    With `step` it is a rate, in which so many of the count make one event.
    """
    totals, used = sizes.sum(axis=1), (sizes > 0).sum(axis=1)
    if not (weights := weights * (totals > 0)).any():
        return Estimate()
    weights, totals, units = weights / weights.sum(), np.maximum(totals, 1), int(used.max())
    value = float(
        np.clip(weights @ (ratios := counts.sum(axis=1) / totals), ratios.min(), ratios.max())
    )
    if units < 2:
        return Estimate(value)
    unbiased = np.sqrt(used / np.maximum(used - 1, 1))
    error = float(np.linalg.norm((weights * unbiased) @ errors_of(counts, sizes)))
    if step:
        return rate_around(value, error, units, 1 / float(weights**2 @ (step / totals)), alpha)
    return around(value, critical_value(units, alpha) * error) if error else Estimate(value)


def paired(value: float, errors: Floats, deal_sets: int, alpha: float, share: bool) -> Estimate:
    """A difference of figures on at least so many shared deal sets, from its error by block."""
    units = min(deal_sets, BLOCKS)
    if units < 2:
        return Estimate(value)
    reach = (
        critical_value(units, alpha) * float(np.linalg.norm(errors)) * (units / (units - 1)) ** 0.5
    )
    if not share:
        return around(value, reach) if reach else Estimate(value)
    # Bots that seldom or never differed here may still differ on deals too rare to have come up.
    unseen = clopper_pearson(0, deal_sets, alpha).high or 0.0
    return around(value, float(np.hypot(reach, unseen))).clipped(-1.0, 1.0)


def paired_difference(
    first: Blocks, second: Blocks, deal_sets: int, alpha: float = ALPHA
) -> Estimate:
    """The first win rate less the second, where both played at least `deal_sets` shared sets."""
    value = first.wins / first.games - second.wins / second.games
    return paired(value, first.errors() - second.errors(), deal_sets, alpha, share=True)
