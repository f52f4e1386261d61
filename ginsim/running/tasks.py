"""The tasks that a run gives its workers.

Each imports its code only when a worker calls it, so that the parent never loads Numba.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ginsim.running.forfeits import Forfeit
from ginsim.running.messages import Chunk, Played, Prepared, Replayed, Request, Setup

if TYPE_CHECKING:
    from ginsim.running.worker.state import WorkerState


def prepare(worker: "WorkerState", request: Request) -> Prepared:
    """Loads a strategy and, if it can, compiles it."""
    from ginsim.running.worker import preparing

    return preparing.prepare(worker, request)


def play_chunk(worker: "WorkerState", chunk: Chunk) -> Played:
    """Plays deal sets, and audits some of them."""
    from ginsim.running.worker import playing

    return playing.play_chunk(worker, chunk)


def replay_games(
    worker: "WorkerState",
    setup: Setup,
    games: Sequence[int],
    forfeits: Sequence[Forfeit],
    tell: bool,
) -> Replayed:
    """Plays games again. With `tell`, one game is described for a reader, up to any fault."""
    from ginsim.running.worker import replaying

    return replaying.replay_games(worker, setup, games, forfeits, tell)
