"""Finds out whose game came out differently in the audit, and why."""

import itertools
from typing import Any

from numpy.typing import NDArray

from ginsim.engine.base import Engine
from ginsim.engine.decisions import NOBODY
from ginsim.errors import InputError
from ginsim.jit.exact.kinds import TripError
from ginsim.running.messages import Cause, FaultError, Setup
from ginsim.running.worker import faults
from ginsim.running.worker.state import WorkerState
from ginsim.running.worker.trips import is_trip

_FEWEST_HANDS, _MOST_HANDS, _SECONDS = 24, 600, 0.2
"""Further games are played beside the one that differed, so that luck makes no two plays agree."""
_FAULT = "fault"

Step = tuple[int, object]
"""A player, and something that it did."""


def causes(worker: WorkerState, setup: Setup, game: int) -> dict[int, Cause]:
    """Plays a game twice more in fresh modules, and once more as the run plays it."""
    players, clock = range(len(setup.entrants)), worker.status.clock
    plain = {player for player in players if not worker.is_compiled(setup, player)}

    def fresh() -> Engine:
        return worker.table(setup, worker.copies(setup, "audit", new=True))

    def who_differs(other: Engine) -> set[int]:
        for number, steps in enumerate(first, game):
            again = _steps(worker, setup, other, number)
            # The run leaves a game that trips to plain Python.
            for pair in itertools.zip_longest(steps, again) if again else ():
                if pair[0] != pair[1]:
                    return {step[0] for step in pair if step} - {NOBODY}
        return set()

    try:
        engine, began, hands = fresh(), clock(), 0
        first: list[list[Step]] = []
        while hands < _FEWEST_HANDS or (hands < _MOST_HANDS and clock() - began < _SECONDS):
            first.append(_steps(worker, setup, engine, game + len(first)))
            hands += max(engine.table.public.hands_played, 1)
        if any(first[0][-1] == (player, _FAULT) for player in plain):
            return {}  # A second copy of it can't play, as when the first has locked a database.
        if suspects := who_differs(fresh()):
            return dict.fromkeys(suspects & plain or suspects, "unrepeatable")
    except InputError:  # Nor can it be imported twice.
        return {}
    suspects = who_differs(worker.table(setup, may_trip=True))
    if suspects and not suspects & plain:
        return dict.fromkeys(suspects, "compiled")
    # A difference that doesn't recur must have come from something outside the players' own code.
    outside = {p for p in players if worker.strategy(setup, p).dependencies.uses_libraries}
    suspects = suspects & plain or plain & outside or plain or outside
    if remembering := [p for p in suspects & plain if not setup.entrants[p].reloaded]:
        return dict.fromkeys(remembering, "state")
    return dict.fromkeys(suspects, "unrepeatable")


def last_result(engine: Engine) -> list[Any]:
    """The row of the hand that has just been closed."""
    result = engine.table.public.result
    return row_of(engine, [getattr(result, name) for name in engine.hand_columns])


def row_of(engine: Engine, values: list[Any]) -> list[Any]:
    """A hand's columns, without the places of empty seats."""
    return [each if isinstance(each, int) else each[: engine.players] for each in values]


def _steps(worker: WorkerState, setup: Setup, engine: Engine, game: int) -> list[Step]:
    """Each decision of a game and each hand's result, up to any fault. After a trip, none."""
    steps: list[Step] = []
    for copy in worker.copies(setup, "audit"):
        copy.state.look()

    def add(log: NDArray[Any]) -> None:
        steps.extend(zip(log["player"].tolist(), log.tolist(), strict=True))

    try:
        with faults.guard(worker, setup, engine):
            try:
                for log in engine.hands_of(game):
                    add(log)
                    # A result can differ by itself only for the last player's declared melds.
                    steps.append((steps[-1][0] if steps else NOBODY, last_result(engine)))
            except TripError as error:
                if not is_trip(engine, error):
                    raise
                engine.table.watch.asked = NOBODY
                return []
    except FaultError as error:
        add(engine.log())
        steps.append((error.fault.player, _FAULT))
    return steps
