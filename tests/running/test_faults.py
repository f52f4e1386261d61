"""Real misbehaving files. Each goes wrong at one rare position, so that some play comes first."""

import json
import re
import shlex
from pathlib import Path

import pytest
from support.runs import bot, gone, wait_for

import ginsim

KINGS = "view.hand & kit.of_rank(13) == kit.of_rank(13)"
RARE = f"if view.turn == 1 and {KINGS}:"
FAULTS = {
    "exception": ("raise ValueError('boom')", "raised ValueError: boom", True),
    "index": ("return view.hand_memory[view.turn + 63]", "raised IndexError", True),
    "history": ("return view.pile[5]", "raised IndexError", True),
    "illegal": ("return kit.first(view.unseen)", "which is not in its hand", False),
    "float": ("return 3.7", "returned 3.7, which is not a card", False),
    "compiled hang": ("while view.turn: view.hand_memory[0] += 1", "took more than 0.5 s", False),
    "plain hang": ("time.sleep(1000)", "took more than 0.5 s", True),
    "exit": ("sys.exit(4)", "called exit(4)", True),
    "interrupt": ("raise KeyboardInterrupt", "raised KeyboardInterrupt", True),
    "closed descriptors": ("os.closerange(3, 999)", "may not close file descriptors", True),
    "fork": ("os.fork()", "may not fork", True),
    "hard exit": ("os._exit(0)", "ended the process with exit status 0", False),
    "crash": ("ctypes.string_at(0)", "crashed the process", True),
    "kill": ("os.kill(os.getpid(), 9)", "crashed the process (Killed", False),
}
CRASHES_AT_1 = """
import os, typing
from ginsim.strategies import eager
class Params(typing.NamedTuple):
    k: int = 0
class Strategy:
    def __init__(self, params):
        if params.k:
            os._exit(3)
    draw, discard, knock = map(staticmethod, (eager.draw, eager.discard, eager.knock))
"""


def misbehaving(line):
    body = f"{RARE}\n    {line}\nreturn kit.best_discard(view)"
    return bot("bad.py", "import ctypes, os, sys, time", discard=body)


@pytest.mark.parametrize(("line", "cause", "has_line"), FAULTS.values(), ids=FAULTS)
@pytest.mark.slow
def test_a_fault_forfeits_its_game_and_replays(cli, line, cause, has_line):
    options = ["--games", 400, "--seed", 1, "--timeout", 0.5, "--no-report", "--jobs", 1]
    done = cli("match", "simple", misbehaving(line), *options, "--json", status=1)
    (matchup,) = json.loads(done.stdout)["matchups"]
    fault = matchup["fault"]
    assert (fault["name"], fault["player"]) == ("bad", 1)
    assert fault["cause"].startswith("discard() ")
    assert cause in fault["cause"]
    assert "bad.py, line " in fault["where"]
    assert fault["where"].endswith(line if has_line else "def discard(view, params):")
    assert "Kc Kd Kh Ks" in fault["position"]
    assert matchup["games"] == 400 > matchup["players"][1]["forfeits"] > 0
    assert fault["message"] in done.stderr

    replay = shlex.split(re.search("to replay it: ginsim (.*)", done.stderr)[1])
    shown = cli(*replay, status=1)
    assert fault["message"] in shown.stderr
    assert f"Hand {fault['hand']}" in shown.stdout


@pytest.mark.slow
def test_play_goes_on_after_a_fault_and_the_verdict_says_so(cli):
    file = misbehaving("raise ValueError")
    options = ["--games", 400, "--seed", 1, "--out", "run"]
    done = cli("tournament", "simple", file, "greedy", *options, status=1)
    assert "bad forfeited " in done.stdout
    assert "--matchup 0" in done.stderr
    results = ginsim.load("run")
    assert [bool(m["fault"]) for m in results.summary["matchups"]] == [True, False, True]
    assert results.summary["games"] == 1200
    assert len(results.games) == results.summary["games"]
    again = ginsim.tournament("simple", file, "greedy", games=400, seed=1, jobs=1)
    assert again.summary["matchups"] == results.summary["matchups"]
    with pytest.raises(ginsim.RunError, match="ValueError"):
        ginsim.tournament("simple", file, "greedy", games=400, seed=1, fail_fast=True)


def test_bad_melds_and_a_failing_constructor_are_faults(capfd):
    class Fails:
        draw = discard = knock = lambda self, view: 0

        def __init__(self):
            raise OSError("no model")

    file = bot("bad.py", melds="return [view.hand]")
    results = ginsim.tournament(file, Fails, gauntlet="patient", games=4, seed=1, save_data=True)
    causes = [matchup["fault"]["cause"] for matchup in results.summary["matchups"]]
    assert "neither a run nor a set" in causes[0]
    assert causes[1] == "Strategy() raised OSError: no model"
    assert "test_faults.py, line" in results.summary["matchups"][1]["fault"]["where"]
    assert "--game 0 --hand 0 --use-saved-sources" in capfd.readouterr().err


def test_a_constructor_that_crashes_at_a_later_point_replays_as_that_fault(cli):
    Path("mine.py").write_text(CRASHES_AT_1)
    results = ginsim.sweep("mine.py", "simple", vary={"k": [0, 1]}, games=2, jobs=1)
    message = results.summary["matchups"][1]["fault"]["message"]
    assert "Strategy() ended the process with exit status 3" in message
    assert message in cli("replay", results.path, "--matchup", 1, "--game", 0, status=1).stderr


def test_a_slow_bot_is_timed_by_the_decision_not_the_chunk():
    file = bot("slow.py", "import time", draw="time.sleep(0.1)\nreturn False")
    (matchup,) = ginsim.match(file, "simple", hands=2, seed=1, timeout=0.4).summary["matchups"]
    assert matchup["fault"] is None
    assert matchup["turns_per_hand"]["value"] > 5


def test_a_process_that_a_bot_starts_ends_with_the_run():
    top = """
        import subprocess, sys
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
        print(child.pid, file=open("pid", "w"), flush=True)
    """
    ginsim.match(bot("mine.py", top), "simple", hands=2, jobs=1, seed=1)
    wait_for(lambda: gone(int(Path("pid").read_text())), 20)


def test_what_a_bot_prints_stays_out_of_the_json(cli):
    file = bot("chatty.py", "import os\nprint('hello')", knock="os.write(1, b'x')\nreturn True")
    done = cli("match", file, "simple", "--hands", 10, "--json", "--no-report")
    assert json.loads(done.stdout)["hands"] == 10
