"""Has plain Python play the deal sets on which a stateful strategy's machine code has tripped.

Such code knows more than its seat holds, so plain Python can't take over within a game.
"""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from ginsim.engine.base import Engine
from ginsim.jit.exact.kinds import TripError
from ginsim.running.messages import Chunk
from ginsim.running.worker.state import WorkerState

_FEWEST_TRIPS = 8
"""Fewer deal sets than this don't show that most will trip."""


def is_trip(engine: Engine, error: BaseException) -> bool:
    """Whether an error in play only says that the deciding player's machine code can't go on."""
    asked = engine.table.watch.asked
    return (
        isinstance(error, TripError) and asked >= 0 and bool(engine.table.seats[asked].policy.code)
    )


class Trips:
    """Those of one chunk."""

    def __init__(self, worker: WorkerState, chunk: Chunk) -> None:
        self._worker, self._chunk = worker, chunk
        self._tripped: dict[int, set[int]] = defaultdict(set)
        """The players who have tripped, by deal set."""
        self._counts: Counter[int] = Counter()
        self._retired: set[int] = set()
        """The players who trip so often that they stay plain."""
        self.decisions: Counter[int] = Counter()
        """How many each player has made as plain Python."""

    def add(self, deal_set: int, player: int) -> None:
        """Notes a trip."""
        self._tripped[deal_set].add(player)

    @contextlib.contextmanager
    def seating(self, engine: Engine, deal_set: int, erring: Collection[int]) -> Iterator[None]:
        """Seats as plain Python, within the block, those who need that for this deal set.

        The trips of `erring` players aren't counted, since they may be only those errors.
        """
        tripped = self._tripped.get(deal_set, set())
        policies = {p: engine.table.seats[p].policy for p in tripped | self._retired}
        before = {p: (it.code, it.questions, it.timer.decisions) for p, it in policies.items()}
        for player in policies:
            self._worker.seat_plain(engine, self._chunk.setup, player)
        try:
            yield
        finally:
            for player, policy in policies.items():
                policy.code, policy.questions, _ = before[player]
                del engine.callbacks[player]
        for player in policies.keys() - erring:
            self.decisions[player] += policies[player].timer.decisions - before[player][2]
            self._counts[player] += player in tripped
            played = deal_set + 1 - self._chunk.deal_sets.start
            if self._counts[player] >= max(_FEWEST_TRIPS, played // 2 + 1):
                self._retired.add(player)
