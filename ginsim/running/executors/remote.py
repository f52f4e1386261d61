"""What runs within a Dask worker. Dask can't stop a running task, so play is in a child process."""

import pickle
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from ginsim import __version__
from ginsim.errors import InputError
from ginsim.plugins.sources import Source
from ginsim.running.executors.crew import Crew
from ginsim.running.versions import engine_digest

VERSION = f"ginsim {__version__} (engine {engine_digest()})"

_ABANDONED_SECONDS = 120
"""How long idle children are kept for a parent that may have been killed."""


class Job(NamedTuple):
    """A task of a run. Its sources are `enclosed` only once a worker has asked for them."""

    run: str
    timeout: float
    task: str
    digests: Sequence[str]
    enclosed: Sequence[Source]
    args: Any


class _Guest:
    """What this Dask worker keeps for one run."""

    def __init__(self, timeout: float) -> None:
        self.crew = Crew(timeout)
        self.sources: dict[str, Source] = {}
        self.tasks = 0
        self.timer: threading.Timer | None = None


_guests: dict[str, _Guest] = {}
_lock = threading.Lock()


def work(version: str, sealed: bytes) -> bytes | None:
    """The pickled result of a Job, or None to ask for it again with its sources."""
    if version != VERSION:
        raise InputError(mismatch("A Dask worker", VERSION, version))
    job: Job = pickle.loads(sealed)
    with _lock:
        guest = _guests.setdefault(job.run, _Guest(job.timeout))
        guest.sources |= {source.digest: source for source in job.enclosed}
        guest.tasks += 1
        if guest.timer:
            guest.timer.cancel()
    try:
        if not guest.sources.keys() >= set(job.digests):
            return None
        sources = [guest.sources[digest] for digest in job.digests]
        return pickle.dumps(guest.crew.run(job.task, sources, job.args))
    finally:
        with _lock:
            guest.tasks -= 1
            if not guest.tasks:
                guest.timer = threading.Timer(_ABANDONED_SECONDS, release, [job.run])
                guest.timer.daemon = True
                guest.timer.start()


def release(run: str) -> None:
    """Ends a run's child processes, even in mid-task."""
    with _lock:
        guest = _guests.pop(run, None)
    if guest:
        guest.crew.close()


def mismatch(who: str, has: str, needed: str) -> str:
    """The message that refuses a worker."""
    return f"{who} has {has}, but this run needs {needed}. Install the same ginsim everywhere."
