"""The worker's side of the memory in which its parent watches what it is doing."""

import contextlib
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from ginsim.jit.waits import CompilerWaits
from ginsim.running.messages import COMPILING, HEADER_BYTES, SHARED_BYTES


class Status:
    """A byte for each thing that the worker may be doing, and then its table."""

    def __init__(self, memory: Any = None) -> None:
        self._flags = memoryview(memory or bytearray(SHARED_BYTES))
        self.table = self._flags[HEADER_BYTES:]
        self.compiler = CompilerWaits(partial(self._flags.__setitem__, COMPILING))

    @contextlib.contextmanager
    def showing(self, doing: int) -> Iterator[None]:
        """Tells the parent of something for as long as it takes."""
        before, self._flags[doing] = self._flags[doing], 1
        try:
            yield
        finally:
            self._flags[doing] = before

    def clock(self) -> float:
        """Seconds that stand still while code is compiled, or is read from the disk cache."""
        return time.perf_counter() - self.compiler.seconds
