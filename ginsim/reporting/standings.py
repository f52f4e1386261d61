"""Ranks the strategies of a match or tournament, or the points of a sweep."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb

import numpy as np

from ginsim.engine.spec import Game
from ginsim.options import spell_pairs
from ginsim.reporting.pooling import Seat, figures
from ginsim.reporting.text import Json, rules_of
from ginsim.running.samples import Sample, difference
from ginsim.stats import BLOCKS
from ginsim.stats.comparisons import Edge, holm, rank_ranges
from ginsim.stats.estimate import ALPHA, Estimate, around
from ginsim.stats.point_ratings import rate_by_points
from ginsim.stats.ratings import Pairing, Ratings, linked, rate_players


def of_strategies(game: Game, samples: list[Sample], matchups: list[Json]) -> list[Json]:
    """One row for each strategy, strongest first. Those with no games come last."""
    seats: dict[str, list[Seat]] = {name: [] for sample in samples for name in sample.names}
    usable = [sample for sample in samples if sample.usable]
    for sample in usable:
        for player, name in enumerate(sample.names):
            seats[name].append((sample, player))
    rows = [_row(name, game, own, matchups) for name, own in seats.items()]
    by_points = samples[0].by_points
    if len(samples[0].names) > 2:
        if usable:
            _rank(rows, "net_points" if by_points else "win_rate", _ahead_at_table(usable[0]))
        return _by_rank(rows)
    numbers = {name: number for number, name in enumerate(seats)}
    rated = linked([(numbers[each.names[0]], numbers[each.names[1]]) for each in usable])
    places = {rows[number]["name"]: place for place, number in enumerate(rated)}
    usable = [sample for sample in usable if sample.names[0] in places]
    pairs = [(places[sample.names[0]], places[sample.names[1]]) for sample in usable]
    for key, rate in [("elo", _elo), ("rating", _in_points)][: 1 + by_points]:
        ratings = rate(len(rated), pairs, usable) if rated else Ratings([], [])
        for row in rows:
            row[key] = (
                ratings.each[places[row["name"]]] if row["name"] in places else Estimate()
            )._asdict()
    _rank([rows[number] for number in rated], key, ratings.ahead)
    return _by_rank(rows)


def of_points(
    game: Game, samples: list[Sample], matchups: list[Json]
) -> tuple[list[Json], list[Json]]:
    """A row for each point of a sweep, and the best point under each setting of the rules.

    Points are ranked only against those under the same rules.
    """
    settings: dict[str, list[Sample]] = defaultdict(list)
    for sample, matchup in zip(samples, matchups, strict=True):
        settings[repr(rules_of(matchup["point"]))].append(sample)
    standings, best = [], []
    for group in settings.values():
        rows = {each.number: _point_row(game, each, matchups) for each in group}
        usable = sorted((s for s in group if s.usable), key=lambda s: -(s.result().value or 0))
        # The best was picked by looking, so the intervals hold for all pairs of points at once.
        alpha = ALPHA / len(settings) / max(comb(len(usable), 2), 1)
        for rank, sample in enumerate(usable, 1):
            gap = Estimate(0.0) if rank == 1 else difference([sample], usable[:1], alpha)
            rows[sample.number].update(
                rank=rank, difference_from_best=gap._asdict(), could_be_best=not gap.below(0)
            )
        standings += _by_rank(list(rows.values()))
        for top in usable[:1]:
            level = ALPHA / len(samples) if len(group) > 1 else ALPHA
            best.append(
                {
                    "matchup": top.number,
                    "point": matchups[top.number]["point"],
                    "win_rate": top.win_rate(0, level)._asdict(),
                    "net_points": top.net_points(0, level)._asdict(),
                }
            )
    return standings, best


def _point_row(game: Game, sample: Sample, matchups: list[Json]) -> Json:
    point = matchups[sample.number]["point"]
    return {
        **_row(spell_pairs(point), game, [(sample, 0)] * sample.usable, matchups),
        "opponent_forfeits": sum(map(sample.forfeits, range(1, len(sample.names)))),
        "matchup": sample.number,
        "point": point,
        "difference_from_best": Estimate()._asdict(),
        "could_be_best": None,
    }


def _row(name: str, game: Game, seats: Sequence[Seat], matchups: list[Json]) -> Json:
    return {
        "name": name,
        "rank": None,
        "rank_range": None,
        "games": sum(sample.tally["games"].y for sample, _ in seats),
        "forfeits": sum(sample.forfeits(player) for sample, player in seats),
        "elo": None,
        "rating": None,
        **{key: each._asdict() for key, each in figures(game, seats, matchups).items()},
    }


def _elo(players: int, pairs: list[Edge], samples: list[Sample]) -> Ratings:
    """A matchup that forfeits cut short counts as much as the longest. Else failing would pay."""
    longest = max(each.tally["games"].y for each in samples)
    pairings = []
    for pair, sample in zip(pairs, samples, strict=True):
        games, weight = sample.tally["games"].y, None
        if sample.forfeits(0) or sample.forfeits(1):
            weight = games + sample.unplayed if sample.watched_at is None else longest
        pairings.append(Pairing(*pair, sample.blocks(), sample.win_rate(), weight))
    return rate_players(players, pairings)


def _in_points(players: int, pairs: list[Edge], samples: list[Sample]) -> Ratings:
    errors = [each for sample in samples if (each := sample.errors()) is not None]
    sets = min([sample.tally.deal_sets for sample in samples if not sample.unplayed] or [2])

    def rate(leads: Iterable[Estimate]) -> Ratings:
        return rate_by_points(
            players,
            pairs,
            list(leads),
            min(sets, BLOCKS) if players > 2 else sets,
            np.array(errors) if len(errors) == len(samples) else None,
            simultaneous=samples[0].watched_at is not None,
        )

    ratings = rate(sample.net_points() for sample in samples)
    if any(sample.unplayed for sample in samples):
        return ratings._replace(ahead=rate(map(_left_to_chance, samples)).ahead)
    return ratings


def _left_to_chance(sample: Sample) -> Estimate:
    """A lead, for telling ranks apart. One bot's early end must not blur the ranks of the rest.

    The rules fix the unplayed hands. Chance decides only the others, and how many those are.
    """
    lead, played = sample.net_points().or_exact(), sample.tally["games"].y
    if not sample.unplayed:
        return lead
    reach = played / (played + sample.unplayed) * (lead.width / 2 + 2 * sample.forfeit_points)
    return around(lead.value or 0, min(reach, lead.width / 2))


def _ahead_at_table(sample: Sample) -> list[Edge]:
    """Who is ahead of whom. How results vary together isn't kept, so intervals must not overlap."""

    def apart(pair: Edge, alpha: float) -> bool:
        by_forfeit = pair[1] in sample.lost_by and pair[0] not in sample.lost_by
        return by_forfeit or sample.result(pair[0], alpha).is_above(sample.result(pair[1], alpha))

    order = sorted(range(len(sample.names)), key=lambda seat: -(sample.result(seat).value or 0))
    return holm(combinations(order, 2), apart)


def _rank(rows: list[Json], key: str, ahead: list[Edge]) -> None:
    for row, ranks in zip(rows, rank_ranges(len(rows), ahead), strict=True):
        row["rank_range"] = list(ranks)
    # Rounded, so that identical bots keep the order in which they were given.
    for rank, row in enumerate(sorted(rows, key=lambda row: -round(row[key]["value"], 9)), 1):
        row["rank"] = rank


def _by_rank(rows: list[Json]) -> list[Json]:
    return sorted(rows, key=lambda row: row["rank"] or len(rows) + 1)
