"""What the runner needs of a place to run tasks."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any, Self

from ginsim.bots.loading.sources import Source


class Executor(ABC):
    """Runs tasks, `slots` at a time. Leaving it ends those that are unfinished."""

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
