"""Has an untried strategy compiled once its plain games show that the run would gain by it."""

from collections import Counter, defaultdict
from collections.abc import Callable

from ginsim.running import tasks
from ginsim.running.executors.base import Executor
from ginsim.running.messages import Played
from ginsim.running.scheduling.findings import Findings
from ginsim.running.storage.run import Run

_SAVED = 0.9
"""The share of a strategy's time that compiling saves, if machine code is ten times as fast."""


class Compiles:
    """Starts them, and notes how they end. The other workers play on meanwhile."""

    def __init__(self, run: Run, findings: Findings, executor: Executor, later_runs: int) -> None:
        """`later_runs` like this one will follow it, as a tuning's trials do."""
        self._manifest, self._findings, self._executor = run.manifest, findings, executor
        self._planned: Counter[str] = Counter()
        self._played: Counter[str] = Counter()
        """Deal sets, counted for each seat that a strategy has in them."""
        self._seconds: dict[str, float] = defaultdict(float)
        for number, matchup in enumerate(run.manifest.matchups):
            deal_sets = len(run.unplayed(number)) + later_runs * run.manifest.deal_sets(number)
            for player in matchup.players:
                self._planned[player.strategy] += deal_sets

    def keys(self, matchup: int) -> list[str]:
        """The strategy of each player."""
        return [player.strategy for player in self._manifest.matchups[matchup].players]

    def untried(self, matchup: int) -> tuple[int, ...]:
        """The players that might yet be compiled."""
        records = self._findings.records
        return tuple(p for p, key in enumerate(self.keys(matchup)) if records[key].untried)

    def weigh(self, matchup: int, played: Played, when_done: Callable[[], object]) -> None:
        """Takes in a chunk, and starts each compile that would now pay."""
        for key, seen, times in zip(self.keys(matchup), played.seen, played.times, strict=True):
            if seen.seconds_to_compile is not None:
                self._played[key] += len(played.deal_sets)
                self._seconds[key] += times.nanoseconds / 1e9
                if self._gain(key) >= seen.seconds_to_compile:
                    self.start(key, when_done)

    def _gain(self, key: str) -> float:
        """The seconds by which machine code would shorten the wait."""
        played = self._played[key]
        left = max(self._planned[key] - played, 0)
        if self._manifest.experiment.stops_early:  # Most such runs use little of their budget.
            left = min(left, played)
        return _SAVED * left * self._seconds[key] / played / self._executor.slots

    def start(self, key: str, when_done: Callable[[], object]) -> None:
        """Has a worker compile a strategy, unless that has been done or begun."""
        findings = self._findings
        if findings.records[key].untried and key not in findings.compiling:
            source = findings.sources[key]
            future = self._executor.submit(
                tasks.compile_strategy, [source], key, source.digest, self._manifest.game
            )
            findings.compiling[key] = future
            future.add_done_callback(lambda _: when_done())

    def settle(self) -> bool:
        """Puts those that have ended in their records, and says whether there were any."""
        findings = self._findings
        ended = [key for key, future in findings.compiling.items() if future.done()]
        for key in ended:
            record, why = findings.records[key], findings.compiling.pop(key).result()
            record.compiled, record.untried = not why, False
            if why:
                findings.why_plain[key] = why
        return bool(ended)
