"""Runs tasks on this machine: in worker processes, or in this process to debug."""

import contextlib
import os
import random
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ginsim.plugins.sources import Source
from ginsim.running.executors.base import Executor
from ginsim.running.executors.crew import Crew


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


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
        from ginsim.running.worker.workshop import Workshop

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
