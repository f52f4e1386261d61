"""Turns each matchup's integer sums into the estimates of the summary."""

from dataclasses import dataclass
from math import inf

from ginsim.reporting.text import Json
from ginsim.running.storage.run import Run
from ginsim.running.tally import Tally
from ginsim.stats import intervals
from ginsim.stats.blocks import Blocks
from ginsim.stats.comparisons import holm
from ginsim.stats.estimate import ALPHA, Estimate
from ginsim.stats.ratings import elo_difference
from ginsim.stats.sequential import anytime_alpha, confidence_sequence


@dataclass(frozen=True)
class Sample:
    """The deal sets that one matchup has played."""

    number: int
    names: list[str]
    tally: Tally
    faulted: bool
    watched_at: float | None
    """The level of the stopping rule's interval, if the run has such a rule."""

    @property
    def usable(self) -> bool:
        """Whether it counts in standings. Games cut short by a fault are no fair sample."""
        return self.tally.deal_sets > 0 and not self.faulted

    @property
    def alpha(self) -> float:
        """The level at which its plain intervals are 95% intervals."""
        return ALPHA if self.watched_at is None else anytime_alpha(self.tally.deal_sets)

    def blocks(self) -> Blocks:
        """The first player's score by block of deals."""
        return Blocks.of(self.tally.blocks, self.tally.block_sizes(), len(self.names))

    def win_rate(self, place: int = 0, alpha: float = ALPHA) -> Estimate:
        """A player's share of the games. A stopping rule fixes the level itself."""
        sets, seats = self.tally.deal_sets, len(self.names)
        if self.watched_at is not None:
            if place == 0 or seats == 2:
                scores = self.tally.scores()
                return confidence_sequence(scores[::-1] if place else scores, self.watched_at)
            alpha = anytime_alpha(sets, alpha)
        score = self.tally[f"players.{place}.score"]
        return intervals.win_rate(sets, score.y, score.yy, seats=seats, alpha=alpha)

    def per_game(self, count: str) -> Estimate:
        """The mean of a count over the games."""
        sums, sets = self.tally[count], self.tally.deal_sets
        return intervals.mean(sets, sums.y, sums.yy, per=len(self.names), alpha=self.alpha)

    def per_hand(self, count: str) -> Estimate:
        """The mean of a count over the hands."""
        return intervals.ratio(self._totals(count), self.alpha)

    def rate(self, count: str) -> Estimate:
        """The share of hands in which something happened."""
        return intervals.rate(self._totals(count), self.alpha)

    def _totals(self, count: str) -> intervals.Totals:
        sums, hands = self.tally[count], self.tally["hands"]
        return intervals.Totals(self.tally.deal_sets, sums.y, sums.yy, hands.y, hands.yy, sums.yd)


def samples_of(run: Run) -> list[Sample]:
    """One sample for each matchup of the run, in order."""
    experiment, matchups = run.manifest.experiment, run.manifest.matchups
    return [
        Sample(
            number=number,
            names=[player.name for player in matchup.players],
            tally=progress.tally,
            faulted=progress.fault is not None,
            watched_at=ALPHA / len(matchups) if experiment.stops_early else None,
        )
        for number, (matchup, progress) in enumerate(zip(matchups, run.matchups, strict=True))
    ]


def winners(samples: list[Sample]) -> dict[int, int]:
    """The winner's place in each two-player matchup that is decided after Holm's adjustment."""
    pairs = [sample.number for sample in samples if sample.usable and len(sample.names) == 2]
    decided = holm(pairs, lambda number, alpha: samples[number].win_rate(0, alpha).excludes(0.5))
    return {number: 0 if samples[number].win_rate().above(0.5) else 1 for number in decided}


def describe(run: Run, sample: Sample, winner: int | None) -> Json:
    """One entry of the summary's `matchups`."""
    tally, progress = sample.tally, run.matchups[sample.number]
    return {
        "matchup": sample.number,
        "point": dict(run.manifest.matchups[sample.number].point),
        "deal_sets": tally.deal_sets,
        "games": tally["games"].y,
        "hands": tally["hands"].y,
        "draws": tally["draws"].y,
        "capped": tally["capped_hands"].y,
        "capped_games": tally["capped_games"].y,
        "stopped": progress.stopped,
        "fault": progress.fault.model_dump(mode="json") if progress.fault else None,
        "winner": None if winner is None else sample.names[winner],
        "all_split": len(sample.names) == 2 and 1 < tally.deal_sets == tally.scores()[2],
        "turns_per_hand": sample.per_hand("turns").clipped(0.0, inf)._asdict(),
        "hands_per_game": sample.per_game("hands").clipped(1.0, inf)._asdict(),
        "outcomes": {name: tally[f"outcomes.{name}"].y for name in run.game.outcomes},
        "outcome_rates": {
            name: sample.rate(f"outcomes.{name}")._asdict() for name in run.game.outcomes
        },
        "players": [_player(run, sample, place) for place in range(len(sample.names))],
    }


def _player(run: Run, sample: Sample, place: int) -> Json:
    player = run.manifest.matchups[sample.number].players[place]
    own, win_rate = f"players.{place}", sample.win_rate(place)
    estimates = {
        "win_rate": win_rate,
        "margin": sample.per_game(f"{own}.margin"),
        "points_per_hand": sample.per_hand(f"{own}.points"),
    }
    if len(sample.names) == 2:
        estimates["elo_difference"] = elo_difference(win_rate, sample.tally["games"].y)
    for outcome in run.game.winning_outcomes:
        estimates[f"{outcome}_rate"] = sample.rate(f"{own}.won.{outcome}")
    for activity in run.game.activities:
        estimates[f"{activity}_per_hand"] = sample.per_hand(f"{own}.{activity}").clipped(0.0, inf)
    return {
        "name": player.name,
        "compiled": run.manifest.strategies[player.strategy].compiled,
        "repeatable": run.manifest.strategies[player.strategy].repeatable,
        "params": dict(player.params),
        **{key: estimate._asdict() for key, estimate in estimates.items()},
    }
