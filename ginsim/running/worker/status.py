"""The worker's side of the memory in which its parent watches what it is doing."""

import contextlib
import sys
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import psutil

from ginsim.engine.decisions import Watch
from ginsim.jit.waits import CompilerWaits
from ginsim.running.messages import CEILING, COMPILING, HEADER_BYTES, SHARED_BYTES


class Status:
    """A byte for each thing that the worker may be doing, its memory's ceiling, and its table."""

    def __init__(self, memory: Any = None) -> None:
        self.flags = memoryview(memory or bytearray(SHARED_BYTES))
        self._ceiling = self.flags[CEILING : CEILING + 8].cast("q")
        self._process = psutil.Process()
        self._known_peak = 0
        self.table = self.flags[HEADER_BYTES:]
        self.watch = Watch.from_buffer(self.table)
        self.compiler = CompilerWaits(partial(self.flags.__setitem__, COMPILING), self.aside)

    @contextlib.contextmanager
    def showing(self, doing: int) -> Iterator[None]:
        """Tells the parent of something for as long as it takes."""
        before, self.flags[doing] = self.flags[doing], 1
        try:
            yield
        finally:
            self.flags[doing] = before

    def clock(self) -> float:
        """Seconds that stand still while code is compiled, or is read from the disk cache."""
        return time.perf_counter() - self.compiler.seconds

    def resident(self) -> int:
        """The bytes of memory that the worker holds."""
        return int(self._process.memory_info().rss)

    def room(self) -> int:
        """How many more it may take."""
        return self._ceiling[0] - self.resident()

    def wait_if_over(self) -> None:
        """Stays where it is while it is over its ceiling, so that the parent finds it there."""
        if self._ceiling[0] and _peak() > max(self._known_peak, self._ceiling[0]):
            self._ceiling[0] = 1  # It was over, and has given the memory back.
        while self._ceiling[0] and self.room() < 0:
            time.sleep(0.01)

    @contextlib.contextmanager
    def allowing(self, more: int | None) -> Iterator[None]:
        """Has the parent end this worker if it grows by more than this within the block.

        What it grows by there doesn't count for any block outside it.
        """
        outer, before = self._ceiling[0], self.resident()
        self._known_peak = _peak()
        self._ceiling[0] = 0 if more is None else before + more
        try:
            yield
        finally:
            self._known_peak = _peak()
            self._ceiling[0] = outer and outer + self.resident() - before

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """For ginsim's own work, whose time and memory are no strategy's."""
        began = time.perf_counter_ns()
        try:
            with self.allowing(None):
                yield
        finally:
            self.watch.began += time.perf_counter_ns() - began


def _peak() -> int:
    """The most bytes that this process has ever held."""
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak << 10
