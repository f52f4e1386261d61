"""Where tasks run: in watched worker processes on this machine, or in this process to debug."""

import contextlib
import os
import random
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, Self

from ginsim.errors import RunError
from ginsim.plugins.sources import Source
from ginsim.running.child import Child, DiedError

_DEATHS = 3
"""How many workers may be killed from outside during one task before the run gives up."""


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Executor(ABC):
    """Runs tasks of a `Workshop`, `slots` at a time. Leaving it ends those that are unfinished."""

    @property
    @abstractmethod
    def slots(self) -> int:
        """How many tasks can run at once just now."""

    @abstractmethod
    def submit(self, task: str, sources: Sequence[Source], *args: Any) -> Future[Any]:
        """Starts the function `task`, which may use the strategies in `sources`."""

    @abstractmethod
    def close(self) -> None:
        """Stops all tasks."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class Crew:
    """Worker processes, started as they are needed and replaced when they die."""

    def __init__(self, timeout: float, on_compiling: Callable[[], None] = lambda: None) -> None:
        self._hire = partial(Child, timeout, on_compiling)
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
        wreck, deaths = None, 0
        while True:
            child, alive = self._take(), True
            try:
                return child.run(task, sources, args, wreck)
            except DiedError as death:
                alive = False
                # A kill may be the system's doing, so it is the strategy's only if it recurs.
                deaths += death.from_outside or not death.guilty
                if death.guilty and (deaths >= _DEATHS or not death.from_outside):
                    if wreck and wreck.loading:
                        raise RunError(f"A strategy {death} while a worker loaded it.") from None
                    wreck, deaths = death.wreck, 0
                elif deaths >= _DEATHS:
                    raise RunError(f"Workers keep dying: something {death}.") from None
            finally:
                self._give_back(child, alive)

    def close(self) -> None:
        """Ends every worker."""
        with self._lock:
            self._closed = True
            for child in [*self._busy, *self._idle]:
                child.kill()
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


class Local(Executor):
    """Up to `jobs` worker processes on this machine."""

    def __init__(self, jobs: int, timeout: float, on_compiling: Callable[[], None]) -> None:
        self._jobs = jobs
        self.crew = Crew(timeout, on_compiling)
        self._threads = ThreadPoolExecutor(jobs)

    @property
    def slots(self) -> int:
        return self._jobs

    def submit(self, task: str, sources: Sequence[Source], *args: Any) -> Future[Any]:
        return self._threads.submit(self.crew.run, task, sources, args)

    def close(self) -> None:
        self.crew.close()
        self._threads.shutdown(cancel_futures=True)


class InProcess(Executor):
    """Runs each task at once in this process, where `print` and `breakpoint()` work."""

    def __init__(self) -> None:
        import numpy as np

        from ginsim.plugins.importing import forget_aliases
        from ginsim.running.workshop import Workshop

        # Strategies are seeded and imported here, and the caller's session must not feel it.
        self._undo = contextlib.ExitStack()
        self._undo.callback(random.setstate, random.getstate())
        self._undo.callback(np.random.set_state, np.random.get_state())
        self._undo.callback(forget_aliases)
        self._workshop = Workshop()

    @property
    def slots(self) -> int:
        return 1

    def submit(self, task: str, sources: Sequence[Source], *args: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(self._workshop.run(task, sources, args, None))
        return future

    def close(self) -> None:
        self._undo.close()
