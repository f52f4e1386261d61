"""Ranks the strategies of a match or tournament, or the points of a sweep."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

from ginsim.engine.spec import Game
from ginsim.options import spell_pairs
from ginsim.reporting.matchups import Sample
from ginsim.reporting.text import Json
from ginsim.stats.blocks import paired_difference, pooled_win_rate
from ginsim.stats.comparisons import Edge, holm, rank_ranges
from ginsim.stats.estimate import ALPHA, Estimate, average
from ginsim.stats.ratings import Pairing, Ratings, linked, rate_players

Seat = tuple[Sample, int]
"""A matchup, and a player's place in it."""


def of_strategies(game: Game, samples: list[Sample], matchups: list[Json]) -> list[Json]:
    """One row for each strategy, strongest first. Those with no usable games come last."""
    seats: dict[str, list[Seat]] = {name: [] for sample in samples for name in sample.names}
    usable = [sample for sample in samples if sample.usable]
    for sample in usable:
        for place, name in enumerate(sample.names):
            seats[name].append((sample, place))
    rows = [_row(name, game, own, matchups) for name, own in seats.items()]
    if len(samples[0].names) > 2:
        ranked = rows if usable else []
        _rank(ranked, "win_rate", _ahead_at_table(usable[0]) if usable else [])
    else:
        rated, ratings = _ratings(list(seats), usable)
        for row in rows:
            row["elo"] = Estimate()._asdict()
        for player, elo in zip(rated, ratings.elo, strict=True):
            rows[player]["elo"] = elo._asdict()
        _rank([rows[player] for player in rated], "elo", ratings.ahead)
    return _by_rank(rows)


def of_points(game: Game, samples: list[Sample], matchups: list[Json]) -> list[Json]:
    """One row for each point of a sweep, by the first player's win rate."""
    rows = [
        {
            **_row(spell_pairs(matchup["point"]), game, [(sample, 0)] * sample.usable, matchups),
            "matchup": sample.number,
            "point": matchup["point"],
            "difference_from_best": Estimate()._asdict(),
            "could_be_best": None,
        }
        for sample, matchup in zip(samples, matchups, strict=True)
    ]
    usable = [sample for sample in samples if sample.usable]
    usable.sort(key=lambda sample: -rows[sample.number]["win_rate"]["value"])
    for rank, sample in enumerate(usable, 1):
        gap = Estimate(0.0) if rank == 1 else _difference(sample, usable[0], len(usable))
        rows[sample.number].update(
            rank=rank, difference_from_best=gap._asdict(), could_be_best=not gap.below(0)
        )
    return _by_rank(rows)


def best_point(samples: list[Sample], standings: list[Json]) -> Json | None:
    """A sweep's best point, with an interval that holds whichever point had come out on top."""
    best = standings[0]
    if best["rank"] is None:
        return None
    win_rate = samples[best["matchup"]].win_rate(0, ALPHA / len(samples))
    return {"matchup": best["matchup"], "point": best["point"], "win_rate": win_rate._asdict()}


def _row(name: str, game: Game, seats: Sequence[Seat], matchups: list[Json]) -> Json:
    """A player's figures, averaged over its matchups."""
    tables = [matchups[sample.number] for sample, _ in seats]
    players = [matchups[sample.number]["players"][place] for sample, place in seats]
    keys = ["win_rate", "margin", "points_per_hand"]
    keys += [f"{outcome}_rate" for outcome in game.winning_outcomes]
    keys += [f"{activity}_per_hand" for activity in game.activities]
    columns = {key: [player[key] for player in players] for key in keys}
    for outcome in game.outcomes:
        columns.setdefault(f"{outcome}_rate", [table["outcome_rates"][outcome] for table in tables])
    estimates = {key: average([Estimate(**e) for e in column]) for key, column in columns.items()}
    if len(seats) > 1 and seats[0][0].watched_at is None:
        sides = [s.blocks().opposite() if place else s.blocks() for s, place in seats]
        # Blocks give the tighter interval, except that they are too few to bound a clean sweep.
        estimates["win_rate"] = min(pooled_win_rate(sides), estimates["win_rate"], key=_width)
    return {
        "name": name,
        "rank": None,
        "rank_range": None,
        "games": sum(table["games"] for table in tables),
        "elo": None,
        **{key: estimate._asdict() for key, estimate in estimates.items()},
    }


def _width(rate: Estimate) -> float:
    return (rate.high or 1) - (rate.low or 0)


def _ratings(names: list[str], samples: list[Sample]) -> tuple[list[int], Ratings]:
    """The players that games link to one another, and their ratings."""
    pairs = [(names.index(sample.names[0]), names.index(sample.names[1])) for sample in samples]
    rated = linked(pairs)
    pairings = [
        Pairing(rated.index(first), rated.index(second), sample.blocks(), sample.win_rate())
        for (first, second), sample in zip(pairs, samples, strict=True)
        if first in rated
    ]
    return rated, rate_players(len(rated), pairings) if rated else Ratings([], [])


def _ahead_at_table(sample: Sample) -> list[Edge]:
    """Who is ahead of whom. How shares vary together isn't kept, so intervals must not overlap."""

    def apart(pair: Edge, alpha: float) -> bool:
        first, second = (sample.win_rate(place, alpha) for place in pair)
        return second.high is not None and first.above(second.high)

    order = sorted(range(len(sample.names)), key=lambda seat: -(sample.win_rate(seat).value or 0))
    return holm(combinations(order, 2), apart)


def _rank(rows: list[Json], key: str, ahead: list[Edge]) -> None:
    for row, ranks in zip(rows, rank_ranges(len(rows), ahead), strict=True):
        row["rank_range"] = list(ranks)
    # Rounded, so that identical bots keep the order in which they were given.
    for rank, row in enumerate(sorted(rows, key=lambda row: -round(row[key]["value"], 9)), 1):
        row["rank"] = rank


def _by_rank(rows: list[Json]) -> list[Json]:
    return sorted(rows, key=lambda row: row["rank"] or len(rows) + 1)


def _difference(sample: Sample, best: Sample, points: int) -> Estimate:
    """The best was picked by looking, so the interval holds for all pairs of points at once."""
    shared = min(sample.tally.deal_sets, best.tally.deal_sets)
    paired = paired_difference(sample.blocks(), best.blocks(), shared, ALPHA / comb(points, 2))
    if sample.watched_at is None or paired.low is None:
        return paired
    # Points stop on different deals, and only their confidence sequences outlast that.
    own, top = sample.win_rate(), best.win_rate()
    low, high = (own.low or 0) - (top.high or 1), (own.high or 1) - (top.low or 0)
    return Estimate(paired.value, low, high)
