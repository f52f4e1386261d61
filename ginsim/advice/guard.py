"""Makes a worker's task of a function that plays at a table, and reports a strategy's fault."""

from collections.abc import Callable
from typing import Any

from ginsim.bots.tracebacks import STRATEGY_ERRORS
from ginsim.engine.base import Engine
from ginsim.running.messages import Crash, Setup
from ginsim.running.worker import faults
from ginsim.running.worker.state import WorkerState

Task = Callable[..., Any]


def guarded(play: Task, seated: Callable[[WorkerState, Setup], Engine] = WorkerState.table) -> Task:
    """A task that takes a Setup in place of `play`'s first argument, and may return a Fault."""

    def task(worker: WorkerState, setup: Setup, *args: Any, crash: Crash | None) -> Any:
        if crash:
            return faults.from_crash(worker, setup, crash)
        engine = seated(worker, setup)
        try:
            return play(engine, *args)
        except STRATEGY_ERRORS as error:
            return faults.from_error(worker, setup, engine, error)

    return task
