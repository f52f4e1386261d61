"""Intervals that stay valid however often they are looked at.

The win rate's is the betting confidence sequence of Waudby-Smith and Ramdas. Throughout,
`scores[k]` is the number of deal sets in which a player scored k of a possible `len(scores) - 1`.
"""

from collections.abc import Sequence
from math import log, sqrt

import numpy as np
from scipy.special import ndtr

from ginsim.stats.estimate import ALPHA, Estimate
from ginsim.stats.intervals import score_sums

_STAKES = 0.9 * 0.5 ** np.arange(10)
_EDGE = 1e-12
_TIGHTEST_NEAR = 100
"""Tunes `anytime_alpha`, whose intervals are tightest at about ten times this many units."""


def rules_out(scores: Sequence[int], rate: float, alpha: float = ALPHA) -> bool:
    """Whether the `confidence_sequence` excludes a win rate. It needn't find the ends."""
    return _log_wealth(scores, rate) > -log(alpha)


def confidence_sequence(scores: Sequence[int], alpha: float = ALPHA) -> Estimate:
    """The win rate, and every value that betting against has not multiplied a stake by 1/alpha."""
    deal_sets, total, _ = score_sums(scores)
    if not deal_sets:
        return Estimate()
    value = total / (deal_sets * (len(scores) - 1))
    if deal_sets < 2:
        return Estimate(value)
    return Estimate(value, _bound(scores, value, 0.0, alpha), _bound(scores, value, 1.0, alpha))


def anytime_alpha(units: int, alpha: float = ALPHA) -> float:
    """The level at which a plain interval may be read at a stop that depended on the data.

    This is Robbins's normal-mixture boundary. It serves points and per-hand rates, which have
    no table of scores to bet on.
    """
    time = max(units, 1) / _TIGHTEST_NEAR
    errors = sqrt((1 + 1 / time) * log((1 + time) / alpha**2))
    return max(2 * float(ndtr(-errors)), _EDGE)


def _bound(scores: Sequence[int], value: float, limit: float, alpha: float) -> float:
    """The end of the interval between `value` and `limit`. Wealth is convex, so there is one."""
    from scipy.optimize import brentq  # Slow to import, and most runs never come here.

    def excess(rate: float) -> float:
        return _log_wealth(scores, min(max(rate, _EDGE), 1 - _EDGE)) + log(alpha)

    return limit if excess(limit) <= 0 else float(brentq(excess, value, limit))


def _log_wealth(scores: Sequence[int], rate: float) -> float:
    """The log of the mean wealth of twenty gamblers who bet that the win rate isn't `rate`."""
    bets = np.concatenate([_STAKES / rate, -_STAKES / (1 - rate)])
    gains = np.log1p(np.outer(bets, np.linspace(0, 1, len(scores)) - rate))
    return float(np.logaddexp.reduce(gains @ np.asarray(scores, float))) - log(len(bets))
