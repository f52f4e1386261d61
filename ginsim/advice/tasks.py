"""The tasks that advice gives its worker. As in `running.tasks`, only the worker imports them."""

from typing import TYPE_CHECKING

from ginsim.advice.messages import Habits, Position, Sampling, Tried, Typed
from ginsim.games.gin.rules import GinRules
from ginsim.running.messages import Setup

if TYPE_CHECKING:
    from ginsim.running.worker.state import WorkerState


def read_position(worker: "WorkerState", position: Typed, rules: GinRules) -> Position:
    """Checks a typed position."""
    from ginsim.advice import typed

    return typed.read_position(position, rules)


def find_positions(
    worker: "WorkerState", setup: Setup, game: int, hand: int, turn: int
) -> list[Position]:
    """Finds the decisions of one turn of a recorded game."""
    from ginsim.advice import recorded

    return recorded.find_positions(worker, setup, game, hand, turn)


def find_habits(worker: "WorkerState", setup: Setup) -> Habits:
    """Learns what kind of hands the second player holds."""
    from ginsim.advice import habits

    return habits.find_habits(worker, setup)


def try_moves(worker: "WorkerState", setup: Setup, position: Position, sampling: Sampling) -> Tried:
    """Plays each legal move out."""
    from ginsim.advice import playouts

    return playouts.try_moves(worker, setup, position, sampling)
