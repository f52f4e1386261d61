"""Tells the user, on standard error, what a run is doing."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from datetime import timedelta

from ginsim.errors import harmless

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
