"""A strategy's figures over all of its matchups, which share their deals."""

from collections.abc import Sequence
from math import hypot, inf

import numpy as np

from ginsim.engine.spec import Game
from ginsim.reporting.text import Json
from ginsim.running.samples import Sample
from ginsim.stats import GROUPS
from ginsim.stats.blocks import Integers, pooled
from ginsim.stats.estimate import Estimate, average

Seat = tuple[Sample, int]
"""A matchup, and one of its players."""


def figures(game: Game, seats: Sequence[Seat], matchups: list[Json]) -> dict[str, Estimate]:
    """Each figure's mean over the matchups, so that every opponent counts the same."""
    counts = {"win_rate": "players.{}.score", "margin": "players.{}.margin"}
    counts |= {"net_points": "players.{}.margin", "points_per_hand": "players.{}.points"}
    counts |= {f"{name}_rate": f"players.{{}}.won.{name}" for name in game.winning_outcomes}
    counts |= {f"{name}_per_hand": f"players.{{}}.{name}" for name in game.activities}
    for name in game.outcomes:
        counts.setdefault(f"{name}_rate", f"outcomes.{name}")
    # Where matchups stop early, their biases add up, and only their own intervals allow for that.
    fixed = len(seats) > 1 and seats[0][0].watched_at is None
    grouped = fixed and all(sample.tally.groups for sample, _ in seats)
    estimates = {}
    for key, count in counts.items():
        tables = [(matchups[sample.number], player) for sample, player in seats]
        own = [
            Estimate(**(table["players"][p].get(key) or table["outcome_rates"][key[:-5]]))
            for table, p in tables
        ]
        if key in ("win_rate", "margin", "net_points") and (
            grouped or (fixed and key == "win_rate")
        ):
            estimates[key] = _per_game(seats, count, own)
        elif grouped:
            estimates[key] = _per_hand(seats, count, rate=key.endswith("_rate"))
        elif any(each.low is not None for each in own):
            estimates[key] = average([each.or_exact() for each in own])
        else:
            estimates[key] = average(own)
    return estimates | {
        f"{name}_per_hand": estimates[f"{name}_per_hand"].clipped(0.0, inf)
        for name in game.activities
    }


def _groups(seats: Sequence[Seat], count: str) -> Integers:
    rows = np.zeros((len(seats), GROUPS), np.int64)
    for row, (sample, player) in zip(rows, seats, strict=True):
        numbers = sample.tally.groups.get(count.format(player), [])
        row[: len(numbers)] = numbers
    return rows


def _per_hand(seats: Sequence[Seat], count: str, rate: bool) -> Estimate:
    """A matchup that faults cut short counts for as much of it as was played."""
    played = np.array([sample.tally.deal_sets for sample, _ in seats], float)
    return pooled(_groups(seats, count), _groups(seats, "hands"), played, 1 if rate else None)


def _per_game(seats: Sequence[Seat], count: str, own: list[Estimate]) -> Estimate:
    """A matchup with unplayed games brings its own interval, which rests on few of the deals."""
    is_rate = count.endswith("score")
    parts = [each for each, (sample, _) in zip(own, seats, strict=True) if sample.unplayed]
    if whole := [seat for seat in seats if not seat[0].unplayed]:
        if is_rate:
            sides = [s.blocks().opposite() if player else s.blocks() for s, player in whole]
            scores, sizes = np.array(sides).swapaxes(0, 1)
        else:
            scores, sizes = _groups(whole, count), _groups(whole, "games")
        mean = pooled(scores, sizes, np.ones(len(whole)), 2 if is_rate else None)
        if not parts:
            return mean
        parts.append(mean.map(lambda end: end * len(whole)))
    values, lows, highs = np.array([part.or_exact() for part in parts], float).T / len(seats)
    value, below, above = float(values.sum()), hypot(*(values - lows)), hypot(*(highs - values))
    return Estimate(value, value - below, value + above) if below or above else Estimate(value)
