"""Runs tasks on this machine: in a pool of worker processes, or one at a time to debug."""

import contextlib
import math
import os
import random
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ginsim.bots.loading.sources import Source
from ginsim.errors import InputError
from ginsim.running.executors.base import Executor
from ginsim.running.executors.pool import WorkerPool
from ginsim.running.messages import Call

_CONTROL_GROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def usable_cores() -> int:
    """The cores that this process may run on, as far as its container's quota goes."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    for files in _QUOTA_FILES:
        with contextlib.suppress(OSError, ValueError):  # There is no such quota.
            texts = ((_CONTROL_GROUP / file).read_text() for file in files)
            quota, period = map(int, " ".join(texts).split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


class Local(Executor):
    """Up to `jobs` worker processes on this machine."""

    def __init__(self, jobs: int, timeout: float, on_compiling: Callable[[], None]) -> None:
        self._jobs = jobs
        self.pool = WorkerPool(timeout, on_compiling)
        self._threads = ThreadPoolExecutor(jobs)

    @property
    def slots(self) -> int:
        return self._jobs

    def _start(self, call: Call, sources: Sequence[Source]) -> Future[Any]:
        return self._threads.submit(self.pool.run, call, sources)

    def close(self) -> None:
        self.pool.close()
        self._threads.shutdown(cancel_futures=True)


class Debugging(Executor):
    """Runs each task at once as plain Python, with the user's own input and output.

    It takes a worker to play a normal run's games, since Python orders a set of strings by a seed
    that is fixed when it starts.
    """

    def __init__(self, in_process: bool) -> None:
        self._undo = contextlib.ExitStack()
        self._run: Callable[[Call, Sequence[Source]], Any]
        if in_process:
            self._run = self._in_process()
        else:
            pool = WorkerPool(math.inf, debug=True)
            self._undo.callback(pool.close)
            self._run = pool.run

    def _in_process(self) -> Callable[[Call, Sequence[Source]], Any]:
        import numpy as np

        from ginsim.bots.loading.importing import forget_aliases
        from ginsim.running.worker.state import WorkerState

        # Strategies are seeded and imported here, and the caller's session must not feel it.
        self._undo.callback(random.setstate, random.getstate())
        self._undo.callback(np.random.set_state, np.random.get_state())
        self._undo.callback(forget_aliases)
        return WorkerState(debug=True).run

    @property
    def slots(self) -> int:
        return 1

    def _start(self, call: Call, sources: Sequence[Source]) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(self._run(call, sources))
        except InputError as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        self._undo.close()
