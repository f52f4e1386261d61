"""Turns a matchup's integer sums into estimates. Stopping, tuning and the reports all use these."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ginsim.running.storage.run import Run
from ginsim.running.tally import Look, Tally
from ginsim.stats import intervals
from ginsim.stats.blocks import Blocks, Floats, errors_of, paired
from ginsim.stats.estimate import ALPHA, Estimate, average
from ginsim.stats.sequential import anytime_alpha, confidence_sequence


@dataclass
class Sample:
    """The deal sets that one matchup has played, and the games that it gave up."""

    number: int
    names: list[str]
    tally: Tally
    by_points: bool
    """Whether it is judged by net points, as single hands are, and not by wins."""
    watched_at: float | None
    """The level of the stopping rule's intervals, if the run has such a rule."""
    forfeit_points: int = 0
    lost_by: Sequence[int] = ()
    unplayed: int = 0
    """The games that the players of `lost_by` forfeit in turn, since faults ended the matchup."""

    @property
    def usable(self) -> bool:
        """Whether it has a result."""
        return self.tally.deal_sets > 0

    @property
    def alpha(self) -> float:
        """The level at which its plain intervals are 95% intervals."""
        return ALPHA if self.watched_at is None else anytime_alpha(self.tally.deal_sets)

    @property
    def even(self) -> float:
        """The `result` of equal players at a table of two."""
        return 0.0 if self.by_points else 0.5

    def forfeits(self, player: int) -> int:
        """The games that a player lost by a fault."""
        return self.tally[f"players.{player}.forfeits"].y

    def result(self, player: int = 0, alpha: float = ALPHA) -> Estimate:
        """The figure that a player is judged by."""
        return (self.net_points if self.by_points else self.win_rate)(player, alpha)

    def win_rate(self, player: int = 0, alpha: float = ALPHA) -> Estimate:
        """A player's share of the games. A stopping rule fixes the level itself."""
        sets, seats = self.tally.deal_sets, len(self.names)
        if self.watched_at is not None and sets and player < len(self._last_look.scores):
            played = confidence_sequence(self._last_look.scores[player], self.watched_at)
        else:
            score = self.tally[f"players.{player}.score"]
            played = intervals.win_rate(sets, *score[:2], seats=seats, alpha=self._level(alpha))
        if not self.unplayed:
            return played
        won = (1 - self._share_lost(player)) / (seats - 1)
        value, low, high = self._with_unplayed(played, won)
        if low is None or high is None:
            return Estimate(value, 0.0, 1.0)
        slide = max(-low, 0) - max(high - 1, 0)
        return Estimate(value, low + slide, high + slide).clipped(0.0, 1.0)

    def net_points(self, player: int = 0, alpha: float = ALPHA) -> Estimate:
        """A player's points in a game, less the mean of the others'."""
        seats, alpha = len(self.names), self._level(alpha)
        others = [other for other in range(seats) if other != player]
        if seats == 2 or self.tally.other_looks:
            sums = self.tally[self.net_count(player)]
            played = net_of(self.tally.deal_sets, *sums[:2], seats=seats, alpha=alpha)
        else:  # Format 1 doesn't say how the players' points vary together, so assume the worst.
            own, *rest = (self.per_game(f"players.{p}.points", alpha) for p in (player, *others))
            played = own.less(average(rest))
        lost = self._share_lost(player)
        return self._with_unplayed(played, self.forfeit_points * ((1 - lost) / len(others) - lost))

    def net_count(self, player: int) -> str:
        """The count that has a player's net points, times the number of its opponents."""
        return f"players.{player}.{'margin' if len(self.names) == 2 else 'net'}"

    def margin(self, player: int) -> Estimate:
        """A player's lead in a game over the best of the others."""
        if len(self.names) == 2:
            return self.net_points(player)
        played = self.per_game(f"players.{player}.margin")
        return self._with_unplayed(played, -self.forfeit_points * self._share_lost(player))

    def per_game(self, count: str, alpha: float | None = None) -> Estimate:
        """The mean of a count over the games that were played."""
        sums, sets = self.tally[count], self.tally.deal_sets
        return intervals.mean(sets, *sums[:2], per=len(self.names), alpha=alpha or self.alpha)

    def per_hand(self, count: str) -> Estimate:
        """The mean of a count over the hands."""
        return intervals.ratio(self._totals(count), self.alpha)

    def rate(self, count: str) -> Estimate:
        """The share of hands in which something happened."""
        return intervals.rate(self._totals(count), self.alpha)

    def blocks(self) -> Blocks:
        """The first player's score by block of deals."""
        return Blocks.of(self.tally.blocks, self.tally.block_sizes(), len(self.names))

    def errors(self) -> Floats | None:
        """What each block of deals adds to the error of the first player's `result`.

        None if the blocks weren't kept, or if the matchup could have stopped at other deals.
        """
        if self.watched_at is not None:
            return None
        if not self.by_points:
            return self.blocks().errors()
        if not self.tally.net_blocks:
            return None
        seats = len(self.names)
        sizes = np.array(self.tally.block_sizes()) * seats * (seats - 1)
        return errors_of(np.array(self.tally.net_blocks), sizes)

    @cached_property
    def _last_look(self) -> Look:
        return list(self.tally.history())[-1]

    def _level(self, alpha: float) -> float:
        sets, watched = self.tally.deal_sets, self.watched_at
        return alpha if watched is None else anytime_alpha(sets, watched)

    def _share_lost(self, player: int) -> float:
        return list(self.lost_by).count(player) / max(len(self.lost_by), 1)

    def _with_unplayed(self, played: Estimate, each: float) -> Estimate:
        """The unplayed games move the figure, and leave its interval as wide as it was."""
        if not self.unplayed:
            return played
        share = self.unplayed / (self.unplayed + self.tally["games"].y)
        shift = share * (each - (played.value or 0))
        return played.map(lambda end: end + shift)

    def _totals(self, count: str) -> intervals.Totals:
        sums, hands = self.tally[count], self.tally["hands"]
        return intervals.Totals(self.tally.deal_sets, sums.y, sums.yy, hands.y, hands.yy, sums.yd)


def net_of(deal_sets: int, total: int, squares: int, *, seats: int, alpha: float) -> Estimate:
    """A player's net points in a game, from the sums of its count over deal sets."""
    return intervals.mean(deal_sets, total, squares, per=seats * (seats - 1), alpha=alpha)


def watched_at(run: Run) -> float | None:
    """The level at which a stopping rule's intervals all hold at once."""
    matchups = run.manifest.matchups
    seats = len(matchups[0].players)
    level = ALPHA / len(matchups) / (1 if seats == 2 else seats)
    return level if run.manifest.experiment.stops_early else None


def samples_of(run: Run) -> list[Sample]:
    """One sample for each matchup of the run, in order."""
    manifest, level, samples = run.manifest, watched_at(run), []
    by_points = manifest.experiment.hands is not None
    for number, (matchup, progress) in enumerate(zip(manifest.matchups, run.matchups, strict=True)):
        names = [player.name for player in matchup.players]
        sample = Sample(number, names, progress.tally, by_points, level)
        # In format 1 a fault ended its matchup, and forfeited nothing.
        if progress.lost_by and sample.forfeits(progress.lost_by[0]):
            sample.lost_by, sample.forfeit_points = progress.lost_by, run.forfeit_points(number)
            sample.unplayed = (manifest.deal_sets(number) - progress.tally.deal_sets) * len(names)
        samples.append(sample)
    return samples


def difference(ours: Sequence[Sample], theirs: Sequence[Sample], alpha: float = ALPHA) -> Estimate:
    """The first player's mean `result` in some matchups, less that in others on the same deals."""
    signed = [(each, 1 / len(ours)) for each in ours] + [
        (each, -1 / len(theirs)) for each in theirs
    ]
    value = sum(weight * (each.result().value or 0) for each, weight in signed)
    sets, errors = min(each.tally.deal_sets for each, _ in signed), []
    for each, weight in signed:
        if (own := each.errors()) is not None and not each.unplayed:
            errors.append(weight * own)
    if len(errors) == len(signed):
        return paired(value, np.sum(errors, axis=0), sets, alpha, share=not ours[0].by_points)
    level = alpha / len(signed)
    one, other = (average([each.result(0, level) for each in side]) for side in (ours, theirs))
    if sets < 2:
        return Estimate(value)
    return one.or_exact().less(other.or_exact())
