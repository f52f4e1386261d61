"""What the runner needs of a place to run tasks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from ginsim.bots.loading.sources import Source
from ginsim.running.messages import Call

if TYPE_CHECKING:
    from ginsim.running.worker.state import WorkerState

P = ParamSpec("P")
R = TypeVar("R")


class Executor(ABC):
    """Runs tasks, `slots` at a time. Leaving it ends those that are unfinished."""

    @property
    @abstractmethod
    def slots(self) -> int:
        """How many tasks can run at once just now."""

    def submit(
        self,
        task: Callable[Concatenate["WorkerState", P], R],
        sources: Sequence[Source],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Future[R]:
        """Has a worker call a function, which may use the strategies in `sources`."""
        return self._start(Call(task, args, kwargs), sources)

    @abstractmethod
    def _start(self, call: Call, sources: Sequence[Source]) -> Future[Any]: ...

    @abstractmethod
    def close(self) -> None:
        """Stops all tasks."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
