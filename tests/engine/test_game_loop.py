"""However a table is stepped, it plays the same games."""

import ctypes
import sys

import psutil
import pytest
from games.rummy.staging import new_engine, seat_bots
from support.tables import table

from ginsim import kit
from ginsim.bots.seating.seats import seat_callback
from ginsim.engine.state import history_of
from ginsim.errors import IllegalMoveError

TABLES = {
    "gin": lambda: table("greedy", "simple"),
    "rummy": lambda: seat_bots(new_engine("rummy", 3), ["greedy"] * 3),
    "rum500": lambda: seat_bots(new_engine("rum500", 2), ["greedy"] * 2),
}


def history(engine):
    return bytes(history_of(engine.table.public))


@pytest.mark.parametrize("seated", TABLES.values(), ids=TABLES)
def test_whole_runs_single_moves_and_answers_from_outside_give_the_same_hands(seated):
    run, by_move, outside = seated(), seated(), seated()
    batch = run.play(run.new_buffers(), range(3))
    for seat in outside.table.seats:
        seat.policy.questions = 0
    hands = b""
    for game in range(3 * run.players):
        by_move.start_game(game)
        outside.start_game(game)
        while not by_move.table.game_over:
            dealing, answer = by_move.hand_over, by_move.step(one_move=True)
            outside.step() if dealing else outside.step(answer)
            assert repr(outside.views[0]) == repr(by_move.views[0])
        assert outside.table.game_over
        assert history(outside) == history(by_move)
        hands += history(by_move)
    assert hands == batch.hands.tobytes()


def test_an_illegal_answer_from_outside_is_explained_and_changes_nothing():
    engine = table()
    engine.start_game(0)
    engine.step()
    engine.step(True)
    view = engine.views[engine.table.public.mover]
    before = repr(view)
    with pytest.raises(IllegalMoveError):
        engine.step(kit.first(view.unseen))
    assert engine.explain_refusal().endswith("which is not in its hand")
    assert repr(view) == before


def test_a_finished_game_has_no_next_step():
    engine = table("simple", "simple", single_hand=True)
    assert len(list(engine.hands_of(0))) == 1
    with pytest.raises(RuntimeError, match="the game is over"):
        engine.step()


@pytest.mark.parametrize("seated", TABLES.values(), ids=TABLES)
def test_a_snapshot_outlives_its_table(seated):
    engine, copy = seated(), seated()
    log, played = list(engine.hands_of(1))[-1], history(engine)
    copy.restore(engine.snapshot())
    list(engine.hands_of(2))
    assert (history(copy), copy.log().tolist()) == (played, log.tolist())
    assert history(engine) != played


def test_thousands_of_tables_play_side_by_side_in_little_memory():
    alone = table("simple", "greedy")
    games = alone.play(alone.new_buffers(), range(2_000)).games
    before = psutil.Process().memory_info().rss
    engines = [table("simple", "greedy") for _ in games]
    for game, engine in enumerate(engines):
        engine.start_game(game)
    while playing := [engine for engine in engines if not engine.table.game_over]:
        for engine in playing:
            engine.step()
    assert b"".join(bytes(engine.table.game) for engine in engines) == games.tobytes()
    assert ctypes.sizeof(alone.table) < 16_000
    assert (psutil.Process().memory_info().rss - before) / len(engines) < 60_000


def test_an_error_that_passes_through_play_leaks_no_buffers():
    engine = table("greedy", "greedy")
    seat_callback(engine, 0, lambda question: 1 // 0, [1, 2, 3])
    buffers = engine.new_buffers()
    before = sys.getrefcount(buffers.hands)
    for _ in range(5):
        with pytest.raises(ZeroDivisionError):
            engine.play(buffers, range(1))
    after = sys.getrefcount(buffers.hands)
    assert after == before
