"""Estimates how much of a run has been played."""

from ginsim.running.storage.ledger import Entry
from ginsim.running.storage.run import Run


class ProgressMeter:
    """How much of what was left of a run has been played, by the time that each matchup takes."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._unmeasured = {m: len(run.unplayed(m)) for m in range(len(run.matchups))}
        self._unmeasured_sets = sum(self._unmeasured.values())
        self._measured: dict[int, tuple[int, float]] = {}
        self._seconds_left: dict[int, float] = {}
        self._all_left = self._spent = 0.0
        self._deal_sets = self.hands = 0

    def count(self, entry: Entry) -> float:
        """Notes a stretch that the run has counted, and estimates anew the share that is done."""
        played = entry.stop - entry.start
        self.hands += entry.tally["hands"].y
        self._deal_sets += played
        self._spent += entry.cpu_seconds
        self._unmeasured_sets -= self._unmeasured.pop(entry.matchup, 0)
        # A slow bot's stretch is a single deal set, which says little about the rest.
        deal_sets, seconds = self._measured.get(entry.matchup, (0, 0.0))
        deal_sets, seconds = deal_sets + played, seconds + entry.cpu_seconds
        self._measured[entry.matchup] = deal_sets, seconds
        left = len(self._run.unplayed(entry.matchup)) * seconds / max(deal_sets, 1)
        self._all_left += left - self._seconds_left.get(entry.matchup, 0)
        self._seconds_left[entry.matchup] = left
        guessed = self._unmeasured_sets * self._spent / max(self._deal_sets, 1)
        return self._spent / (self._spent + max(self._all_left + guessed, 1e-9))
