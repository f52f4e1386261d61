"""Plays some of a chunk's games again in fresh plain Python, and compares their rows.

The games are taken from the chunk's two ends and played in another order, so that one which
depended on the games before it comes out differently.
"""

import contextlib
import logging
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ginsim.bots.seating.copies import Copy
from ginsim.bots.seating.seats import wrap_callbacks
from ginsim.engine.base import Engine
from ginsim.engine.batches import Batch
from ginsim.engine.decisions import NOBODY
from ginsim.errors import InputError
from ginsim.jit import disk_cache
from ginsim.running.messages import AUDITING, Cause, Chunk, FaultError, Setup
from ginsim.running.worker import faults
from ginsim.running.worker.causes import causes, last_result, row_of
from ginsim.running.worker.state import WorkerState

_SHARE = 0.02
"""Of the time that play takes."""
_LEAST_SECONDS = 0.02
"""An audit that can wait does so until it is due this much, since it begins by loading modules."""
_MOST_DEBT = 0.25
"""How far the audits at the ends of matchups may run ahead of that share, in seconds."""
_KEPT_HANDS = 4_096
_HANDS_A_GAME = 12


class Effort(NamedTuple):
    """So many games, or twelve times as many single hands, as far as they fit the time."""

    games: float
    seconds: float


_NEW_CODE, _NEW_PARAMETERS = Effort(100, 0.4), Effort(3, 0.03)
_USUAL, _THOROUGH = Effort(40, 0.02), Effort(3_000, 0.08)

Game = tuple[int, NDArray[Any]]
"""A game's number, and its hands."""


class Sample:
    """The rows of the first game of a chunk, and of the latest ones."""

    def __init__(self) -> None:
        self._first: Game | None = None
        self._batches: deque[tuple[int, NDArray[Any], NDArray[Any]]] = deque(maxlen=6)

    def add(self, batch: Batch, players: int) -> None:
        """Keeps the end of a batch. A forfeited game has no end to compare."""
        whole = np.flatnonzero(batch.games["forfeited_by"] == NOBODY)
        if not len(whole):
            return
        lengths, first = batch.games["hands"], batch.deal_sets.start * players
        if not self._first:
            start = lengths[: whole[0]].sum()
            self._first = first + int(whole[0]), batch.hands[start:][: lengths[whole[0]]].copy()
        end = len(batch.hands) - lengths[whole[-1] + 1 :].sum()
        latest = batch.games[whole[-1] :: -1][:_KEPT_HANDS]
        latest = latest[: max(int((latest["hands"].cumsum() <= _KEPT_HANDS).sum()), 1)].copy()
        hands = batch.hands[end - latest["hands"].sum() : end].copy()
        self._batches.appendleft((first + int(whole[-1]), hands, latest))

    def __iter__(self) -> Iterator[Game]:
        """The last game, the first, and then the others backwards."""
        assert self._first
        for count, game in enumerate(self._backwards()):
            if game[0] != self._first[0]:
                yield game
            if count == 0:
                yield self._first

    def _backwards(self) -> Iterator[Game]:
        for last, hands, games in self._batches:
            end = len(hands)
            for back, game in enumerate(games):
                if game["forfeited_by"] == NOBODY:
                    yield last - back, hands[end - game["hands"] : end]
                end -= game["hands"]


class _OutOfTime(BaseException):
    """Ends an audit within a game, which plain Python may play a thousand times more slowly."""


class Auditor:
    """Decides how much one worker audits, and does so."""

    def __init__(self, worker: WorkerState) -> None:
        self._worker, self._clock = worker, worker.status.clock
        self._credit, self._gave_up, self._debugged = 0.0, False, False
        self._met: set[object] = set()
        self._owed: dict[str, Effort] = {}
        """What is left to do for newly compiled code, by its name in the disk cache."""
        self._import_seconds: dict[str, float] = {}
        self.changed: dict[str, list[str]] = {}
        """The globals that each strategy changes here, since its machine code only has copies."""

    def give_up(self, seconds: float) -> None:
        """An audit has hung or come to nothing, so the next must be worth that much."""
        self._credit -= max(seconds, _MOST_DEBT * 2)
        self._gave_up = True

    def audit(self, chunk: Chunk, sample: Sample, games: int, seconds: float) -> dict[int, Cause]:
        """The players whose games aren't their own, for a chunk of so many games and seconds."""
        setup, worker = chunk.setup, self._worker
        self._credit += _SHARE * seconds
        if not (games and self._is_possible(setup)):
            return {}
        new_code = self._new_code(setup)
        owed = [] if self._gave_up else [*(self._owed[n] for n in new_code), *self._firsts(chunk)]
        # Only plain Python can drift, and it has drifted furthest by a matchup's end.
        at_an_end = chunk.first or (chunk.last and not all(e.compiled for e in setup.entrants))
        if not owed and self._credit <= (-_MOST_DEBT if at_an_end else _LEAST_SECONDS):
            return {}
        least, began = Effort(*map(max, zip(*owed or [_USUAL], strict=True))), self._clock()
        with worker.status.showing(AUDITING), muted():
            differing, done = self._compare(setup, sample, least, 2 * seconds / games)
            spent = self._clock() - began
            self._credit = min(self._credit, 0) if owed else self._credit - spent
            if differing is not None:
                if not (found := causes(worker, setup, differing)):
                    self.give_up(self._clock() - began)
                return found
        for name in new_code:
            left = self._owed[name]
            self._owed[name] = left = Effort(left.games - done, left.seconds - spent)
            if min(left) <= 0:
                disk_cache.write(name, b"")
        return {}

    def _is_possible(self, setup: Setup) -> bool:
        worker = self._worker
        if worker.debug:
            sources = (worker.source(setup, p) for p in range(len(setup.entrants)))
            # The user's breakpoints and own objects are for the run's games, once each.
            self._debugged |= any(uses.debugger for uses in worker.uses.values())
            if self._debugged or sys.gettrace() or any(map(worker.live, sources)):
                return False
        return all(entrant.repeatable for entrant in setup.entrants)

    def _new_code(self, setup: Setup) -> set[str]:
        names = set()
        for player in range(len(setup.entrants)):
            if self._worker.is_compiled(setup, player):
                name = disk_cache.digest(
                    "audited", self._worker.strategy(setup, player).dependencies.key
                )
                if name not in self._owed:
                    self._owed[name] = _NEW_CODE if disk_cache.read(name) is None else Effort(0, 0)
                if min(self._owed[name]) > 0:
                    names.add(name)
        return names

    def _firsts(self, chunk: Chunk) -> Iterator[Effort]:
        """What the start of a matchup is owed, whatever it costs."""
        if not chunk.first:
            return
        if chunk.setup.thorough:
            yield _THOROUGH
        for entrant in chunk.setup.entrants:
            cases: dict[object, Effort] = {}
            cases[entrant.source, entrant.compiled, entrant.reloaded] = _USUAL
            if entrant.compiled:
                cases[entrant.source, repr(entrant.params)] = _NEW_PARAMETERS
            yield from (effort for case, effort in cases.items() if case not in self._met)
            self._met.update(cases)

    def _copy(self, setup: Setup, player: int) -> Copy:
        """A player's modules, imported afresh unless that does harm or takes too long."""
        worker, source = self._worker, setup.entrants[player].source
        compiled = worker.is_always_compiled(setup, player)
        seconds = self._import_seconds.get(source)
        # A second import would empty its log, or find its database locked.
        if source not in worker.acts_on_import:
            # Such a strategy can't change its globals, so a copy of it stays as good as new.
            if compiled and seconds is not None:
                return worker.own_copy(setup, player, "audit")
            if seconds is None or seconds < max(self._credit, _LEAST_SECONDS):
                began = self._clock()
                try:
                    copy = worker.own_copy(setup, player, "audit", new=True)
                except InputError:
                    worker.acts_on_import.add(source)
                else:
                    self._import_seconds[source] = self._clock() - began
                    return copy
        return worker.own_copy(setup, player)

    def _compare(
        self, setup: Setup, sample: Sample, least: Effort, leeway: float
    ) -> tuple[int | None, float]:
        """The first game that comes out differently, if any, and how many came out the same."""
        worker, players = self._worker, range(len(setup.entrants))
        copies = [self._copy(setup, player) for player in players]
        plain = [copies[p] for p in players if not worker.is_compiled(setup, p)]
        changing = [copies[p] for p in players if not worker.is_always_compiled(setup, p)]
        for entrant, copy in zip(setup.entrants, copies, strict=True):
            self.changed[entrant.source] = copy.state.changed
        engine, began, done = worker.table(setup, copies), self._clock(), 0.0
        deadline = began + max(least.seconds, self._credit) + leeway

        def in_time(player: int, answer: Callable[[int], int], question: int) -> int:
            if len(plain) < len(copies) and self._clock() > deadline:
                raise _OutOfTime
            return answer(question)

        with contextlib.suppress(_OutOfTime), wrap_callbacks(engine, in_time):
            for game, hands in sample:
                for copy in changing:
                    copy.state.look()
                if not _is_same(worker, setup, engine, (game, hands)):
                    return game, done
                done += 1 / _HANDS_A_GAME if setup.single_hand else 1
                spent = self._clock() - began
                if spent > self._credit and (done >= least.games or spent > least.seconds):
                    break
        engine.table.watch.asked = NOBODY
        return None, done


def _is_same(worker: WorkerState, setup: Setup, engine: Engine, game: Game) -> bool:
    number, hands = game
    rows = [row_of(engine, [row[name].tolist() for name in engine.hand_columns]) for row in hands]
    with contextlib.suppress(FaultError), faults.guard(worker, setup, engine):
        return rows == [last_result(engine) for _ in engine.hands_of(number)]
    return False


@contextlib.contextmanager
def muted() -> Iterator[None]:
    """What a strategy prints or logs about these games, it has said already."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(_NOWHERE))
        stack.enter_context(contextlib.redirect_stderr(_NOWHERE))
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable()
        yield


_NOWHERE = Path(os.devnull).open("w", errors="replace")  # noqa: SIM115  # A bot may keep it.
