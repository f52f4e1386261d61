"""Watches the players whose compiling was put off, so that none is judged on its plain speed."""

import contextlib
from collections.abc import Iterator

from ginsim.bots.compiling import compiler
from ginsim.engine.base import Engine
from ginsim.engine.decisions import Watch
from ginsim.running.messages import TRANSLATING, UNTRIED, Chunk, NeedsCompilingError
from ginsim.running.worker.state import WorkerState

_LEAST_SECONDS = 0.25
"""What a player may take of a matchup's first chunk, however long the matchup is."""


class _Compiled(BaseException):
    """Ends play, past the referee and a strategy's own `except Exception`."""


class Untried:
    """Those of one chunk. It raises NeedsCompilingError if one of them has killed a worker."""

    def __init__(self, worker: WorkerState, chunk: Chunk) -> None:
        self._worker, self._chunk = worker, chunk
        for crash in worker.crashes:
            player = Watch.from_buffer_copy(crash.watch).asked
            if player in chunk.setup.untried and not crash.auditing:
                raise NeedsCompilingError(player)
        self.costs: dict[int, float] = {}
        """For each, the seconds that it would take to have its machine code or to know why not."""
        for player in () if worker.debug else chunk.setup.untried:
            strategy = worker.strategy(chunk.setup, player)
            stored = compiler.is_stored(strategy)
            self.costs[player] = 0 if stored else compiler.seconds_to_compile(strategy)

    @contextlib.contextmanager
    def watching(self, engine: Engine) -> Iterator[None]:
        """Compiles one that is late or very slow within the block, which then ends in the error.

        If it doesn't compile, play goes on, and it is judged as it is.
        """
        status, watch, watched = self._worker.status, engine.table.watch, set(self.costs)

        def on_slow(question: int) -> int:
            status.wait_if_over()
            if (player := watch.asked) in watched and self._is_too_slow(engine, player):
                with status.showing(TRANSLATING), status.aside():
                    why = compiler.why_not_compiled(
                        self._worker.strategy(self._chunk.setup, player)
                    )
                if not why:
                    raise _Compiled
                watched.remove(player)
                self.costs[player] = 0
                status.flags[UNTRIED] &= ~(1 << player)
            return 0

        usual = watch.on_slow
        watch.on_slow = id(on_slow) if watched else usual
        status.flags[UNTRIED] = sum(1 << player for player in watched)
        try:
            yield
        except _Compiled:
            raise NeedsCompilingError(watch.asked) from None
        finally:
            watch.on_slow, status.flags[UNTRIED] = usual, 0

    def _is_too_slow(self, engine: Engine, player: int) -> bool:
        watch, chunk = engine.table.watch, self._chunk
        if watch.took > watch.limit:
            return True
        # The parent can weigh nothing until the first deal set is over.
        most = max(self.costs[player] / len(chunk.deal_sets), _LEAST_SECONDS)
        return chunk.first and engine.times(player)[1] > most * 1e9
