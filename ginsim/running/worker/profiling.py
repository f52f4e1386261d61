"""Finds the lines of a plain Python strategy on which its time goes."""

import contextlib
import linecache
import sys
from collections import Counter
from collections.abc import Callable
from itertools import count
from pathlib import Path
from time import perf_counter_ns
from types import FrameType
from typing import Any

from ginsim.bots.seating.seats import wrap_callbacks
from ginsim.bots.user_code import is_users
from ginsim.engine.decisions import NOBODY
from ginsim.running.messages import FaultError, Setup
from ginsim.running.worker import faults
from ginsim.running.worker.audit import muted
from ginsim.running.worker.state import WorkerState

_NANOSECONDS = 300_000_000
_MOST_LINES, _LEAST_SHARE = 5, 0.05

Line = tuple[str, int]


class _Finished(BaseException):
    """Ends play within a game."""


class _Tracer:
    """Charges all time, that of calls to the kit or a library too, to the user's innermost line.

    A thread that took samples would get its turn only between decisions.
    """

    def __init__(self, worker: WorkerState) -> None:
        self.nanoseconds: Counter[Line] = Counter()
        self.left = _NANOSECONDS
        self._waits = worker.status.compiler
        self._stack: list[Line] = []
        self._since, self._waited = 0, self._waits.seconds
        self._own: dict[str, bool] = {}

    def ask(self, player: int, answer: Callable[[int], int], question: int) -> int:
        """Puts a question to a player, and follows the first player's lines."""
        if player:
            return answer(question)
        if self.left <= 0:
            raise _Finished
        before, self._stack = sys.gettrace(), []
        sys.settrace(self._on_call)
        try:
            return answer(question)
        finally:
            sys.settrace(before)
            self.left -= 1_000  # So that it ends, even if none of the lines are the user's.

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if (file := frame.f_code.co_filename) not in self._own:
            self._own[file] = is_users(file) and bool(linecache.getlines(file))
        return self._on_event(frame, event, argument) if self._own[file] else None

    def _on_event(self, frame: FrameType, event: str, argument: object) -> Any:
        took, stack = perf_counter_ns() - self._since, self._stack
        if stack and self._waited == self._waits.seconds:
            self.nanoseconds[stack[-1]] += took
            self.left -= took + 1_000
        self._waited = self._waits.seconds
        if event != "call" and stack:
            stack.pop()
        if event != "return":
            stack.append((frame.f_code.co_filename, frame.f_lineno or frame.f_code.co_firstlineno))
        if self.left <= 0:  # A long decision ends at its usual speed.
            sys.settrace(None)
        self._since = perf_counter_ns()
        return self._on_event


def slowest_lines(worker: WorkerState, setup: Setup) -> list[str]:
    """The few lines that take most of the first player's time, each after its share."""
    if worker.crash:
        return []
    engine, tracer = worker.table(setup), _Tracer(worker)
    with (
        contextlib.suppress(_Finished, FaultError),
        faults.guard(worker, setup, engine),
        muted(),
        wrap_callbacks(engine, tracer.ask),
    ):
        for game in count():
            engine.start_game(game)
            while not engine.table.game_over:
                engine.step()
    engine.table.watch.asked = NOBODY
    total = tracer.nanoseconds.total()
    found: list[str] = []
    for (file, line), spent in tracer.nanoseconds.most_common(_MOST_LINES):
        if not found or spent >= _LEAST_SHARE * total:
            code = linecache.getline(file, line).strip()
            found.append(f"{spent / max(total, 1):4.0%}  {Path(file).name}, line {line}: {code}")
    return found
