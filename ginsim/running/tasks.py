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
    """Loads a strategy and perhaps compiles it."""
    from ginsim.running.worker import preparing

    return preparing.prepare(worker, request)


def compile_strategy(worker: "WorkerState", name: str, digest: str, game: str) -> str | None:
    """Compiles a strategy whose compiling was put off, or says what prevents that."""
    from ginsim.running.worker import preparing

    return preparing.compile_strategy(worker, name, digest, game)


def play_chunk(worker: "WorkerState", chunk: Chunk) -> Played:
    """Plays deal sets, and audits some of them."""
    from ginsim.running.worker import playing

    return playing.play_chunk(worker, chunk)


def slowest_lines(worker: "WorkerState", setup: Setup) -> list[str]:
    """Plays briefly, to find the lines on which the first player's time goes."""
    from ginsim.running.worker import profiling

    return profiling.slowest_lines(worker, setup)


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
