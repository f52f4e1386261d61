"""Runs tasks on the workers of a Dask cluster."""

import contextlib
import threading
import uuid
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ginsim.bots.loading.sources import Source
from ginsim.errors import InputError, RunError
from ginsim.running.executors import remote
from ginsim.running.executors.base import Executor
from ginsim.running.executors.vetting import Workers
from ginsim.running.messages import Call
from ginsim.running.notices import Notices

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1.0
_SAME = "Install the same ginsim everywhere."


@dataclass(eq=False)
class _Task:
    """A job, through however many attempts it takes."""

    job: remote.Job
    sources: Sequence[Source]
    outcome: Future[Any] = field(default_factory=Future)
    attempt: Any = None
    """Dask's future for the latest attempt, if there is one."""
    allowed: frozenset[str] = frozenset()
    """The workers that may take that attempt."""


class Cluster(Executor):
    """A connection to a scheduler, by its address or through the user's own Client."""

    def __init__(self, scheduler: Any, timeout: float, notices: Notices) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                'Playing on a cluster needs Dask. In ginsim\'s folder, run: pip install ".[dask]"'
            ) from None
        self._dask, self._timeout, self._notices = distributed, timeout, notices
        self._own = not isinstance(scheduler, distributed.Client)
        self._client = self._connect(str(scheduler)) if self._own else scheduler
        self._run = uuid.uuid4().hex
        self._workers = Workers(self._client)
        self._lock = threading.RLock()
        self._open: set[_Task] = set()
        self._failure: Exception | None = None
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        try:
            if unfit := self._workers.recount():
                raise InputError(f"{unfit[0]}. {_SAME}")
            self._watcher.start()
        except BaseException:
            self.close()
            raise

    @property
    def slots(self) -> int:
        if self._failure:
            raise self._failure
        return max(sum(self._workers.usable.values()), 1)

    def _start(self, call: Call, sources: Sequence[Source]) -> Future[Any]:
        digests = [source.digest for source in sources]
        new = _Task(remote.Job(self._run, self._timeout, call, digests, []), sources)
        with self._lock:
            if self._failure:
                raise self._failure
            self._send(new)
            self._open.add(new)
        return new.outcome

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        attempts = self._give_up(RunError("The run was stopped."))
        if self._watcher.is_alive():
            self._watcher.join(_RECOUNT_SECONDS)
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.cancel(attempts)
                # Dask would spend its whole timeout on a worker that has gone.
                hosts = list(self._workers.usable.keys() & self._client.nthreads().keys())
                self._client.run(remote.release, self._run, workers=hosts, on_error="ignore")
        if self._own:
            self._client.close()

    def _connect(self, address: str) -> Any:
        try:
            return self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Can't reach a Dask scheduler at {address}: {error}") from None

    def _send(self, task: _Task) -> None:
        """Makes a new attempt, or leaves the task for the watcher if no worker could take it."""
        earlier, task.attempt = task.attempt, None
        if earlier is not None:
            earlier.cancel()
        task.allowed = frozenset(self._workers.usable)
        if task.allowed:
            pickled, workers = remote.Pickled.of(task.job), list(task.allowed)
            task.attempt = self._client.submit(
                remote.work, remote.VERSION, *pickled, workers=workers, pure=False
            )
            task.attempt.add_done_callback(partial(self._ended, task))

    def _ended(self, task: _Task, attempt: Any) -> None:
        try:
            reply = attempt.result()
        except BaseException as error:
            reply = error
        with self._lock:
            if task in self._open and task.attempt is attempt:
                task.attempt, task.allowed = None, frozenset()
                try:
                    self._take(task, reply)
                except BaseException as error:  # Dask would only log it, and the run would hang.
                    self._open.remove(task)
                    task.outcome.set_exception(_explained(error))

    def _take(self, task: _Task, reply: Any) -> None:
        if isinstance(reply, remote.Pickled):
            task.outcome.set_result(reply.open("This ginsim", "a Dask worker's reply"))
            self._open.remove(task)
        elif isinstance(reply, str):  # Another ginsim has taken over a known worker's address.
            self._workers.forget()
        elif reply is None or isinstance(reply, self._dask.KilledWorker):
            # Strategies run in child processes, so a worker's death was bad luck.
            task.job = task.job._replace(enclosed=task.sources)
            self._send(task)
        else:
            raise reply

    def _watch(self) -> None:
        """Follows the workers. It has a thread, since the parent may only be awaiting a result."""
        try:
            while not self._closed.wait(_RECOUNT_SECONDS):
                for unfit in self._workers.recount():
                    self._notices.say(f"{unfit}, so it is left out. {_SAME}")
                if not self._workers.usable:
                    self._notices.say("Waiting for a Dask worker to join.")
                with self._lock:
                    for task in self._open:
                        if self._workers.usable.keys().isdisjoint(task.allowed):
                            self._send(task)
        except BaseException as error:
            self._give_up(_explained(error))

    def _give_up(self, error: Exception) -> list[Any]:
        """Fails every task, open or to come, and returns the attempts that were under way."""
        with self._lock:
            self._failure, tasks, self._open = error, self._open, set()
        for task in tasks:
            task.outcome.set_exception(error)
        return [task.attempt for task in tasks if task.attempt is not None]


def _explained(error: BaseException) -> Exception:
    if isinstance(error, InputError | RunError | ConnectionError):
        return error
    return ConnectionError(f"the Dask cluster failed ({error!r})")
