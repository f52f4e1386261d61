"""Machine code that keeps state, and so can't hand one decision over to plain Python."""

from concurrent.futures import Future
from pathlib import Path

import pytest
from support.runs import assert_same_run

import ginsim
from ginsim.bots.compiling import compiler
from ginsim.bots.seating.seats import seat
from ginsim.engine.decisions import NEW_GAME
from ginsim.jit.calls import by_name
from ginsim.jit.exact.kinds import TripError
from ginsim.jit.kernels import Kernel
from ginsim.running.executors.local import Debugging
from ginsim.running.worker.state import WorkerState

BOT = """
import random
from ginsim import kit

class Strategy:
    def __init__(self):
        self.turns = 0

    def draw(self, view):
        self.turns += 1
        assert not {fails}
        return random.random() < 0.1 or kit.improves(view.hand, view.upcard)

    def discard(self, view):
        return kit.best_discard(view)

    def knock(self, view):
        return self.turns % 3 > 0
"""


class StandIn:
    """Takes the compiler's place for classes, with a kernel that calls back into Python."""

    current = None

    def __init__(self):
        self.trips, self.wrong = lambda watch: False, False
        self.begun, self.answers = [], {}
        """The deal set of each game that the machine code has begun."""

    def seat(self, engine, player, strategy, params):
        seat(engine, player, strategy, params, False)
        self.answers[id(engine), player] = engine.callbacks.pop(player)
        self.engine = engine
        engine.table.seats[player].policy.code = DECIDE.address(
            *compiler.adapter_arguments(strategy)
        )

    def answer(self, question):
        watch = self.engine.table.watch
        if question == NEW_GAME:
            self.begun.append(watch.deal_set)
        elif self.trips(watch):
            raise TripError
        try:
            answer = self.answers[id(self.engine), watch.asked](question)
        except AssertionError:
            raise TripError from None
        return (
            0 if self.wrong and self.engine.questions.get(question, "?")[0] == "knock" else answer
        )


def _answer(question):
    return StandIn.current.answer(question)


_in_python = by_name(_answer)
DECIDE = Kernel(lambda public, seat, question: _in_python((question,)), stored=False)


class InProcess(Debugging):
    """Plays as a worker does, but where the stand-in is."""

    def __init__(self, *_):
        super().__init__(True)
        self._run, self.pool = WorkerState().run, self

    def start(self, workers):
        pass

    def _start(self, call, sources):
        (future := Future()).set_result(self._run(call, sources))
        return future


@pytest.fixture
def stand_in(monkeypatch):
    made = StandIn.current = StandIn()
    monkeypatch.setattr("ginsim.running.executors.execution.Local", InProcess)
    real_seat, why = compiler.seat, compiler.why_not_compiled
    monkeypatch.setattr(
        compiler, "seat", lambda e, p, s, v: (made.seat if s.cls else real_seat)(e, p, s, v)
    )
    monkeypatch.setattr(compiler, "why_not_compiled", lambda s: None if s.cls else why(s))
    return made


def both_ways(fails="False", games=40):
    """The run with the stand-in, whose rows and forfeits must be those of plain Python."""
    Path("mine.py").write_text(BOT.format(fails=fails))
    plain, results = (
        ginsim.match("mine.py", "simple", games=games, seed=1, debug=debug)
        for debug in (True, False)
    )
    assert results.hands.equals(plain.hands) and results.games.equals(plain.games)
    assert results.summary["matchups"][0]["faults"] == plain.summary["matchups"][0]["faults"]
    return results


def is_compiled(results):
    return results.summary["matchups"][0]["players"][0]["compiled"]


def test_a_deal_set_that_trips_is_played_plain_and_the_next_compiled(stand_in, capsys):
    stand_in.trips = lambda watch: watch.deal_set % 5 == 1 and watch.rotation and watch.hand == 1
    assert is_compiled(both_ways())
    assert stand_in.begun == sorted([*range(20)] * 2)
    assert "decisions as plain Python" in capsys.readouterr().err


def test_a_bot_that_mostly_trips_stays_plain_for_its_chunk(stand_in, monkeypatch):
    monkeypatch.setattr("ginsim.running.scheduling.schedule._PROBE_SECONDS", 1e3)
    stand_in.trips = lambda watch: True
    both_ways()
    assert stand_in.begun == [*range(8)]


def test_an_error_is_plain_pythons_and_brings_no_notice_of_trips(stand_in, capsys):
    results = both_ways(fails="self.turns > 60")
    assert 0 < results.games.forfeited_by.count() < 40
    assert "decisions as plain Python" not in capsys.readouterr().err


def test_a_replay_seats_it_plain(stand_in):
    stand_in.trips = lambda watch: True
    results = both_ways(games=4)
    stand_in.begun.clear()
    assert len(results.moves()) and not stand_in.begun


def test_the_audit_finds_wrong_machine_code_among_trips(stand_in, capsys):
    stand_in.trips, stand_in.wrong = lambda watch: watch.deal_set % 3 == 1, True
    assert not is_compiled(both_ways())
    said = capsys.readouterr().err
    assert "played differently when compiled" in said and "not repeatable" not in said


def test_a_trip_leaves_a_resumed_run_the_same(stand_in):
    stand_in.trips = lambda watch: watch.deal_set % 4 == 0
    whole, part = both_ways(games=20), both_ways(games=8)
    assert_same_run(ginsim.resume(part.path, games=20).path, whole.path)
