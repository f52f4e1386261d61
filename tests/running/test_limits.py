"""The limits of time and memory, and each strategy's times."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support.runs import bot, case, command, player

import ginsim
from ginsim import kit

FOUR_KINGS = "view.turn <= 2 and kit.count(view.hand & kit.of_rank(13)) == 4"
DISCARD = "return kit.best_discard(view)"


def forfeits(results):
    return [each["forfeits"] for each in results.summary["matchups"][0]["players"]]


def cause(results):
    return results.summary["matchups"][0]["fault"]["cause"]


def test_a_short_timeout_holds_and_its_fault_replays(cli):
    options = ["--hands", 2, "--timeout", 0.01, "--seed", 1, "--no-report", "--out", "run"]
    done = cli("match", f"{case('sleeper.py')}:s=0.03", "simple", *options, status=1)
    assert forfeits(ginsim.load("run")) == [2, 0]
    said = "discard() took more than 0.01 s (see --timeout)"
    assert said in done.stderr
    assert said in cli(*shlex.split(re.search("it: ginsim (.*)", done.stderr)[1]), status=1).stderr


@pytest.mark.slow
def test_it_holds_for_one_rare_decision_of_a_fast_compiled_bot():
    spin = "for step in range(30_000_000): view.hand_memory[step & 7] ^= step"
    slow = bot("slow.py", discard=f"if {FOUR_KINGS}:\n    {spin}\n{DISCARD}")
    results = ginsim.match(slow, "simple", hands=4000, seed=1, timeout=0.002, jobs=1)
    patient = ginsim.match(slow, "simple", hands=4000, seed=1, jobs=1)
    first = patient.moves().query("player == 0 and action == 'discard' and turn <= 2")
    kings = int(kit.of_rank(13))
    assert player(results)["compiled"]
    assert forfeits(results) == [first[first.held & kings == kings].game.nunique(), 0] != [0, 0]


@pytest.mark.parametrize("seconds", [0.1, pytest.param(60, marks=pytest.mark.slow)])
def test_an_overrun_that_does_not_recur_costs_nothing(seconds):
    once = f"""
        if view.turn > 6 and not os.path.exists("slept"):
            os.mkdir("slept")
            time.sleep({seconds})
        {DISCARD}
    """
    size = {"games": 20, "seed": 1, "jobs": 1}
    results = ginsim.match(
        bot("a.py", "import os, time", discard=once), "simple", timeout=0.05, **size
    )
    assert Path("slept").exists()
    assert results.hands.equals(ginsim.match(bot("b.py"), "simple", **size).hands)


@pytest.mark.slow
def test_a_cache_hides_a_first_load_but_not_slow_thinking():
    top = "import functools, time\n@functools.cache\ndef think(hand):\n    time.sleep(0.03)"
    size = {"games": 2, "seed": 1, "timeout": 0.01, "jobs": 1}
    for argument, lost in [("0", 0), ("view.hand", 2)]:
        thinker = bot(f"bot{lost}.py", top, discard=f"think({argument})\n{DISCARD}")
        assert forfeits(ginsim.match(thinker, "simple", **size)) == [lost, 0]


@pytest.mark.slow
def test_a_busy_machine_costs_an_honest_bot_nothing():
    thinks = (
        f"until = time.thread_time() + 0.0001\nwhile time.thread_time() < until: pass\n{DISCARD}"
    )
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(4)]
    try:
        honest = bot("honest.py", "import time", discard=thinks)
        results = ginsim.match(honest, "simple", hands=600, seed=1, timeout=0.001)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert forfeits(results) == [0, 0]


@pytest.mark.slow
def test_each_bots_time_is_its_own():
    results = ginsim.match(f"{case('sleeper.py')}:s=0.004", "simple", hands=6, seed=1)
    sleeper, simple = results.summary["timing"]["players"].values()
    assert sleeper["longest_seconds"] >= 0.004 > simple["mean_seconds"]
    assert sleeper["longest_seconds"] > sleeper["mean_seconds"] > 0.004 / 3
    assert "Time for a decision" in results.report().read_text(encoding="utf-8")
    sampled = ginsim.match("simple", "simple", hands=100_000).summary["timing"]["players"]
    assert sampled["simple"]["mean_seconds"] > 0 and sampled["simple"]["longest_seconds"] is None


HOARDS = """
from ginsim.strategies import eager
import time
class Strategy:
    def __init__(self):
        self.kept = []
    def draw(self, view):
        {}
        return eager.draw(view)
    def discard(self, view):
        return eager.discard(view)
    def knock(self, view):
        return True
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "greed",
    ["while view.turn > 2: self.kept.append(b'x' * 10**6)", "self.kept.append(b'x' * 20 * 10**6)"],
    ids=["at once", "bit by bit"],
)
def test_the_bot_that_passes_its_memory_is_at_fault_and_not_its_slow_opponent(greed):
    Path("hog.py").write_text(HOARDS.format(greed))
    slow = f"{case('sleeper.py')}:s=0.005"
    results = ginsim.match(slow, "hog.py", games=2, seed=1, memory="200MB", jobs=1)
    assert forfeits(results) == [0, 2]
    assert cause(results) == "draw() held more than 200 MB (see --memory)"


@pytest.mark.slow
@pytest.mark.parametrize("jobs", [1, 2])
def test_memory_that_is_given_back_at_once_costs_just_the_games_that_took_it(jobs):
    late = "view.turn in (19, 20)"
    spike = bot("spike.py", draw=f"if {late}: len(b'x' * 150 * 10**6)\nreturn False")
    error = bot("error.py", draw=f"assert not {late}\nreturn False")
    size = ["--hands", 16, "--seed", 1, "--memory", "100MB", "--jobs", jobs, "--no-report"]
    for name in (spike, error):
        command("match", name, "simple", *size, "--out", name[:-3], status=1)
    assert ginsim.load("spike").hands.equals(ginsim.load("error").hands)


@pytest.mark.slow
def test_two_bots_may_each_come_near_the_limit():
    Path("big.py").write_text(HOARDS.format("self.kept = self.kept or [b'x' * 150 * 10**6]"))
    results = ginsim.match("big.py", "big.py", games=4, seed=1, memory="200MB", jobs=1)
    assert forfeits(results) == [0, 0] and len(results.games) == 4


def test_a_bot_that_is_too_large_to_load_is_refused():
    with pytest.raises(ginsim.InputError, match="can't be loaded: it held more than 100 MB"):
        ginsim.match(bot("big.py", "TABLE = b'x' * 150 * 10**6"), "simple", memory="100 mb")


@pytest.mark.parametrize("option", [{"memory": 500}, {"memory": "1kb"}, {"timeout": 0.0001}])
def test_a_limit_that_cannot_hold_is_refused(option):
    with pytest.raises(ginsim.InputError, match=f"{next(iter(option))} can't be"):
        ginsim.match("simple", "simple", **option)
