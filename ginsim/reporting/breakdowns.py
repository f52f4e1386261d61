"""Tables of estimates that go beyond the summary: by turn, deadwood, score, deal and sample size.

Each has its keys, then `count` and `out_of` where it is a ratio, then `value`, `low` and `high`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from ginsim.reporting.rows import LEAST_POINTS, POINTS_BIN, RowCounts
from ginsim.running.samples import Sample, net_of
from ginsim.stats.blocks import Blocks, Integers, paired_difference
from ginsim.stats.estimate import ALPHA, Estimate
from ginsim.stats.intervals import Totals, rate, ratio, score_sums, win_rate
from ginsim.stats.sequential import anytime_alpha, confidence_sequence

EVERYONE = "All strategies"
BONUSES = "bonuses"
ROLES = ("non-dealer", "dealer")

_MOST_LOOKS = 60

Entry = tuple[Sequence[object], Integers, Integers]
"""A row's keys, its count by block and what that is out of."""


class Breakdowns:
    """The tables that recorded rows support."""

    def __init__(self, counts: RowCounts, samples: Sequence[Sample]) -> None:
        self._counts = counts
        self._alpha = min(sample.alpha for sample in samples)
        self._deal_sets = max(sample.tally.deal_sets for sample in samples)
        self._hands = counts.turns.sum(axis=(0, 1))

    def hand_lengths(self) -> pd.DataFrame:
        """The share of hands that took each number of turns."""
        return self._distribution("turns", self._counts.turns.sum(axis=1))

    def game_lengths(self) -> pd.DataFrame:
        """The share of games that took each number of hands."""
        return self._distribution("hands", self._counts.game_lengths)

    def pick_up_depths(self) -> pd.DataFrame:
        """The share of hands whose deepest pick-up took each number of cards."""
        return self._distribution("cards", self._counts.depths)

    def outcomes_by_turn(self) -> pd.DataFrame:
        """Each outcome's share of the hands that ended on each turn."""
        entries = (
            ((turn, outcome), count, hands.sum(axis=0))
            for turn, hands in enumerate(self._counts.turns)
            for outcome, count in zip(self._counts.outcomes, hands, strict=True)
        )
        return self._table(["turns", "outcome"], entries)

    def points(self) -> pd.DataFrame:
        """The share of all hands that ended each way with a score in each bin."""
        entries = (
            ((outcome, LEAST_POINTS + POINTS_BIN * index), bins[index], self._hands)
            for outcome, bins in zip(
                self._counts.outcomes, self._counts.points.swapaxes(0, 1), strict=True
            )
            for index in _span(bins)
        )
        return self._table(["outcome", "points_from"], entries)

    def undercut_risk(self) -> pd.DataFrame:
        """The share of knocks that were undercut, by knocker and deadwood. Gin risks nothing."""
        knocks = self._counts.knocks
        knockers = [(EVERYONE, knocks.sum(axis=1))]
        knockers += zip(self._counts.names, knocks.swapaxes(0, 1), strict=True)
        entries = (
            ((name, deadwood), own[deadwood, 1], own[deadwood].sum(axis=0))
            for name, own in knockers
            for deadwood in range(1, len(own))
        )
        return self._table(["name", "knocker_deadwood"], entries)

    def point_sources(self, winning_outcomes: Sequence[str]) -> pd.DataFrame:
        """Each strategy's points per hand played, from each way of scoring and from bonuses."""
        counts = self._counts
        sources = {
            name: counts.points_won[:, counts.outcomes.index(name)] for name in winning_outcomes
        }
        if counts.bonuses.any():
            sources[BONUSES] = counts.bonuses
        entries = (
            ((name, source), points[player], counts.played[player].sum(axis=0))
            for player, name in enumerate(counts.names)
            for source, points in sources.items()
        )
        return self._table(["name", "source"], entries, ratio)

    def dealer(self) -> pd.DataFrame:
        """The share of hands won as dealer and as non-dealer."""
        entries = (
            ((name, role), hands.score, hands.possible)
            for name, by_role in self._by_role()
            for role, hands in zip(ROLES, by_role, strict=True)
        )
        return self._table(["name", "role"], entries)

    def dealer_edge(self) -> pd.DataFrame:
        """The share of hands won as dealer less that won as non-dealer, paired by deals."""
        rows = [
            [name, *paired_difference(dealer, other, self._deal_sets, self._alpha)]
            for name, (other, dealer) in self._by_role()
            if dealer.games and other.games
        ]
        return _frame(rows, ["name"])

    def _by_role(self) -> Iterator[tuple[str, list[Blocks]]]:
        won, played = self._counts.won, self._counts.played
        yield EVERYONE, list(map(Blocks, won.sum(axis=0), played.sum(axis=0)))
        for name, wins, hands in zip(self._counts.names, won, played, strict=True):
            yield name, list(map(Blocks, wins, hands))

    def _distribution(self, key: str, counts: Integers) -> pd.DataFrame:
        total = counts.sum(axis=0)
        return self._table([key], (((size,), counts[size], total) for size in _span(counts)))

    def _table(
        self,
        keys: list[str],
        entries: Iterable[Entry],
        estimator: Callable[[Totals, float], Estimate] = rate,
    ) -> pd.DataFrame:
        rows = []
        for key, counts, sizes in entries:
            if sizes.any():
                totals = Totals.of(counts.tolist(), sizes.tolist())
                rows.append([*key, totals.y, totals.d, *estimator(totals, self._alpha)])
        return _frame(rows, [*keys, "count", "out_of"])


def convergence(samples: Iterable[Sample]) -> pd.DataFrame:
    """The first player's result as each matchup went on: its net points if kept, or its wins."""
    rows = []
    for sample in samples:
        seats, level, history = len(sample.names), sample.watched_at, list(sample.tally.history())
        # Counted from the end, so that thinning a long history keeps its final figure.
        for sets, (scores, *_), nets in history[:: -1 - len(history) // _MOST_LOOKS][::-1]:
            count = nets[0].y / (seats - 1) if nets else score_sums(scores)[1] / 2
            if nets:
                alpha = ALPHA if level is None else anytime_alpha(sets, level)
                estimate = net_of(sets, *nets[0][:2], seats=seats, alpha=alpha)
            elif level is None:
                estimate = win_rate(*score_sums(scores), seats=seats)
            else:
                estimate = confidence_sequence(scores, level)
            rows.append([sample.number, count, seats * sets, *estimate])
    return _frame(rows, ["matchup", "count", "out_of"])


def _frame(rows: Sequence[Sequence[object]], keys: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=[*keys, *Estimate._fields])
    return frame.astype(dict.fromkeys(Estimate._fields, float))


def _span(counts: Integers) -> range:
    """From the first row with a count to the last."""
    used = np.flatnonzero(counts.any(axis=1))
    return range(used[0], used[-1] + 1) if len(used) else range(0)
