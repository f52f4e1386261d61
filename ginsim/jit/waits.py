"""Notices when this process waits for the compiler, so that no strategy is timed for it."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any

from numba.core import event


class CompilerWaits(event.Listener):  # type: ignore[misc]
    """Adds up the `seconds` of compiling and of loading stored code."""

    def __init__(
        self,
        tell: Callable[[bool], None],
        around: Callable[[], contextlib.AbstractContextManager[None]],
    ) -> None:
        """`tell` gets True when something is compiled, and False when the wait is over.

        Each wait is within an `around`.
        """
        self._tell, self._around, self._depth = tell, around, 0
        self._waiting = contextlib.ExitStack()
        self._began = self.seconds = 0.0

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        """Counts the waits within the block."""
        with (
            event.install_listener("numba:compile", self),
            event.install_listener("numba:compiler_lock", self),
        ):
            yield

    def on_start(self, happening: Any) -> None:
        """Numba calls this as a wait begins."""
        self._depth += 1
        if self._depth == 1:
            self._began = time.perf_counter()
            self._waiting.enter_context(self._around())
        if happening.kind == "numba:compile":
            self._tell(True)

    def on_end(self, happening: Any) -> None:
        """Numba calls this as it ends."""
        self._depth -= 1
        if self._depth == 0:
            self.seconds += time.perf_counter() - self._began
            self._waiting.close()
            self._tell(False)
