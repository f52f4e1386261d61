"""Runs tasks on the workers of a Dask cluster."""

import contextlib
import pickle
import pkgutil
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from ginsim.errors import InputError, RunError
from ginsim.plugins.sources import Source
from ginsim.running.executors import remote
from ginsim.running.executors.base import Executor
from ginsim.running.notices import Notices

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1.0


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
        self._open: set[Any] = set()
        self._closed = False
        self._threads, self._counted = 0, 0.0
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    @property
    def slots(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            if self._client.status != "running":
                raise ConnectionError("the connection to the Dask scheduler was lost")
            self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
            if not self._threads:
                self._notices.say("Waiting for a Dask worker to join.")
        return max(self._threads, 1)

    def submit(self, task: str, sources: Sequence[Source], *args: Any) -> Future[Any]:
        outcome: Future[Any] = Future()
        digests = [source.digest for source in sources]

        def attempt(enclosed: Sequence[Source]) -> None:
            # As bytes, the job is opened only by a worker that has checked its version.
            job = pickle.dumps(remote.Job(self._run, self._timeout, task, digests, enclosed, args))
            future = self._client.submit(remote.work, remote.VERSION, job, pure=False)
            self._open.add(future)
            future.add_done_callback(ended)

        def ended(future: Any) -> None:
            self._open.discard(future)
            try:
                reply = future.result()
            except self._dask.KilledWorker:
                reply = None  # Strategies run in child processes, so this was bad luck.
            except BaseException as error:
                lost = ConnectionError(f"the Dask cluster failed ({error!r})")
                outcome.set_exception(error if isinstance(error, InputError | RunError) else lost)
                return
            if reply is not None:
                outcome.set_result(pickle.loads(reply))
            elif not self._closed:
                attempt(sources)

        attempt([])
        return outcome

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        if self._client.status == "running":
            with contextlib.suppress(OSError):
                self._client.cancel(list(self._open))
                self._client.run(remote.release, self._run, on_error="ignore")
        if self._own:
            self._client.close()

    def _connect(self, address: str) -> Any:
        try:
            return self._dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Can't reach a Dask scheduler at {address}: {error}") from None

    def _check_workers(self) -> None:
        name = f"{remote.__name__}:VERSION"
        for worker, found in self._client.run(
            pkgutil.resolve_name, name, on_error="return"
        ).items():
            if found != remote.VERSION:
                has = found if isinstance(found, str) else "no usable ginsim"
                raise InputError(remote.mismatch(f"The Dask worker {worker}", has, remote.VERSION))
