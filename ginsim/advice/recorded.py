"""Plays a recorded game again, up to the decisions of one turn."""

from ginsim.advice.messages import Position
from ginsim.advice.positions import position_at
from ginsim.games.gin.state import Phase
from ginsim.running.messages import Setup
from ginsim.running.worker import faults
from ginsim.running.worker.state import WorkerState


def find_positions(
    worker: WorkerState, setup: Setup, game: int, hand: int, turn: int
) -> list[Position]:
    """The turn's draws, passes included, and its discard. A knock counts as part of that."""
    with faults.guarded_table(worker, setup) as engine:
        engine.start_game(game)
        for _ in range(hand):
            engine.step()
        public, found = engine.table.public, []
        while engine.hand_over or public.turn < turn:
            engine.step(one_move=True)
        while not engine.hand_over and public.turn == turn:
            position, played = position_at(engine.table), [engine.step(one_move=True)]
            if public.phase == Phase.KNOCK:
                played.append(engine.step(one_move=True))
            found.append(position._replace(played=tuple(played)))
        return found
