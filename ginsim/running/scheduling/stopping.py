"""Decides whether a matchup may stop early, by the very intervals that its verdict will have."""

from ginsim.running.samples import net_of, watched_at
from ginsim.running.storage.run import Run
from ginsim.running.tally import Look
from ginsim.stats.estimate import Estimate
from ginsim.stats.sequential import anytime_alpha, confidence_sequence, rules_out

LEAST_HANDS = 200
"""The boundary for points leans on the normal curve, which fewer hands than this don't follow."""


class StoppingRule:
    """The `until` and `until_within` of a run."""

    def __init__(self, run: Run) -> None:
        self._experiment, self._level = run.manifest.experiment, watched_at(run) or 0
        self._seats = len(run.manifest.matchups[0].players)

    def __call__(self, look: Look) -> bool:
        """Whether a matchup stops at this look."""
        experiment = self._experiment
        if look.deal_sets < 2 or len(look.scores) < self._seats:  # Format 1 kept too little.
            return False
        if experiment.until and self._is_decided(look):
            return True
        if (within := experiment.within) is None:
            return False
        estimates = self._nets(look) if within.of == "net_points" else self._win_rates(look)
        return bool(estimates) and all(each.width <= 2 * within.amount for each in estimates)

    def _is_decided(self, look: Look) -> bool:
        if self._seats == 2 and not look.nets:
            return rules_out(look.scores[0], 0.5, self._level)
        estimates = self._nets(look) if look.nets else self._win_rates(look)
        if self._seats == 2:
            return any(each.excludes(0) for each in estimates)
        return any(sum(map(each.is_above, estimates)) == self._seats - 1 for each in estimates)

    def _win_rates(self, look: Look) -> list[Estimate]:
        shown = look.scores[:1] if self._seats == 2 else look.scores
        return [confidence_sequence(scores, self._level) for scores in shown]

    def _nets(self, look: Look) -> list[Estimate]:
        if look.deal_sets * self._seats < LEAST_HANDS:
            return []
        alpha = anytime_alpha(look.deal_sets, self._level)
        return [
            net_of(look.deal_sets, *net[:2], seats=self._seats, alpha=alpha) for net in look.nets
        ]
