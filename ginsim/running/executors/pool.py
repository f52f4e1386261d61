"""Keeps worker processes, and runs a task again when its worker dies."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ginsim.bots.loading.sources import Source
from ginsim.errors import RunError
from ginsim.running.executors.process import DiedError, WorkerProcess
from ginsim.running.messages import Call, Crash

_DEATHS = 3
"""How many workers may be killed from outside during one task before the run gives up."""
_CRASHES = 40
"""A task steps round the places of its crashes, and ends soon after the first of them."""


class WorkerPool:
    """Worker processes, started as they are needed and replaced when they die."""

    def __init__(
        self, timeout: float, on_compiling: Callable[[], None] = lambda: None, debug: bool = False
    ) -> None:
        self._new_worker = partial(WorkerProcess, timeout, on_compiling, debug)
        self._lock = threading.Lock()
        self._idle: list[WorkerProcess] = []
        self._busy: set[WorkerProcess] = set()
        self._closed = False

    def start(self, workers: int) -> None:
        """Starts workers ahead of their tasks."""
        with self._lock:
            while len(self._idle) + len(self._busy) < workers:
                self._idle.append(self._new_worker())

    def run(self, call: Call, sources: Sequence[Source]) -> Any:
        """Runs a task to its end. After a strategy's hang or crash, it is given the crashes."""
        crashes: list[Crash] = []
        deaths = 0
        while True:
            worker, alive = self._take(), True
            try:
                return worker.run(call, sources, crashes)
            except DiedError as death:
                alive = False
                # A kill may be the system's doing, so it is the strategy's only if it recurs.
                deaths += death.from_outside or not death.in_strategy
                if death.in_strategy and (deaths >= _DEATHS or not death.from_outside):
                    if crashes and crashes[-1].loading and not crashes[-1].auditing:
                        raise RunError(f"A strategy {death} while a worker loaded it.") from None
                    if len(crashes) >= _CRASHES:
                        raise RunError(f"Workers keep dying: a strategy {death}.") from None
                    crashes, deaths = [*crashes, death.crash], 0
                elif deaths >= _DEATHS:
                    raise RunError(f"Workers keep dying: something {death}.") from None
            finally:
                self._give_back(worker, alive)

    def close(self) -> None:
        """Ends every worker."""
        with self._lock:
            self._closed = True
            workers = [*self._busy, *self._idle]
            for worker in workers:
                worker.end()
            for worker in workers:
                worker.wait()
            while self._idle:
                self._idle.pop().close()

    def _take(self) -> WorkerProcess:
        with self._lock:
            if self._closed:
                raise RunError("The run was stopped.")
            worker = self._idle.pop() if self._idle else self._new_worker()
            self._busy.add(worker)
            return worker

    def _give_back(self, worker: WorkerProcess, alive: bool) -> None:
        if alive and worker.retiring:
            worker.end()
            worker.wait()
            alive = False
        with self._lock:
            self._busy.remove(worker)
            if alive and not self._closed:
                self._idle.append(worker)
                return
        worker.close()
