"""A run compiles a strategy only when that pays, and judges none on its speed as plain Python."""

import json
import uuid
from pathlib import Path

import pytest
from support.runs import bot, player

import ginsim

BUSY = """
total = 0
for step in range({steps} if {when} else 0):
    total = (total + step * view.turn) & 1023
return total >= 0
"""
NEVER_COMPILES = "return eval('1') == 1"


@pytest.fixture(autouse=True)
def _as_for_a_user(monkeypatch):
    monkeypatch.delenv("GINSIM_COMPILE")


def new_bot(top="", **bodies):
    """One of which the cache knows nothing."""
    draw = f"return view.turn != {uuid.uuid4().int >> 70} and kit.improves(view.hand, view.upcard)"
    return bot("mine.py", top, draw=draw, **bodies)


def match(file, **options):
    return ginsim.match(file, "simple", **{"seed": 1, "jobs": 1} | options)


def is_untried(results):
    return json.loads((results.path / "run.json").read_text())["strategies"]["mine"]["untried"]


def test_a_short_run_compiles_only_the_bundled_bot_and_says_nothing(capfd):
    results = match(new_bot(), games=4)
    assert not player(results)["compiled"] and player(results, 1)["compiled"]
    assert is_untried(results) and "plain Python" not in capfd.readouterr().err
    assert "too short a run to compile" in results.report().read_text()


@pytest.mark.slow
def test_a_run_that_grows_long_is_compiled_and_has_the_same_rows():
    file = new_bot()
    short = match(file, games=4)
    rows = short.games
    grown = ginsim.resume(short.path, games=200_000, jobs=1)
    assert player(grown)["compiled"] and not is_untried(grown)
    again = match(file, games=2_000)
    assert player(again)["compiled"], "stored code is always used"
    assert again.hands.equals(grown.hands.head(len(again.hands)))
    assert rows.equals(again.games.head(4)) and len(grown.moves(0))


@pytest.mark.slow
def test_check_compiles_and_a_later_run_reuses_plain_rows_compiled(capfd):
    file = new_bot()
    first = match(file, games=4)
    found = {each.check: each.status for each in ginsim.check(file, jobs=1)}
    assert found["compiled"] == "ok"
    second = match(file, games=8, reuse=first.path)
    assert player(second)["compiled"] and "Reused 1 of 1" in capfd.readouterr().err
    assert player(ginsim.resume(first.path, games=5_000, jobs=1))["compiled"]


@pytest.mark.slow
def test_the_trials_of_a_tuning_count_together():
    params = "from typing import NamedTuple\nclass Params(NamedTuple):\n    k: float = 0.0"
    file = new_bot(params, knock=BUSY.format(steps=20_000, when="True"))
    results = ginsim.tune(file, "simple", {"k": "0..1"}, games=20, trials=100, seed=1, jobs=1)
    assert player(results)["compiled"]


def test_a_large_budget_alone_compiles_nothing():
    results = ginsim.match(new_bot(), "random", until="decided", seed=1, jobs=1)
    assert results.summary["matchups"][0]["stopped"] and is_untried(results)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "timeout"), [(5_000_000, 0.1), (200_000_000, 2)], ids=["late", "stuck"]
)
def test_a_bot_that_overruns_as_plain_python_is_compiled_and_not_faulted(steps, timeout):
    knock = BUSY.format(steps=steps, when="view.game_memory[0] == 1")
    file = new_bot(knock="view.game_memory[0] += 1" + knock)
    results = match(file, games=2, timeout=timeout)
    assert player(results)["compiled"] and not player(results)["forfeits"]


@pytest.mark.slow
def test_a_slow_bot_that_does_not_compile_plays_each_game_once(capfd):
    knock = f"time.sleep(0.2)\nprint('asked')\n{NEVER_COMPILES}"
    results = match(new_bot("import time", knock=knock), games=4)
    said = capfd.readouterr().err
    assert said.count("mine runs as plain Python, typically 5 to 30 times slower") == 1
    assert not (is_untried(results) or player(results)["compiled"])
    moves = results.moves().query("player == 0")
    assert said.count("asked") == (moves.action == "knock").sum() > 0


@pytest.mark.slow
def test_a_bot_that_hangs_either_way_forfeits():
    results = match(new_bot(knock=f"while True:\n    pass\n{NEVER_COMPILES}"), hands=4, timeout=0.2)
    assert player(results)["forfeits"] and not is_untried(results)
    assert "took more than 0.2 s" in results.summary["matchups"][0]["fault"]["cause"]


def test_a_library_of_the_opponents_leaves_a_bots_random_numbers_alone():
    mine = bot("mine.py", "import random", knock="return random.random() < 0.5")
    bot("bare.py", knock="return True")
    bot("other.py", "import os", knock="return os.getpid() > 0")
    one, other = (
        ginsim.match(mine, Path(name), games=10, seed=1, jobs=1) for name in ("bare.py", "other.py")
    )
    assert one.hands.equals(other.hands)
