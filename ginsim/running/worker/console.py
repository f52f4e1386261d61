"""A debugging worker's standard input and output, which are its parent's, be that a notebook."""

import io
from collections.abc import Callable

from ginsim.running.messages import Typed, Written


class Console(io.TextIOBase):
    """Passes text through the pipes that carry the worker's tasks."""

    def __init__(self, send: Callable[[object], None], receive: Callable[[], bytes]) -> None:
        self._send, self._receive = send, receive

    def write(self, text: str) -> int:
        """Has the parent print it."""
        self._send(Written(text))
        return len(text)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        """Has the parent ask for a line."""
        self._send(Typed())
        return self._receive().decode()
