"""Plays some of a chunk's games again in fresh plain Python, and finds the cause of a difference.

The games are taken from the chunk's end and played in reverse, so that one which depended on the
games before it comes out differently.
"""

import contextlib
import itertools
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from ginsim.engine import Batch, Engine
from ginsim.native import store
from ginsim.plugins import blame
from ginsim.plugins.seats import seat_callback
from ginsim.running.messages import AUDITING, Cause, Chunk, Setup
from ginsim.running.worker.workshop import Workshop
from ginsim.seating import NOBODY

_SHARE = 0.02
"""Of the time that play takes."""
_LEAST_SECONDS = 0.02
"""An audit that can wait does so until it is due this much, since it begins by loading modules."""
_MOST_DEBT = 0.25
"""How far the audits at the start of each matchup may run ahead of that share, in seconds."""
_KEPT_HANDS = 4_096
_HANDS_A_GAME = 12


class Effort(NamedTuple):
    """So many games, or twelve times as many single hands, as far as they fit the time."""

    games: float
    seconds: float


_NEW_CODE, _NEW_STRATEGY, _NEW_MATCHUP = Effort(100, 0.4), Effort(20, 0.02), Effort(3, 0.03)
_THOROUGH, _SECOND_LOOK = Effort(3_000, 0.08), Effort(50, 0.2)

Step = tuple[int, object]
"""A player, and something that it did."""


class Sample:
    """The rows of the latest games of a chunk."""

    def __init__(self) -> None:
        self._batches: deque[tuple[int, NDArray[Any], list[int]]] = deque(maxlen=6)

    def add(self, batch: Batch, players: int) -> None:
        """Keeps the end of a batch."""
        lengths = batch.games["hands"][: -_KEPT_HANDS - 1 : -1]
        lengths = lengths[: max(int((lengths.cumsum() <= _KEPT_HANDS).sum()), 1)]
        hands = batch.hands[len(batch.hands) - lengths.sum() :].copy()
        self._batches.appendleft((batch.deal_sets.stop * players - 1, hands, lengths.tolist()))

    def __iter__(self) -> Iterator[tuple[int, NDArray[Any]]]:
        """Each game's number and hands, the last game first."""
        for last, hands, lengths in self._batches:
            end = len(hands)
            for back, length in enumerate(lengths):
                yield last - back, hands[end - length : end]
                end -= length


class _OutOfTime(BaseException):
    """Ends an audit within a game, which plain Python may play a thousand times more slowly."""


class Auditor:
    """Decides how much one worker audits, and does so."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop, self._clock = workshop, workshop.board.clock
        self._credit, self._gave_up, self._debugged = 0.0, False, False
        self._met: set[object] = set()
        self._owed: dict[str, Effort] = {}
        """What is left to do for newly compiled code, by its name in the store."""

    def give_up(self, seconds: float) -> None:
        """An audit has hung or crashed a worker, so the next must be worth that much."""
        self._credit -= seconds
        self._gave_up = True

    def audit(self, chunk: Chunk, sample: Sample, games: int, seconds: float) -> dict[int, Cause]:
        """The players whose games aren't their own, for a chunk of so many games and seconds."""
        setup, workshop = chunk.setup, self._workshop
        self._credit += _SHARE * seconds
        if not (games and self._is_possible(setup)):
            return {}
        new_code = self._new_code(setup)
        owed = [] if self._gave_up else [*map(self._owed.get, new_code), *self._firsts(chunk)]
        due = self._credit > (-_MOST_DEBT if chunk.first else _LEAST_SECONDS)
        if not (owed or due):
            return {}
        efforts = [effort for effort in owed if effort] + [_NEW_MATCHUP]
        least, began = Effort(*map(max, zip(*efforts, strict=True))), self._clock()
        with workshop.board.showing(AUDITING), _muted():
            differing, done = self._compare(setup, sample, least, 2 * seconds / games)
            spent = self._clock() - began
            self._credit = min(self._credit, 0) if owed else self._credit - spent
            if differing is not None:
                return _causes(workshop, setup, differing)
        for name in new_code:
            left = self._owed[name]
            self._owed[name] = left = Effort(left.games - done, left.seconds - spent)
            if min(left) <= 0:
                store.write(name, b"")
        return {}

    def _is_possible(self, setup: Setup) -> bool:
        workshop = self._workshop
        if workshop.debug:
            sources = (workshop.source(setup, p) for p in range(len(setup.entrants)))
            # The user's breakpoints and own objects are for the run's games, once each.
            self._debugged |= any(uses.debugger for uses in workshop.uses.values())
            if self._debugged or sys.gettrace() or any(map(workshop.live, sources)):
                return False
        return all(entrant.repeatable for entrant in setup.entrants)

    def _new_code(self, setup: Setup) -> set[str]:
        names = set()
        for position in range(len(setup.entrants)):
            if self._workshop.is_compiled(setup, position):
                key = self._workshop.strategy(setup, position).reach.key
                name = store.digest("audited", key)
                if name not in self._owed:
                    self._owed[name] = _NEW_CODE if store.read(name) is None else Effort(0, 0)
                names.update([name] if min(self._owed[name]) > 0 else [])
        return names

    def _firsts(self, chunk: Chunk) -> Iterator[Effort]:
        """What the start of a matchup is owed, whatever it costs."""
        if not chunk.first:
            return
        if chunk.setup.thorough:
            yield _THOROUGH
        for entrant in chunk.setup.entrants:
            cases: dict[object, Effort] = {
                (entrant.source, entrant.compiled, entrant.reloaded): _NEW_STRATEGY
            }
            if entrant.compiled:
                cases[entrant.source, repr(entrant.params)] = _NEW_MATCHUP
            yield from (effort for case, effort in cases.items() if case not in self._met)
            self._met.update(cases)

    def _compare(
        self, setup: Setup, sample: Sample, least: Effort, leeway: float
    ) -> tuple[int | None, float]:
        """The first game that comes out differently, if any, and how many came out the same."""
        workshop, positions = self._workshop, range(len(setup.entrants))
        # What compiles can't change its globals, so a copy of it stays as good as new.
        new = [position for position in positions if not workshop.is_compiled(setup, position)]
        copies = workshop.copies(setup, "audit", new)
        engine, began = workshop.table(setup, copies), self._clock()
        if len(new) < len(positions):
            _stop_at(engine, self._clock, began + max(least.seconds, self._credit) + leeway)
        columns, done = list(engine.hand_columns), 0.0
        with contextlib.suppress(_OutOfTime):
            for game, hands in sample:
                for position in new:
                    copies[position].state.look()
                try:
                    for row, _ in zip(hands, _hands(engine, game), strict=True):
                        if _result(engine, columns) != _values(row, columns, engine.players):
                            return game, done
                except blame.STRATEGY_ERRORS as error:
                    blame.pass_on_interrupt(error)
                    return game, done
                done += 1 / _HANDS_A_GAME if setup.single_hand else 1
                spent = self._clock() - began
                if spent > self._credit and (done >= least.games or spent > least.seconds):
                    break
        engine.table.watch.asked = NOBODY
        return None, done


def _causes(workshop: Workshop, setup: Setup, game: int) -> dict[int, Cause]:
    """Plays a game that differed twice more, with some others so that luck can't make two agree."""
    positions, clock = range(len(setup.entrants)), workshop.board.clock
    plain = {position for position in positions if not workshop.is_compiled(setup, position)}

    def fresh() -> Engine:
        return workshop.table(setup, workshop.copies(setup, "audit", positions))

    engine, began, first = fresh(), clock(), []
    most = int(_SECOND_LOOK.games) * (_HANDS_A_GAME if setup.single_hand else 1)
    for number in range(game, game + most):
        first.append(_steps(engine, number))
        if clock() - began > _SECOND_LOOK.seconds:
            break

    def who_differs(other: Engine) -> set[int]:
        for number, steps in enumerate(first, game):
            for pair in itertools.zip_longest(steps, _steps(other, number)):
                if pair[0] != pair[1]:
                    return {step[0] for step in pair if step} - {NOBODY} or set(positions)
        return set()

    if suspects := who_differs(fresh()):
        return dict.fromkeys(suspects & plain or suspects, "unrepeatable")
    suspects = who_differs(workshop.table(setup)) or set(positions)
    if not suspects & plain:
        return dict.fromkeys(suspects, "compiled")
    if remembering := [p for p in suspects & plain if not setup.entrants[p].reloaded]:
        return dict.fromkeys(remembering, "state")
    return dict.fromkeys(suspects & plain, "unrepeatable")


def _hands(engine: Engine, game: int) -> Iterable[NDArray[Any]]:
    return engine.hands_of(*divmod(game, engine.players))


def _result(engine: Engine, columns: list[str]) -> list[Any]:
    public = engine.table.public
    result = public.results[public.hands_played - 1]
    values = (getattr(result, name) for name in columns)
    return [each if isinstance(each, int) else each[: engine.players] for each in values]


def _values(row: Any, columns: list[str], players: int) -> list[Any]:
    values = (row[name].tolist() for name in columns)
    return [each if isinstance(each, int) else each[:players] for each in values]


def _steps(engine: Engine, game: int) -> list[Step]:
    """Each decision of a game and each hand's result, up to any fault."""
    steps: list[Step] = []

    def add(log: NDArray[Any]) -> None:
        steps.extend(zip(log["player"].tolist(), log.tolist(), strict=True))

    try:
        for log in _hands(engine, game):
            add(log)
            # A result can differ by itself only for the melds that the last player declared.
            steps.append(
                (steps[-1][0] if steps else NOBODY, _result(engine, [*engine.hand_columns]))
            )
    except blame.STRATEGY_ERRORS as error:
        blame.pass_on_interrupt(error)
        add(engine.log())
        steps.append((engine.table.watch.asked, "fault"))
        engine.table.watch.asked = NOBODY
    return steps


def _stop_at(engine: Engine, clock: Callable[[], float], deadline: float) -> None:
    def timed(answer: Callable[[int], int]) -> Callable[[int], int]:
        def in_time(question: int) -> int:
            if clock() > deadline:
                raise _OutOfTime
            return answer(question)

        return in_time

    for position, answer in list(engine.callbacks.items()):
        asked = engine.table.seats[position].policy.questions
        seat_callback(engine, position, timed(answer), [q for q in range(64) if asked >> q & 1])


@contextlib.contextmanager
def _muted() -> Iterator[None]:
    """What a strategy prints about these games, it has printed already."""
    with (
        Path(os.devnull).open("w", errors="replace") as nowhere,
        contextlib.redirect_stdout(nowhere),
        contextlib.redirect_stderr(nowhere),
    ):
        yield
