"""The worker's task that keeps the table, and plays the bot's moves between the person's."""

from ginsim.engine.base import Engine
from ginsim.errors import RunError
from ginsim.running.messages import Setup
from ginsim.running.worker import faults
from ginsim.running.worker.state import WorkerState

YOU, BOT = range(2)


class _Game:
    """What a worker keeps from one move of the person's to the next."""

    def __init__(self, worker: WorkerState) -> None:
        self.engine: Engine | None = None


def play_on(worker: WorkerState, setup: Setup, answer: int, begun: bool) -> bytes:
    """Makes the person's move, or deals. Returns a snapshot when the table needs them again."""
    game = worker.kept(_Game)
    if begun and not (game.engine or worker.crash):
        raise RunError("The process that kept the game was killed.")
    with faults.guarded_table(worker, setup, game.engine) as engine:
        if not begun:
            game.engine = engine
            engine.table.seats[YOU].policy.questions = 0
            engine.table.logging = True
            engine.start_game(setup.seed % 2 * 2)
        engine.step(answer)
    return engine.snapshot()
