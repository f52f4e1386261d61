"""The worker's task that keeps the table, and plays the bot's moves between the person's."""

from weakref import WeakKeyDictionary

from ginsim.advice.guard import guarded
from ginsim.engine.base import Engine
from ginsim.games.gin.state import Phase
from ginsim.games.gin.turns import make_move, play_move
from ginsim.running.messages import Setup
from ginsim.running.worker.state import WorkerState

YOU, BOT = range(2)

_tables: WeakKeyDictionary[WorkerState, Engine] = WeakKeyDictionary()


def _table(worker: WorkerState, setup: Setup) -> Engine:
    if worker not in _tables:
        engine = _tables[worker] = worker.table(setup)
        engine.table.seats[YOU].policy.questions = 0
    return _tables[worker]


def _play_on(engine: Engine, answer: int | None) -> bytes | None:
    """Makes the person's move, or with None deals. Returns the table when it needs them again."""
    table, steps, public = engine.table, engine.steps, engine.table.public
    if not table.logging:
        if answer is not None:
            return None  # This worker has replaced one that was killed, and the game went with it.
        table.logging = True
        steps.start_game(table, table.seed % 2, 0)
    if answer is None:
        steps.deal(table)
    else:
        make_move(table, int(answer))
    while public.phase != Phase.OVER and public.mover == BOT:
        play_move(table)
    if public.phase == Phase.OVER:
        steps.close_hand(table)
    return bytes(table)


play_on = guarded(_play_on, _table)
