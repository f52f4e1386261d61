"""No game depends on another player's globals, or on the games before it."""

import importlib
import shutil
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from support.runs import bot, case, command, player

import ginsim
from ginsim import kit
from ginsim.bots.loading import loader
from ginsim.bots.seating.snapshot import Snapshot

SIZE = {"games": 60, "seed": 1, "jobs": 1}
FIRST_GAME = "view.opening and not view.earlier_hands"


def win_rate(results, matchup=0):
    return player(results, 0, matchup)["win_rate"]["value"]


def test_two_seats_of_one_file_share_nothing():
    file = case("shared_list.py")
    shutil.copy(file, "copy.py")
    same, other = (
        ginsim.match(f"{file}:patience=6", f"{second}:patience=12", seed=1, jobs=1)
        for second in (file, "copy.py")
    )
    assert same.hands.equals(other.hands)
    assert win_rate(same) == pytest.approx(0.596, abs=0.001)


def test_each_point_of_a_sweep_has_its_own_globals():
    results = ginsim.sweep(case("cached_rule.py"), "simple", vary={"knock_at": "0..10:5"}, seed=1)
    assert [win_rate(results, 0), win_rate(results, 2)] == pytest.approx([0.676, 0.522], abs=0.001)


def test_a_learner_starts_each_game_afresh_with_one_notice(capfd):
    one, two = (ginsim.match(case("learner.py"), "simple", seed=1, jobs=jobs) for jobs in (1, 2))
    assert one.hands.equals(two.hands)
    assert capfd.readouterr().err.count("changes payoff during play") == 2
    assert one.summary["repeatable"]


STATE = """
    import collections, dataclasses, types
    import numpy as np
    class Plain:
        seen = 0
        shared = []
    @dataclasses.dataclass(slots=True)
    class Slotted:
        seen: int = 0
    def counter():
        seen = 0
        def count():
            nonlocal seen
            seen += 1
            return seen
        return count
    def default(seen=[]):
        seen.append(1)
        return len(seen)
    def late():
        import helper
        helper.SEEN.append(1)
        return len(helper.SEEN)
    NUMBER, OBJECT, SLOTTED, CLOSURE = 0, Plain(), Slotted(), counter()
    NESTED, TALLY = ({"a": [[0]]},), collections.Counter(a=0, b=5)
    ARRAY, BYTES, SPACE = np.zeros((2, 2)), bytearray(1), types.SimpleNamespace(seen=0)
    QUEUE, SET = collections.deque(maxlen=3), set()
"""
CHANGES = {
    "NUMBER": "NUMBER += 1; result = NUMBER",
    "NEW": "NEW = globals().get('NEW', 0) + 1; result = NEW",
    "Plain.seen": "Plain.seen += 1; result = Plain.seen",
    "Plain.shared": "Plain().shared.append(1); result = len(Plain.shared)",
    "OBJECT": "OBJECT.seen += 1; result = OBJECT.seen",
    "SLOTTED": "SLOTTED.seen += 1; result = SLOTTED.seen",
    "CLOSURE": "result = CLOSURE()",
    "default": "result = default()",
    "counter": "counter.seen = getattr(counter, 'seen', 0) + 1; result = counter.seen",
    "NESTED": "NESTED[0]['a'][0][0] += 1; result = NESTED[0]['a'][0][0]",
    "TALLY": "TALLY['a'] += 1; result = TALLY['a'] * TALLY['b'] / 5 * (len(TALLY) - 1)",
    "ARRAY": "ARRAY[1] += 1; result = ARRAY[1, 1]",
    "BYTES": "BYTES[0] += 1; result = BYTES[0]",
    "SPACE": "SPACE.seen += 1; result = SPACE.seen",
    "QUEUE": "QUEUE.append(1); result = len(QUEUE)",
    "SET": "SET.add(object()); result = len(SET)",
}


@pytest.mark.parametrize("name", CHANGES)
def test_each_kind_of_global_is_put_back(name):
    module = loader.read(Path(bot("mine.py", STATE)).resolve())[0]
    state = Snapshot(module)
    for _ in range(3):
        state.start_game()
        scope = {}
        exec(f"global NUMBER, NEW\n{CHANGES[name]}", vars(module), scope)
        assert scope["result"] == 1
        state.look()
    assert state.changed == [name]


def test_a_change_that_first_comes_late_in_a_run_spoils_no_game():
    """The one bot latches in a global what the other does in its game's memory."""
    rare = "view.hand & kit.of_rank(13) == kit.of_rank(13) and view.turn == 1"
    Path("helper.py").write_text("LATCH = []")
    files = [
        bot(
            name,
            draw=f"{top}\nif {rare}:\n    {set_}\nreturn False",
            knock=f"{top}\nreturn not {get}",
        )
        for name, top, set_, get in [
            ("latched.py", "import helper", "helper.LATCH.append(1)", "helper.LATCH"),
            ("proper.py", "pass", "view.game_memory[0] = 1", "view.game_memory[0]"),
        ]
    ]
    latched, proper = (ginsim.match(file, "simple", games=1000, seed=1, jobs=1) for file in files)
    assert latched.hands.equals(proper.hands)


HIDDEN = {
    "an iterator": ("import itertools\nCOUNT = itertools.count()", "next(COUNT)"),
    "a cached list": (
        "import functools\n@functools.cache\ndef seen():\n    return []",
        "seen().append(1) or len(seen()) - 1",
    ),
}


@pytest.mark.parametrize(("top", "count"), HIDDEN.values(), ids=HIDDEN)
def test_state_that_only_the_audit_finds_has_the_matchup_played_again(top, count, capfd):
    proper = "view.game_memory[0] += 1\nreturn view.game_memory[0] <= 3"
    files = bot("hidden.py", top, knock=f"return ({count}) < 3"), bot("proper.py", knock=proper)
    hidden, proper = (ginsim.tournament(f, "simple", "eager", **SIZE) for f in files)
    assert hidden.hands.equals(proper.hands)
    assert hidden.summary["repeatable"]
    assert capfd.readouterr().err.count("hidden carries play over") == 1
    assert ginsim.load(hidden.path).moves(games=59, matchup=0).game.eq(59).all()


ON_IMPORT = {
    "a locked database": (
        "import sqlite3\nDB = sqlite3.connect('log.db', timeout=0.1)\n"
        "DB.execute('create table if not exists knocks (turn)')",
        "DB.execute('insert into knocks values (1)')",
    ),
    "once in a process": ("import multiprocessing\nmultiprocessing.set_start_method('spawn')", "0"),
    "a thread": (
        "import threading, time\nthreading.Thread(None, time.sleep, '', [999]).start()",
        "0",
    ),
    "a cached property": (
        "import functools\nclass Model:\n    limit = functools.cached_property(lambda self: 1)",
        "Model().limit",
    ),
}


@pytest.mark.parametrize(("top", "line"), ON_IMPORT.values(), ids=ON_IMPORT)
def test_the_audit_does_no_harm_to_a_sound_bot(top, line, capfd):
    results = ginsim.match(bot("mine.py", top, knock=f"{line}\nreturn True"), "simple", **SIZE)
    assert (results.summary["games"], results.summary["repeatable"]) == (60, True)
    assert "each game" not in capfd.readouterr().err


def test_the_audit_neither_empties_a_log_nor_repeats_its_lines():
    top = """
        import logging
        FILE, LOG = open("own.log", "w"), logging.getLogger("mine")
        LOG.addHandler(logging.FileHandler("logged.log"))
    """
    file = bot("mine.py", top, knock="print(1, file=FILE)\nLOG.warning(1)\nreturn True")
    hands = ginsim.match(file, "simple", **SIZE | {"games": 2_000}).hands
    knocks = len(hands.query("knocker == 0 and knocker_deadwood > 0"))
    assert Path("logged.log").read_text() == "1\n" * knocks
    assert Path("own.log").read_text().startswith("1\n" * knocks)


@pytest.mark.slow
def test_a_small_global_is_put_back_beside_a_large_table(capfd):
    top = "TABLE = {(n, n): [n] for n in range(200_000)}\nWON = {'n': 0}"
    ginsim.match(bot("mine.py", top, knock="WON['n'] += 1\nreturn WON['n'] < 3"), "simple", **SIZE)
    assert "mine changes WON during play" in capfd.readouterr().err


def test_a_harmless_cache_is_kept(capfd):
    top = "import functools\n@functools.cache\ndef limit():\n    print('worked out')\n    return 5"
    ginsim.match(bot("mine.py", top, knock="return view.turn < limit()"), "simple", **SIZE)
    said = capfd.readouterr().err
    assert said.count("worked out") == 1
    assert "each game" not in said


@pytest.mark.parametrize("name", ["unseeded.py", "clock.py", "at_import.py"])
def test_a_bot_that_is_not_repeatable_is_named_and_its_games_count(cli, name):
    case("unseeded.py")
    bot("clock.py", "import time", knock="return hash(str(time.time_ns())) % 2 == 0")
    bot(
        "at_import.py",
        "import os\nSALT = tuple(os.urandom(61))",
        knock="return SALT[view.drawn] < 99",
    )
    done = cli(
        "match", name, "simple", "--games", 100, "--until", "decided", "--out", "run", "--no-report"
    )
    assert f"{Path(name).stem} is not repeatable" in done.stderr
    assert "Not repeatable" in done.stdout
    results = ginsim.load("run")
    assert [player(results, p)["repeatable"] for p in range(2)] == [False, True]
    assert results.summary["finished"]
    assert len(results.games) == results.summary["games"] > 0
    assert "not repeatable" in cli("replay", "run", "--game", 0, status=2).stderr


def test_a_run_that_is_not_repeatable_resumes():
    folder = ginsim.match(case("unseeded.py"), "simple", **SIZE).path
    next(folder.glob("hands/*")).unlink()
    results = ginsim.resume(folder, games=100, jobs=1)
    assert (len(results.games), len(results.hands)) == (100, results.summary["hands"])


def test_code_that_compiles_to_other_play_is_played_again_as_python(capfd):
    top = """
        import numba, numpy as np
        TABLE = np.zeros(3)
        PLACE = TABLE.ctypes.data
        @numba.njit
        def place(array):
            return np.int64(array.ctypes.data)
    """
    # Compiled code has a copy of each global, and a user's own @njit function can tell.
    knock = "return place(TABLE) == PLACE"
    results = ginsim.match(bot("mine.py", top, knock=knock), "simple", **SIZE)
    assert "mine played differently when compiled" in capfd.readouterr().err
    assert not player(results)["compiled"]
    assert results.hands.equals(ginsim.match(bot("knocks.py"), "simple", **SIZE).hands)


@pytest.mark.slow
def test_an_audit_that_times_out_is_no_fault_of_a_compiled_bot():
    knock = "total = 0\nfor step in range(10**9):\n    total ^= 1\nreturn total == 0"
    results = ginsim.match(bot("mine.py", knock=knock), "patient", hands=2, seed=1, timeout=2)
    assert (results.summary["matchups"][0]["fault"], player(results)["compiled"]) == (None, True)
    assert results.hands.knocker.eq(0).any()


@pytest.mark.slow
def test_players_do_not_share_the_global_generators():
    mine = bot("mine.py", "import random", knock="return random.random() < 0.5")
    top = "import random\nimport numpy as np"
    runs = [
        ginsim.match(mine, bot(f"{name}.py", top, knock=f"{line}\nreturn True"), **SIZE).hands
        for name, line in [("draws", "random.random()"), ("seeds", "random.seed(1)")]
    ]
    assert runs[0].equals(runs[1])
    normal, debug = (ginsim.match(mine, "marjj", **SIZE, debug=each) for each in (False, True))
    assert normal.hands.equals(debug.hands)
    assert normal.summary["repeatable"]


def test_debug_plays_the_games_of_a_normal_run(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "7")
    options = ["match", case("set_order.py"), "simple", "--games", 40, "--seed", 1, "--no-report"]
    command(*options, "--out", "normal")
    command(*options, "--out", "debug", "--debug")
    assert ginsim.load("normal").hands.equals(ginsim.load("debug").hands)
    assert "Hand 0" in command("replay", "normal", "--game", 7, "--debug").stdout


KNOCKS = []


class Noting:
    def draw(self, view):
        return kit.improves(view.hand, view.upcard)

    def discard(self, view):
        return kit.best_discard(view)

    def knock(self, view):
        KNOCKS.append(type(self))
        return True


def test_only_under_debug_is_a_class_the_callers_own(capfd):
    ginsim.match(Noting, "patient", hands=20, seed=1, jobs=1)
    assert KNOCKS == []
    capfd.readouterr()
    hands = ginsim.match(Noting, "patient", hands=20, seed=1, debug=True).hands
    assert [Noting] * len(hands.query("knocker == 0 and knocker_deadwood > 0")) == KNOCKS
    assert "reset" not in capfd.readouterr().err
    KNOCKS.clear()


def test_two_seats_of_one_class_share_nothing():
    class Counting(Noting):
        knocks = 0

        def knock(self, view):
            Counting.knocks += 1
            return Counting.knocks <= 2

    file = bot("mine.py", knock="view.game_memory[0] += 1\nreturn view.game_memory[0] <= 2")
    assert ginsim.match(Counting, Counting, **SIZE).hands.equals(
        ginsim.match(file, file, **SIZE).hands
    )


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("WEIGHTS", "mine.WEIGHTS[0] = 0"),
        ("TABLE", "mine.TABLE['a'].append(1)"),
        ("MODEL", "mine.MODEL.bias = 1"),
        ("helper.LIMIT", "mine.helper.LIMIT = 1"),
        ("knock", "mine.knock = lambda view: False"),
    ],
)
def test_a_module_that_differs_from_its_file_is_refused_by_name(monkeypatch, name, change):
    top = """
        import logging, random, re, types
        import numpy as np
        import helper
        WEIGHTS, TABLE = np.ones(3), {"a": [], "b": {"x", "y"}}
        MODEL = types.SimpleNamespace(bias=0)
        LOG, PATTERN, CHANCE = logging.getLogger("mine"), re.compile("a"), random.Random()
    """
    bot("mine.py", dedent(top), knock="return WEIGHTS[0] > 0")
    Path("helper.py").write_text("LIMIT = 3")
    monkeypatch.syspath_prepend(".")
    mine = importlib.import_module("mine")
    del sys.modules["mine"], sys.modules["helper"]
    if name == "WEIGHTS":
        assert ginsim.match(mine, "simple", hands=2, jobs=1).summary["finished"]
    exec(change)
    with pytest.raises(ginsim.InputError, match=f"^{name} is .* in this session"):
        ginsim.match(mine, "simple", hands=2, jobs=1)
