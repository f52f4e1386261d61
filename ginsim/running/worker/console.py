"""A debugging worker's standard input and output, which are its parent's, be that a notebook."""

import io
from collections.abc import Callable
from typing import Any, TextIO

from ginsim.running.messages import InputWanted, Written


class _Console(io.RawIOBase):
    def __init__(self, send: Callable[[object], None], receive: Callable[[], bytes]) -> None:
        self._send, self._receive = send, receive
        self._unread = io.BytesIO()

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self._send(Written(bytes(data).decode(errors="replace")))
        return len(data)

    def readinto(self, buffer: Any) -> int:
        if not (count := self._unread.readinto(buffer)):
            self._send(InputWanted())
            self._unread = io.BytesIO(self._receive())
            count = self._unread.readinto(buffer)
        return count


def streams(send: Callable[[object], None], receive: Callable[[], bytes]) -> tuple[TextIO, TextIO]:
    """Standard input and output that pass through the pipes which carry the worker's tasks."""
    typed, written = (
        io.TextIOWrapper(_Console(send, receive), "utf-8", "replace", "\n", write_through=True)  # type: ignore[type-var]
        for _ in range(2)
    )
    return typed, written
