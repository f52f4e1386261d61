"""Tells the user, on standard error, what a run is doing."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from datetime import timedelta

from ginsim.errors import harmless
from ginsim.running.folder import Entry, Run

_LOG_SECONDS = 15.0
_COMPILING = "Compiling. This happens once after installing ginsim or editing a strategy."


class Notices:
    """Says each thing once. `progress` allows the progress bar and the word about compiling."""

    def __init__(self, progress: bool = True) -> None:
        self._progress = progress
        self._said: set[str] = set()

    def say(self, text: str) -> None:
        """Prints a notice."""
        if text not in self._said:
            self._said.add(text)
            print(harmless(text), file=sys.stderr, flush=True)

    def compiling(self) -> None:
        """Explains a wait for the compiler."""
        if self._progress:
            self.say(_COMPILING)

    @contextlib.contextmanager
    def bar(self) -> Iterator[Callable[[float, int], None]]:
        """Shows progress until the end. It yields a function of the share done and the hands."""
        began = logged = time.monotonic()

        def words(done: float, hands: int) -> str:
            spent = time.monotonic() - began
            left = timedelta(seconds=round(spent * (1 - done) / done)) if done > 1e-12 else "?"
            return f"{done:.0%}  {hands / max(spent, 1e-3):,.0f} hands/s  {left} left"

        def log(done: float, hands: int) -> None:
            nonlocal logged
            if self._progress and time.monotonic() - logged > _LOG_SECONDS:
                logged = time.monotonic()
                print(words(done, hands), file=sys.stderr, flush=True)

        if not (self._progress and sys.stderr.isatty()):
            yield log
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress

        columns = "Playing", BarColumn(30), "{task.description}"
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            task = progress.add_task("", total=1.0)
            yield lambda done, hands: progress.update(
                task, completed=done, description=words(done, hands)
            )


class Meter:
    """How much of what was left of a run has been played, by the time that each matchup takes."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._unmeasured = {m: len(run.unplayed(m)) for m in range(len(run.matchups))}
        self._unmeasured_sets = sum(self._unmeasured.values())
        self._seconds_left: dict[int, float] = {}
        self._all_left = self._spent = 0.0
        self._deal_sets = self.hands = 0

    def count(self, entry: Entry) -> float:
        """Notes a stretch that the run has counted, and returns the share that is done."""
        played = entry.stop - entry.start
        self.hands += entry.tally["hands"].y
        self._deal_sets += played
        self._spent += entry.cpu_seconds
        self._unmeasured_sets -= self._unmeasured.pop(entry.matchup, 0)
        left = len(self._run.unplayed(entry.matchup)) * entry.cpu_seconds / max(played, 1)
        self._all_left += left - self._seconds_left.get(entry.matchup, 0)
        self._seconds_left[entry.matchup] = left
        guessed = self._unmeasured_sets * self._spent / max(self._deal_sets, 1)
        return self._spent / (self._spent + max(self._all_left + guessed, 1e-9))
