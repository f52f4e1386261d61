"""Keeps worker processes, and runs a task again when its worker dies."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ginsim.errors import RunError
from ginsim.plugins.sources import Source
from ginsim.running.executors.child import Child, DiedError

_DEATHS = 3
"""How many workers may be killed from outside during one task before the run gives up."""


class Crew:
    """Worker processes, started as they are needed and replaced when they die."""

    def __init__(
        self, timeout: float, on_compiling: Callable[[], None] = lambda: None, debug: bool = False
    ) -> None:
        self._hire = partial(Child, timeout, on_compiling, debug)
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._closed = False

    def start(self, workers: int) -> None:
        """Starts workers ahead of their tasks."""
        with self._lock:
            while len(self._idle) + len(self._busy) < workers:
                self._idle.append(self._hire())

    def run(self, task: str, sources: Sequence[Source], args: Any) -> Any:
        """Runs a task to its end. After a strategy's hang or crash, it is given the wreck."""
        wreck, deaths, earlier = None, 0, set()
        while True:
            child, alive = self._take(), True
            try:
                return child.run(task, sources, args, wreck)
            except DiedError as death:
                alive = False
                # A kill may be the system's doing, so it is the strategy's only if it recurs.
                deaths += death.from_outside or not death.guilty
                if death.guilty and (deaths >= _DEATHS or not death.from_outside):
                    if wreck and wreck.loading and not wreck.auditing:
                        raise RunError(f"A strategy {death} while a worker loaded it.") from None
                    # A task steps round the place of its wreck, so it should never die there again.
                    if (place := hash(death.wreck.table)) in earlier:
                        raise RunError(f"Workers keep dying: a strategy {death}.") from None
                    earlier.add(place)
                    wreck, deaths = death.wreck, 0
                elif deaths >= _DEATHS:
                    raise RunError(f"Workers keep dying: something {death}.") from None
            finally:
                self._give_back(child, alive)

    def close(self) -> None:
        """Ends every worker."""
        with self._lock:
            self._closed = True
            children = [*self._busy, *self._idle]
            for child in children:
                child.end()
            for child in children:
                child.wait()
            while self._idle:
                self._idle.pop().close()

    def _take(self) -> Child:
        with self._lock:
            if self._closed:
                raise RunError("The run was stopped.")
            child = self._idle.pop() if self._idle else self._hire()
            self._busy.add(child)
            return child

    def _give_back(self, child: Child, alive: bool) -> None:
        with self._lock:
            self._busy.remove(child)
            if alive and not self._closed:
                self._idle.append(child)
                return
        child.close()
