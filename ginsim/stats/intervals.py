"""Means, ratios and rates with their intervals, from integer sums over independent units.

The unit is the deal set, or a block of them: never the single game or hand.
"""

from collections.abc import Sequence
from math import sqrt
from operator import mul
from typing import NamedTuple

from scipy.special import betaincinv, ndtri, stdtrit

from ginsim.stats.estimate import ALPHA, Estimate, around

FEW_EVENTS = 30
"""Below this count the normal approximation is too optimistic."""


class Totals(NamedTuple):
    """Sums over n units, each of which has a count y out of a size d."""

    n: int
    y: int
    yy: int
    d: int
    dd: int
    yd: int

    @classmethod
    def of(cls, counts: Sequence[int], sizes: Sequence[int]) -> "Totals":
        """The sums over the units given. A unit of size 0 is no unit."""
        return cls(
            n=sum(map(bool, sizes)),
            y=sum(counts),
            yy=sum(map(mul, counts, counts)),
            d=sum(sizes),
            dd=sum(map(mul, sizes, sizes)),
            yd=sum(map(mul, counts, sizes)),
        )

    @classmethod
    def even(cls, n: int, total: int, squares: int, size: int) -> "Totals":
        """The sums over n units that all have the same size."""
        return cls(n, total, squares, n * size, n * size * size, total * size)

    def standard_error(self) -> float:
        """The standard error of y/d, for two units or more."""
        # In whole numbers, so that billions of hands lose nothing and "no variance" is exact.
        spread = self.yy * self.d**2 - 2 * self.y * self.d * self.yd + self.y**2 * self.dd
        return sqrt(self.n * spread / ((self.n - 1) * self.d**4))


def critical_value(units: int | None = None, alpha: float = ALPHA) -> float:
    """The standard errors on each side of an interval: Student's t, or normal without `units`."""
    return -float(ndtri(alpha / 2) if units is None else stdtrit(units - 1, alpha / 2))


def mean(n: int, total: int, squares: int, *, per: int = 1, alpha: float = ALPHA) -> Estimate:
    """The mean of n values, from their sum and the sum of their squares, divided by `per`."""
    return ratio(Totals.even(n, total, squares, per), alpha)


def ratio(totals: Totals, alpha: float = ALPHA) -> Estimate:
    """Σy/Σd, such as points per hand. Units that are all alike give no interval."""
    if not totals.d:
        return Estimate()
    value = totals.y / totals.d
    error = totals.standard_error() if totals.n > 1 else 0
    return around(value, critical_value(totals.n, alpha) * error) if error else Estimate(value)


def rate(totals: Totals, alpha: float = ALPHA, *, step: int = 1) -> Estimate:
    """Σy/Σd where y counts events among d trials, in units of 1/`step` of an event."""
    if totals.n < 2 or not totals.d:
        return ratio(totals)
    return rate_around(
        totals.y / totals.d, totals.standard_error(), totals.n, totals.d / step, alpha
    )


def rate_around(value: float, error: float, units: int, trials: float, alpha: float) -> Estimate:
    """The interval of a rate with this standard error, which rests on so many units and trials."""
    if not error and 0 < value < 1:
        return clopper_pearson(value, units, alpha)
    events = min(value, 1 - value) * trials
    if events < FEW_EVENTS:
        effective = min(trials, value * (1 - value) / error**2) if error else trials
        # A few events seldom show how much they come in clumps, so they count for a little less.
        return clopper_pearson(value, effective * (events + 1) / (events + 2), alpha)
    width = critical_value(units, alpha)
    if (error * trials) ** 2 < FEW_EVENTS:
        # Near-equal bots split almost every pair, and the few others understate the variance.
        # As in Agresti and Coull's interval, a few imagined ones make up for it.
        error = sqrt(error**2 + (width / trials) ** 2)
    return around(value, width * error).clipped(0.0, 1.0)


def win_rate(
    deal_sets: int, score: int, squares: int, *, seats: int = 2, alpha: float = ALPHA
) -> Estimate:
    """The share of games won, from the sums of each deal set's score: 2 a win and 1 a draw."""
    return rate(Totals.even(deal_sets, score, squares, 2 * seats), alpha, step=2)


def score_sums(scores: Sequence[int]) -> tuple[int, int, int]:
    """The count, sum and sum of squares of values of which `scores[k]` equal k."""
    n, total, squares = (sum(c * k**power for k, c in enumerate(scores)) for power in range(3))
    return n, total, squares


def clopper_pearson(share: float, trials: float, alpha: float = ALPHA) -> Estimate:
    """The exact binomial interval for a share of `trials`, which need not be a whole number."""
    hits, misses = share * trials, (1 - share) * trials
    low = float(betaincinv(hits, misses + 1, alpha / 2)) if hits else 0.0
    high = 1 - float(betaincinv(misses, hits + 1, alpha / 2)) if misses else 1.0
    return Estimate(share, low, high)
