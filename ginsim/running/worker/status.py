"""The worker's side of the memory in which its parent watches what it is doing."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

from numba.core import event

from ginsim.running.messages import COMPILING, HEADER_BYTES, SHARED_BYTES


class Status(event.Listener):  # type: ignore[misc]
    """A byte for each thing that the worker may be doing, and then its table."""

    def __init__(self, memory: Any = None) -> None:
        self._flags = memoryview(memory or bytearray(SHARED_BYTES))
        self.table = self._flags[HEADER_BYTES:]
        self._depth = 0
        self._began = self._compiling = 0.0

    @contextlib.contextmanager
    def showing(self, doing: int) -> Iterator[None]:
        """Tells the parent of something for as long as it takes."""
        before, self._flags[doing] = self._flags[doing], 1
        try:
            yield
        finally:
            self._flags[doing] = before

    @contextlib.contextmanager
    def showing_compiler(self) -> Iterator[None]:
        """Tells the parent of each wait that is the compiler's, and not the strategy's."""
        with (
            event.install_listener("numba:compile", self),
            event.install_listener("numba:compiler_lock", self),
        ):
            yield

    def clock(self) -> float:
        """Seconds that stand still while code is compiled, or is read from the store."""
        return time.perf_counter() - self._compiling

    def on_start(self, happening: Any) -> None:
        """Part of being Numba's listener."""
        self._depth += 1
        if self._depth == 1:
            self._began = time.perf_counter()
        if happening.kind == "numba:compile":
            self._flags[COMPILING] = 1

    def on_end(self, happening: Any) -> None:
        """Ends what `on_start` began."""
        self._depth -= 1
        if self._depth == 0:
            self._compiling += time.perf_counter() - self._began
            self._flags[COMPILING] = 0
