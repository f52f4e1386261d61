"""Makes a worker's task of a function that plays at a table, and reports a strategy's fault."""

from collections.abc import Callable
from typing import Any

from ginsim.engine import Engine
from ginsim.plugins.blame import STRATEGY_ERRORS
from ginsim.running.messages import Setup, Wreck
from ginsim.running.worker import faults
from ginsim.running.worker.workshop import Workshop

Task = Callable[..., Any]


def guarded(play: Task, seated: Callable[[Workshop, Setup], Engine] = Workshop.table) -> Task:
    """A task that takes a Setup in place of `play`'s first argument, and may return a Fault."""

    def task(workshop: Workshop, setup: Setup, *args: Any, wreck: Wreck | None) -> Any:
        if wreck:
            return faults.from_wreck(workshop, setup, wreck)
        engine = seated(workshop, setup)
        try:
            return play(engine, *args)
        except STRATEGY_ERRORS as error:
            return faults.from_error(workshop, setup, engine, error)

    return task
