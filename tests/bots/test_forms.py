"""The forms that a strategy can take, and how it is found."""

import importlib
import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from support.runs import bot, command

import ginsim
from ginsim import kit
from ginsim.bots.naming.specs import Spec

SIZE = {"games": 20, "seed": 3, "jobs": 1}


class Starter:
    class Params(NamedTuple):
        knock_at: int = 10

    def draw(self, view):
        return kit.improves(view.hand, view.upcard)

    def discard(self, view):
        return kit.best_discard(view)

    def knock(self, view):
        return kit.deadwood(view.hand) <= self.params.knock_at


def test_every_form_of_the_same_logic_plays_the_same(cli, monkeypatch):
    cli("new", "mine")
    cli("new", "bots/classy.py", "--class")
    monkeypatch.syspath_prepend("strategies")
    module = importlib.import_module("mine")
    del sys.modules["mine"]
    forms = ["mine", Path("bots/classy.py"), module, Starter]
    runs = [ginsim.match((form, {"knock_at": 5}), "greedy", **SIZE) for form in forms]
    assert all(run.hands.equals(runs[0].hands) for run in runs)
    firsts = [run.summary["matchups"][0]["players"][0] for run in runs]
    assert [player["compiled"] for player in firsts] == [True] * 4
    assert firsts[3]["name"] == "Starter:knock_at=5"


def test_a_script_needs_no_main_guard():
    script = Path(bot("study.py", "import ginsim, sys\nprint('started')"))
    script.write_text(
        script.read_text()
        + """
class Strategy2:
    def draw(self, view): return draw(view, None)
    def discard(self, view): return discard(view, None)
    def knock(self, view): return True

results = ginsim.match(Strategy2, sys.modules[__name__], games=10, jobs=2)
print([(p["compiled"], p["win_rate"]["value"]) for p in results.summary["matchups"][0]["players"]])
"""
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.stdout == "started\n[(True, 0.5), (True, 0.5)]\n", done.stderr


@pytest.mark.slow
def test_a_class_from_python_is_replayed_in_its_own_process_or_from_a_saved_copy():
    results = ginsim.match(Starter, "simple", **SIZE)
    assert ginsim.load(results.path).moves(games=0).game.eq(0).all()
    assert ginsim.resume(results.path, games=24, jobs=1).summary["games"] == 24
    assert "save_data=True" in command("replay", results.path, "--game", 0, status=2).stderr
    saved = ["replay", ginsim.match(Starter, "simple", **SIZE, save_data=True).path, "--game", 0]
    assert "--use-saved-sources" in command(*saved, status=2).stderr
    assert "Hand 0" in command(*saved, "--use-saved-sources").stdout


def test_changes_to_a_module_in_the_session_are_played_or_refused(monkeypatch):
    bot("tweaked.py", "LIMIT = 10", knock="return kit.deadwood(view.hand) <= LIMIT")
    monkeypatch.syspath_prepend(".")
    module = importlib.import_module("tweaked")
    monkeypatch.setitem(sys.modules, "tweaked", sys.modules.pop("tweaked"))
    module.LIMIT = 2
    with pytest.raises(ginsim.InputError, match="LIMIT is 2 in this session, but 10"):
        ginsim.match(module, "simple", **SIZE)

    class Reader(Starter):
        def __init__(self, verbose=False):
            assert verbose is False

        def knock(self, view):
            return module.knock(view, self.params)

    hands = ginsim.match(Reader, "simple", **SIZE).hands
    assert hands[hands.knocker == 0].knocker_deadwood.max() == 2


def test_an_imported_class_is_not_taken_for_the_files_own_bot(cli):
    cli("new", "base.py", "--class")
    Path("sub.py").write_text("from base import Strategy\nclass Patient(Strategy): pass")
    assert "Strategy = Patient" in cli("match", "sub.py", "simple", status=2).stderr
    results = ginsim.match(bot("own.py", "from base import Strategy"), "simple", **SIZE)
    assert results.summary["matchups"][0]["players"][0]["compiled"]


def test_debug_leaves_the_session_as_it_was():
    Path("beside.py").touch()
    state = random.getstate()
    ginsim.match(bot("mine.py", "import beside"), "simple", hands=2, debug=True)
    assert random.getstate() == state
    assert "beside" not in sys.modules


def test_a_name_that_means_two_files_is_an_error_naming_both():
    bot("strategies/greedy.py")
    with pytest.raises(ginsim.InputError, match="two different files") as error:
        ginsim.match("greedy", "simple")
    assert str(error.value).count("greedy.py") == 2


def test_a_helper_is_no_bot(cli):
    bot("strategies/_shared.py")
    Path("strategies/broken.py").write_text("def (")
    listing = cli("strategies").stdout
    assert "_shared" not in listing
    assert "broken (yours)" in listing
    assert "knock_at=4" in listing
    assert "Unknown strategy" in cli("match", "_shared", "simple", status=2).stderr


def test_new_never_overwrites(cli):
    cli("new", "mine")
    Path("strategies/mine.py").write_text("# my work")
    for name in ("mine", "strategies/mine.py", "greedy", "_hidden", "../x"):
        cli("new", name, status=2)
    assert Path("strategies/mine.py").read_text() == "# my work"


@pytest.mark.parametrize(
    ("text", "target", "params"),
    [
        ("greedy", "greedy", {}),
        (
            " greedy : knock_at = 4, score_weight=0 ",
            "greedy",
            {"knock_at": "4", "score_weight": "0"},
        ),
        ("greedy:a=1:b=2", "greedy", {"a": "1", "b": "2"}),
        (r"C:\bots\mine.py", r"C:\bots\mine.py", {}),
        (r"C:\bots\mine.py:k=-1.5", r"C:\bots\mine.py", {"k": "-1.5"}),
        ("runs/k=1/12:30/mine.py", "runs/k=1/12:30/mine.py", {}),
    ],
)
def test_specs(text, target, params):
    assert Spec.parse(text) == Spec(target, params)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def draw(view, params)\n    pass", "SyntaxError"),
        ("import nowhere_to_be_found", "line 1: import nowhere_to_be_found"),
        ("import os\nos._exit(3)", "exit status 3"),
        ("def draw(view, params): pass", "has no discard() or knock()"),
        ("draw = discard = knock = lambda: 0", "must be written as draw(view, params)"),
        ("class Params:\n    k = 1", "must be a typing.NamedTuple"),
        ("import typing\nclass Params(typing.NamedTuple):\n    k: 'Nil' = 1", "float, bool or str"),
        ("import typing\nclass Params(typing.NamedTuple):\n    k: list = []", "bool or str"),
    ],
)
def test_a_file_that_cannot_play_is_bad_input(cli, source, message):
    Path("mine.py").write_text(source)
    assert message in cli("match", "mine.py", "mine.py", status=2).stderr
    assert not Path("results").exists()


def test_debug_shows_print_and_stops_at_a_breakpoint(cli):
    file = bot(
        "mine.py",
        "import sys",
        knock="print(view)\nsys.stdout.buffer.write(b'.')\nbreakpoint()\nreturn True",
    )
    options = ["match", file, "patient", "--hands", 2, "--seed", 1, "--no-report"]
    done = command(*options, "--debug", input="p view.knock_limit + 4321\nq\n", status=130)
    assert "knock limit 10, score 0-0\n  hand: " in done.stdout
    assert "4331" in done.stdout
    assert "breakpoint() needs --debug" in cli(*options, status=1).stderr
