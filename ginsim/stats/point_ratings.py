"""Ratings in points: a least-squares fit, in which a difference of ratings is an expected lead."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ginsim.stats.blocks import Floats
from ginsim.stats.comparisons import Edge, holm
from ginsim.stats.estimate import ALPHA, Estimate, around
from ginsim.stats.intervals import critical_value
from ginsim.stats.ratings import Ratings


def rate_by_points(
    players: int,
    pairs: Sequence[Edge],
    leads: Sequence[Estimate],
    units: int,
    errors: Floats | None = None,
    simultaneous: bool = False,
) -> Ratings:
    """Ratings that average 0, from the first player's lead in each pair, which link all players.

    The leads rest on at least so many `units`. Their `errors` by block say how they vary together.
    Without those the worst is assumed, and their intervals may be `simultaneous` already.
    """
    first, second = np.array(pairs).T
    shares = np.linalg.pinv(np.eye(players)[first] - np.eye(players)[second])
    values = shares @ np.array([lead.value for lead in leads])
    if units < 2:
        return Ratings([Estimate(value) for value in values.tolist()], [])
    arms = np.array([lead.or_exact().width / 2 for lead in leads])
    if errors is None:
        parts, order = shares * arms, 1
    else:
        sizes = np.linalg.norm(errors, axis=1)
        parts, order = shares * (arms / np.where(sizes > 0, sizes, 1)) @ errors, 2
    reach = np.array([np.linalg.norm(parts - own, order, axis=1) for own in parts])

    def differs(pair: Edge, alpha: float) -> bool:
        wider = 1 if simultaneous else critical_value(units, alpha) / critical_value(units, ALPHA)
        return bool(values[pair[0]] - values[pair[1]] > wider * reach[pair] + 1e-9)

    own = np.linalg.norm(parts, order, axis=1).tolist()
    each = [
        around(v, arm) if arm else Estimate(v) for v, arm in zip(values.tolist(), own, strict=True)
    ]
    return Ratings(each, holm(combinations(np.argsort(-values).tolist(), 2), differs))
