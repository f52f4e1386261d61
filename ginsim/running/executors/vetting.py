"""Keeps track of which of a Dask cluster's workers have this ginsim."""

import pkgutil
from typing import Any

from ginsim.running.executors import remote


class Workers:
    """A cluster's workers. Each is asked for its version before it is given any task."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._answers: dict[str, object] = {}
        self.usable: dict[str, int] = {}
        """The threads of each worker that has this ginsim, by its address."""

    def recount(self) -> list[str]:
        """Asks the workers that are new, and says what is wrong with each that can't be used."""
        if self._client.status != "running":
            raise ConnectionError("the connection to the Dask scheduler was lost")
        threads = self._client.nthreads()
        answers = {worker: answer for worker, answer in self._answers.items() if worker in threads}
        if new := [worker for worker in threads if worker not in answers]:
            # A function of the standard library, which a worker without ginsim can run too.
            name = f"{remote.__name__}:VERSION"
            answers |= self._client.run(pkgutil.resolve_name, name, workers=new, on_error="return")
        # A worker that could not be reached is asked again.
        self._answers = {w: a for w, a in answers.items() if not isinstance(a, OSError)}
        self.usable = {w: threads[w] for w, answer in answers.items() if answer == remote.VERSION}
        return [_complaint(w, answer) for w, answer in answers.items() if w not in self.usable]

    def forget(self) -> None:
        """Has every worker asked again."""
        self._answers = {}


def _complaint(worker: str, answer: object) -> str:
    has = answer if isinstance(answer, str) else f"no usable ginsim ({answer!r})"
    return f"The Dask worker {worker} has {has}, but this run needs {remote.VERSION}"
