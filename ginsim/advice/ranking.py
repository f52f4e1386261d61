"""Turns the playouts of a position into its moves in order, with intervals."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ginsim.advice.messages import Tried
from ginsim.stats.estimate import ALPHA, Estimate
from ginsim.stats.intervals import clopper_pearson, mean

CHANCES = ("win", "gin", "knock", "undercut")


def rank(tried: Tried) -> dict[str, Any]:
    """The position, the number of worlds, and the moves from the most expected points down."""
    points = tried.playouts["points"].astype(np.int64)
    order = np.argsort(-points.sum(axis=0), kind="stable").tolist()
    # The best is picked from these same worlds, so the differences share one chance of a miss.
    alpha = ALPHA / max(len(order) - 1, 1)
    moves = []
    for index in order:
        move, playouts = tried.moves[index]._asdict(), tried.playouts[:, index]
        estimates = {
            "points": _mean(points[:, index], ALPHA),
            "vs_best": _mean(points[:, index] - points[:, order[0]], alpha),
            **{key: clopper_pearson(float(playouts[key].mean()), len(points)) for key in CHANCES},
        }
        figures = {key: estimate._asdict() for key, estimate in estimates.items()}
        moves.append({"move": move.pop("text"), **move, **figures})
    return tried.facts | {"samples": len(points), "moves": moves}


def _mean(values: NDArray[np.int64], alpha: float) -> Estimate:
    return mean(len(values), int(values.sum()), int(values @ values), alpha=alpha)
