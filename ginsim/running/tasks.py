"""The tasks that a run gives its workers.

Each imports its code only when a worker calls it, so that the parent never loads Numba.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ginsim.running.messages import Chunk, Played, Prepared, Replayed, Request, Setup

if TYPE_CHECKING:
    from ginsim.running.worker.state import WorkerState


def prepare(worker: "WorkerState", request: Request) -> Prepared:
    """Loads a strategy and, if it can, compiles it."""
    from ginsim.running.worker import preparing

    return preparing.prepare(worker, request)


def play_chunk(worker: "WorkerState", chunk: Chunk) -> Played:
    """Plays deal sets, up to any fault, and audits some of them."""
    from ginsim.running.worker import playing

    return playing.play_chunk(worker, chunk)


def replay_games(worker: "WorkerState", setup: Setup, games: Sequence[int], tell: bool) -> Replayed:
    """Plays games again. With `tell`, each hand is also described for a reader, up to any fault."""
    from ginsim.running.worker import replaying

    return replaying.replay_games(worker, setup, games, tell)
