"""What runs within a Dask worker. Dask can't stop a running task, so play is in a child process."""

import pickle
import platform
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from ginsim import __version__
from ginsim.bots.loading.sources import Source
from ginsim.errors import RunError
from ginsim.games.registry import GAMES
from ginsim.running.executors.pool import WorkerPool
from ginsim.running.messages import Call

_PLAY_VERSIONS = ", ".join(f"{name} {game.play_version}" for name, game in GAMES.items())
VERSION = f"ginsim {__version__} (play versions: {_PLAY_VERSIONS})"

_ABANDONED_SECONDS = 120
"""How long idle children are kept for a parent that may have been killed."""


class Job(NamedTuple):
    """A task of a run. Its sources are `enclosed` only once a worker has asked for them."""

    run: str
    timeout: float
    call: Call
    digests: Sequence[str]
    enclosed: Sequence[Source]


class Pickled(NamedTuple):
    """A pickle that ginsim opens itself, to say between which Pythons it failed."""

    python: str
    data: bytes

    @classmethod
    def of(cls, value: Any) -> "Pickled":
        """The pickle that holds `value`."""
        return cls(platform.python_version(), pickle.dumps(value))

    def open(self, reader: str, what: str) -> Any:
        """The value. `reader` and `what` are for the error."""
        try:
            return pickle.loads(self.data)
        except Exception as error:
            raise RunError(
                f"{reader}, on Python {platform.python_version()}, can't read {what} from Python "
                f"{self.python} ({error!r}). Install the same Python and libraries everywhere."
            ) from None


class _RunState:
    """What this Dask worker keeps for one run."""

    def __init__(self, timeout: float) -> None:
        self.pool = WorkerPool(timeout)
        self.sources: dict[str, Source] = {}
        self.tasks = 0
        self.timer: threading.Timer | None = None


_runs: dict[str, _RunState] = {}
_lock = threading.Lock()


def work(version: str, python: str, data: bytes) -> Pickled | str | None:
    """Does the Job in a pickle. None asks for its sources; a string is this worker's other version.

    The pickle comes in its parts, so that any ginsim gets as far as comparing versions.
    """
    from distributed import get_worker

    if version != VERSION:
        return VERSION
    job: Job = Pickled(python, data).open(f"The Dask worker {get_worker().address}", "a job")
    with _lock:
        run_state = _runs.setdefault(job.run, _RunState(job.timeout))
        run_state.sources |= {source.digest: source for source in job.enclosed}
        run_state.tasks += 1
        if run_state.timer:
            run_state.timer.cancel()
    try:
        if not run_state.sources.keys() >= set(job.digests):
            return None
        sources = [run_state.sources[digest] for digest in job.digests]
        return Pickled.of(run_state.pool.run(job.call, sources))
    finally:
        with _lock:
            run_state.tasks -= 1
            if not run_state.tasks:
                run_state.timer = threading.Timer(_ABANDONED_SECONDS, release, [job.run])
                run_state.timer.daemon = True
                run_state.timer.start()


def release(run: str) -> None:
    """Ends a run's child processes, even in mid-task."""
    with _lock:
        run_state = _runs.pop(run, None)
    if run_state:
        run_state.pool.close()
