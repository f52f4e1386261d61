"""Tells the user, on standard error, what a run is doing."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from datetime import timedelta

from ginsim.errors import harmless

_LOG_SECONDS = 15.0
_COMPILING = "Compiling code that is new or was edited. It is stored for the next time."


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
        gauge, logged = _Gauge(), time.monotonic()

        def log(done: float, hands: int) -> None:
            nonlocal logged
            words = gauge.update(done, hands)
            if self._progress and time.monotonic() - logged > _LOG_SECONDS:
                logged = time.monotonic()
                print(words, file=sys.stderr, flush=True)

        if not (self._progress and sys.stderr.isatty()):
            yield log
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress

        def draw(done: float, hands: int) -> None:
            words = gauge.update(done, hands)
            progress.update(task, completed=gauge.share, description=words)

        columns = "Playing", BarColumn(30), "{task.description}"
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            task = progress.add_task("", total=1.0)
            yield draw


class _Gauge:
    """Turns estimates of the share done, which may fall, into a share that only grows."""

    def __init__(self) -> None:
        self.share, self._hands = 0.0, 0
        self._began = self._updated = time.monotonic()

    def update(self, done: float, hands: int) -> str:
        """Takes the latest estimate, and returns the words to show."""
        if hands < self._hands:  # The count has started again, so its clock does too.
            self._began = self._updated
        now = time.monotonic()
        spent, step = max(now - self._began, 1e-3), now - self._updated
        self._updated, self._hands = now, hands
        left = "?"
        if done > 1e-12:
            seconds = spent * max(1 - done, 0) / done
            # The rest of the bar is spread over the time that is left, so it never stalls either.
            self.share += (1 - self.share) * (step / (step + seconds) if seconds else 1)
            left = str(timedelta(seconds=round(seconds)))
        return f"{self.share:.0%}  {_rate(hands / spent)}  {left} left"


def _rate(hands_a_second: float) -> str:
    if hands_a_second >= 10:
        return f"{hands_a_second:,.0f} hands/s"
    if hands_a_second >= 1:
        return f"{hands_a_second:.1f} hands/s"
    return f"{1 / hands_a_second:,.1f} s/hand" if hands_a_second else "no hands yet"
