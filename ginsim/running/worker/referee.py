"""Plays deal sets through any faults, each of which forfeits its game.

After a fault, the deal set is played again with a ruling that ends that game before the hand in
which it happened. So it is the same whether a strategy raised an error or took its worker with it.
"""

import contextlib
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from heapq import heappop, heappush

from ginsim.bots import tracebacks
from ginsim.bots.seating.seats import wrap_callbacks
from ginsim.engine.base import Engine
from ginsim.engine.batches import Batch, Buffers
from ginsim.engine.decisions import NOBODY, OverrunError, Watch
from ginsim.running.forfeits import Cause, Forfeit, Strikes
from ginsim.running.messages import Chunk, Crash, Fault
from ginsim.running.worker import faults
from ginsim.running.worker.state import WorkerState
from ginsim.running.worker.trips import Trips, is_trip

_MOST_TRIES, _SURE_SECONDS = 10, 1.0
"""A busy machine can hold one decision up twice, so a short overrun has to recur more often."""
_FREE_LOADS = 3
"""How many overruns of one game may fail to recur because their work is now in a cache."""
_TIME_SLICE = 0.004
_BUFFER_BYTES = 16 << 20


class Referee:
    """Keeps the forfeits of one chunk."""

    def __init__(self, worker: WorkerState, chunk: Chunk) -> None:
        self._worker, self._chunk, self._setup = worker, chunk, chunk.setup
        self._players = len(chunk.setup.entrants)
        self._forfeits: dict[int, Forfeit] = {}
        self._faults: dict[tuple[int, str], Fault] = {}
        self._overruns: dict[int, tuple[int, list[float]]] = {}
        """For a game, the latest decision that took too long, and how long at each try."""
        self._late: Counter[tuple[int, int]] = Counter()
        self._weighed: set[int] = set()
        """The deal sets in which the worker grew too large, through one player or the other."""
        self.trips = Trips(worker, chunk)
        self._ruled: list[int] = []
        """A heap of the deal sets that need any of the above."""
        self._strikes = Strikes(self._setup.timeout)
        self.stop = chunk.deal_sets.stop
        """Where the chunk should end, so that the parent hears soon of what is slow or hopeless."""
        self.wasted = 0.0
        """The seconds that went on hangs which didn't recur."""
        for forfeit in chunk.forfeits:
            self._add(forfeit)
        for fault in chunk.faults:
            self._keep(fault)
        self._judge([crash for crash in worker.crashes if not crash.auditing])

    def found(self, played: range) -> tuple[list[Forfeit], list[Fault]]:
        """The forfeits of these deal sets, and each player's first fault of each kind."""
        forfeits = [f for f in self._forfeits.values() if f.game // self._players in played]
        firsts = [fault for fault in self._faults.values() if fault.deal_set in played]
        return sorted(forfeits), sorted(firsts, key=lambda fault: fault.game)

    def room(self) -> int | None:
        """How far the worker may grow in play, before a player may be over its limit."""
        if not any(rooms := self._rooms()):
            return None
        # The deal sets before one that is to be weighed came close to the ceiling themselves.
        return (min(rooms) + _BUFFER_BYTES) * (1 + len(self._weighed))

    def play(self, engine: Engine, buffers: Buffers, deal_sets: range) -> Batch:
        """As `Engine.play`, but for stopping at `stop`."""
        first = at = deal_sets.start
        while True:
            while self._ruled and self._ruled[0] < at:
                heappop(self._ruled)
            ruled = self._ruled[:1] == [at]
            stop = at + 1 if ruled else min([deal_sets.stop, self.stop, *self._ruled[:1]])
            try:
                with (
                    self.trips.seating(engine, at, self._erring(at)),
                    self._ruling(engine, at) if ruled else contextlib.nullcontext(),
                ):
                    batch = engine.play(buffers, range(first, stop), at - first)
            except tracebacks.STRATEGY_ERRORS as error:
                at = engine.table.watch.deal_set
                self._catch(engine, error)
                continue
            if ruled:
                self._count(at)
            at = batch.deal_sets.stop
            if at < stop or at >= min(deal_sets.stop, self.stop):
                return batch

    def _games(self, deal_set: int) -> range:
        return range(deal_set * self._players, (deal_set + 1) * self._players)

    def _erring(self, deal_set: int) -> set[int]:
        forfeits = map(self._forfeits.get, self._games(deal_set))
        return {each.player for each in forfeits if each and each.cause == "error"}

    def _add(self, forfeit: Forfeit) -> None:
        self._forfeits[forfeit.game] = forfeit
        heappush(self._ruled, forfeit.game // self._players)

    def _forfeit(self, watch: Watch, cause: Cause) -> None:
        game, decision = self._game(watch), watch.decisions - watch.first
        self._add(Forfeit(game, watch.hand, watch.asked, cause, decision))

    def _game(self, watch: Watch) -> int:
        return watch.deal_set * self._players + watch.rotation

    def _keep(self, fault: Fault) -> None:
        known = self._faults.setdefault((fault.player, fault.kind), fault)
        if fault.game < known.game:
            self._faults[fault.player, fault.kind] = fault

    def _end_after(self, deal_set: int) -> None:
        if not self._chunk.exact:
            self.stop = min(self.stop, deal_set + 1)

    def _count(self, deal_set: int) -> None:
        for game in self._games(deal_set):
            if game in self._forfeits and self._strikes.add(self._forfeits[game]):
                self._end_after(deal_set)

    def _catch(self, engine: Engine, error: BaseException) -> None:
        watch = engine.table.watch
        if is_trip(engine, error):
            self.trips.add(watch.deal_set, watch.asked)
            heappush(self._ruled, watch.deal_set)
            watch.asked = NOBODY
            return
        blame = faults.blame(engine, error)
        overran = isinstance(error, OverrunError)
        if not overran or self._recurs(watch):
            self._forfeit(watch, "timeout" if overran else "error")
            known = self._faults.get((watch.asked, blame.kind))
            if not known or known.game > self._game(watch):
                self._keep(faults.described(self._worker, self._setup, engine, blame))
        watch.asked = NOBODY

    def _recurs(self, watch: Watch) -> bool:
        """Notes an overrun, and says whether it has now happened often enough to count."""
        game, decision = self._game(watch), watch.decisions - watch.first
        latest, tries = self._overruns.get(game, (decision, []))
        tries = [*(tries if latest == decision else []), watch.took / 1e9]
        self._overruns[game] = decision, tries
        heappush(self._ruled, watch.deal_set)
        self._late[game, watch.asked] += len(tries) == 1
        if self._late[game, watch.asked] > _FREE_LOADS:
            self._worker.own_copy(self._setup, watch.asked).state.clear_caches()
        # Else the system could take the core away at the very same point of the next try.
        until = time.perf_counter() + random.SystemRandom().random() * _TIME_SLICE
        while time.perf_counter() < until:
            pass
        return len(tries) >= _MOST_TRIES or sum(tries) - max(tries) >= _SURE_SECONDS

    def _judge(self, crashes: list[Crash]) -> None:
        """Takes in how earlier workers died on this chunk."""
        hangs: Counter[tuple[int, int]] = Counter()
        for crash in crashes:
            watch = Watch.from_buffer_copy(crash.watch)
            self._end_after(watch.deal_set)
            if crash.kind == "memory" and (watch.deal_set not in self._weighed or watch.asked < 0):
                self._weighed.add(watch.deal_set)
                heappush(self._ruled, watch.deal_set)
                continue
            if crash.kind == "timeout" and self._chunk.patient:
                hangs[place := (self._game(watch), watch.asked)] += 1
                if hangs[place] == 1:
                    continue
            self._forfeit(watch, crash.kind)
            self._keep(faults.from_crash(self._worker, self._setup, crash))
        self.wasted = sum(self._setup.timeout + 1 for count in hangs.values() if count == 1)

    @contextlib.contextmanager
    def _ruling(self, engine: Engine, deal_set: int) -> Iterator[None]:
        rulings = engine.table.rulings[: self._players]
        latest = max((game for game in self._games(deal_set) if game in self._overruns), default=0)
        for game, ruling in zip(self._games(deal_set), rulings, strict=True):
            if forfeit := self._forfeits.get(game):
                ruling.forfeited, ruling.player, ruling.hands = True, forfeit.player, forfeit.hand
            # What came before the overrun that is in question has been in time once already.
            ruling.timed_from = self._overruns.get(game, (0,))[0] if game >= latest else 1 << 62
        try:
            with self._weighing(engine) if deal_set in self._weighed else contextlib.nullcontext():
                yield
        finally:
            for ruling in rulings:
                ruling.forfeited, ruling.timed_from = False, 0

    def _rooms(self) -> list[int]:
        """What each player may add to the memory that it took when it was loaded."""
        limit, loaded = self._setup.memory, self._worker.loaded_bytes
        if limit is None or self._worker.debug:
            return []
        return [max(limit - loaded[entrant.source], 1) for entrant in self._setup.entrants]

    @contextlib.contextmanager
    def _weighing(self, engine: Engine) -> Iterator[None]:
        """Holds each plain player to its own limit, by measuring around its every decision."""
        status, rooms = self._worker.status, self._rooms()

        def weighed(player: int, answer: Callable[[int], int], question: int) -> int:
            with status.allowing(rooms[player]):
                try:
                    return answer(question)
                finally:
                    status.wait_if_over()
                    rooms[player] = status.room()

        with wrap_callbacks(engine, weighed), status.allowing(max(rooms) + _BUFFER_BYTES):
            yield
