"""Makes an error, and so a strategy's own fault, of two calls that would crash its worker."""

import os
import sys
from collections.abc import Collection
from typing import Any

from ginsim.bots.user_code import is_users


def protect(descriptors: Collection[int]) -> None:
    """From now on, the pipes to the parent can't be closed, nor can a strategy's own code fork."""
    worker, close, close_range = os.getpid(), os.close, os.closerange

    def check(closing: range) -> None:
        if os.getpid() == worker and any(each in closing for each in descriptors):
            raise RuntimeError("a strategy may not close file descriptors that it didn't open")

    def guarded_close(fd: int) -> None:
        check(range(fd, fd + 1))
        close(fd)

    def guarded_close_range(low: int, high: int, /) -> None:
        check(range(low, high))
        close_range(low, high)

    os.close, os.closerange = guarded_close, guarded_close_range
    for name in ("fork", "forkpty"):
        if hasattr(os, name):
            setattr(os, name, _for_libraries(getattr(os, name)))


def _for_libraries(fork: Any) -> Any:
    def guarded_fork() -> Any:
        # A library's child ends by itself. A strategy's would go on to play at the same table.
        if is_users(sys._getframe(1).f_code.co_filename):
            raise RuntimeError("a strategy may not fork. Use subprocess")
        return fork()

    return guarded_fork
