"""Compiling never changes what a user's file does, and never plays an old version of it."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.runs import GINSIM, bot, command

import ginsim

KNOCK_AT = "return kit.deadwood(view.hand) <= {}"


def play(*strategies, **options):
    return ginsim.match(*strategies, **{"hands": 400, "seed": 1, "jobs": 1} | options)


def highest_knock(results, player=0):
    hands = results.hands
    return hands[hands.knocker == player].knocker_deadwood.max()


def compiled(results):
    return [player["compiled"] for player in results.summary["matchups"][0]["players"]]


def test_two_files_of_one_name_each_play_their_own_source():
    files = [
        bot(f"v{limit}/mine.py", "import helper", knock=KNOCK_AT.format("helper.limit()"))
        for limit in (3, 8)
    ]
    for file, limit in zip(files, (3, 8), strict=True):
        Path(file).with_name("helper.py").write_text(f"def limit():\n    return {limit}\n")
        assert highest_knock(play(file, "simple")) == limit
    both = play(*files)
    assert (highest_knock(both, 0), highest_knock(both, 1)) == (3, 8)
    assert sorted(both.standings.name) == ["mine", "mine#2"]
    assert compiled(both) == [True, True]


@pytest.mark.slow
def test_an_edit_to_a_bot_a_helper_or_its_data_takes_effect():
    top = """
        from pathlib import Path
        import numpy as np
        from lib.extra import EXTRA
        WEIGHTS = np.load(Path(__file__).parent / "weights.npy")
        OWN = 1
    """
    file = Path(bot("bots/mine.py", top, knock=KNOCK_AT.format("OWN + EXTRA + WEIGHTS[1]")))
    helper = Path("bots/lib/extra.py")
    helper.parent.mkdir()
    helper.write_text("EXTRA = 1\n")
    np.save("bots/weights.npy", [0, 1])
    results = play(file, "simple")
    assert (highest_knock(results), compiled(results)[0]) == (3, True)
    saved = {p.name for p in (results.path / "sources/mine").rglob("*.*")}
    assert saved == {"mine.py", "extra.py"}

    # Neither the size nor the time of these files shows the edit.
    for path, limit in ((file, 5), (helper, 7)):
        before = path.stat()
        path.write_text(path.read_text().replace(" = 1\n", " = 3\n"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert highest_knock(play(file, "simple")) == limit
    np.save("bots/weights.npy", [0, 3])
    assert highest_knock(play(file, "simple")) == 9


EDITS = {
    "a long list": ("T = [0] * 999 + [3]", "T[-1]", "+ ["),
    "a dict's key": ("T = {3: None}", "min(T)", "{"),
    "a bound method": ("look = {0: 3}.get", "look(0)", "0: "),
    "a set": ("T = {99, 3}", "min(T)", "99, "),
    "an object": ("class C: pass\nV = C()\nV.x = 3", "V.x", "x = "),
    "an enum's method": (
        "import enum\nclass S(enum.Enum):\n    A = 1\n    def x(self): return 3",
        "S.A.x()",
        "return ",
    ),
    "a partial": ("import functools\nf = functools.partial(max, 3)", "f(0)", "max, "),
    "an enum": (
        "import enum\nS = enum.Enum('S', 'A3 A8')\nV = S.A3",
        "3 if V == S.A3 else 8",
        "V = S.A",
    ),
    "a slice": (
        "import numpy\nT = numpy.arange(10)\nPART = slice(3, None)",
        "T[PART][0]",
        "slice(",
    ),
    "a tuple's default": (
        "import collections\nP = collections.namedtuple('P', 'x')\nP.__new__.__defaults__ = (3,)",
        "P().x",
        "= (",
    ),
    "a default": ("def f(x=3):\n    return x", "f()", "x="),
}


@pytest.mark.parametrize(("top", "limit", "before"), EDITS.values(), ids=EDITS)
@pytest.mark.slow
def test_any_kind_of_global_is_in_the_key(top, limit, before):
    for value in (3, 8):
        code = top.replace(f"{before}3", f"{before}{value}")
        results = play(bot("mine.py", code, knock=KNOCK_AT.format(f"({limit})")), "simple")
        assert (highest_knock(results), compiled(results)[0]) == (value, True)


@pytest.mark.slow
def test_a_users_own_njit_is_fresh_seeded_and_bounds_checked():
    top = """
        from pathlib import Path
        import numba, numpy as np
        LIMITS = np.full(25, int(Path("limit.txt").read_text()))
        @numba.njit("int64(int64)", cache=True)
        def limit(turn):
            return LIMITS[turn] - (np.random.random() < 0.5)
    """
    file = bot("mine.py", top, knock=KNOCK_AT.format("limit(min(view.turn, 24))"))
    for value in (3, 8):
        Path("limit.txt").write_text(str(value))
        results = play(file, "simple")
        assert highest_knock(results) == value
    assert results.hands.equals(play(file, "simple").hands)
    file = bot("mine.py", top, knock="return limit(view.turn) < 0")
    assert "IndexError" in play(file, "patient").summary["matchups"][0]["fault"]["cause"]


def test_every_point_of_a_sweep_has_pythons_meaning(capfd):
    top = "from typing import NamedTuple\nclass Params(NamedTuple):\n    power: int = 0"
    file = bot("mine.py", top, knock=KNOCK_AT.format("10 * 2**params.power"))
    results = ginsim.sweep(file, "simple", vary={"power": [0, -1]}, hands=400, seed=1, jobs=1)
    assert "decisions as plain Python" in capfd.readouterr().err
    assert results.hands.query("matchup == 1 and knocker == 0").knocker_deadwood.max() == 5


def test_a_file_named_like_a_library_shadows_nothing():
    file = bot("bots/mine.py", "import math\nimport random as unused", knock="return math.pi > 3")
    for name in ("bots/random.py", "bots/math.py", "random.py", "numba.py"):
        Path(name).write_text("raise SystemExit('shadowed')")
    assert compiled(play(file, "simple")) == [True, True]


def test_parameters_are_data_of_their_declared_type():
    top = """
        from typing import NamedTuple
        class Params(NamedTuple):
            base: int = 2
            share: float = 0
            double: bool = False
    """
    limit = "(params.base + 4 * params.share) * (2 if params.double else 1)"
    file = bot("mine.py", top, knock=KNOCK_AT.format(limit))
    results = play(f"{file}:share=0.25,double=true", (file, {"base": 5}))
    assert (highest_knock(results, 0), highest_knock(results, 1)) == (6, 5)
    assert compiled(results) == [True, True]


def test_the_optional_functions_and_histories_work_compiled():
    file = bot(
        "mine.py",
        knock="return view.game_memory[0] == len(view.earlier_hands) and view.rules.target == 100",
        melds="return [meld for meld in kit.melds(view.hand)]",
        hand_ended="""
            view.game_memory[0] += 1
            view.game_memory[1] += view.last_hand.points + view.moves[-1].card + len(view.pile)
            view.game_memory[2] = int(view.random() * 1000)
        """,
    )
    results = play(file, "patient", hands=None, games=20)
    assert compiled(results)[0]
    assert highest_knock(results) == 10
    assert results.hands.query("knocker == 0 and knocker_deadwood > 0").hand.max() > 2


@pytest.mark.parametrize(
    ("code", "notice"),
    [
        ({"knock": "return eval('True')"}, "to eval()\n  at "),
        (
            {"top": "import fractions", "knock": "return fractions.Fraction(1) > 0"},
            "Fraction(1) > 0",
        ),
        ({"top": "import numpy as np", "knock": "return np.random.rand() < 0.5"}, "mine.py, line"),
    ],
    ids=["eval", "a library's class", "numpy.random"],
)
def test_what_cannot_be_compiled_faithfully_runs_plain_with_one_notice(code, notice, capfd):
    file = bot("mine.py", **code)
    results = play(file, file, jobs=2)
    said = capfd.readouterr().err
    assert said.count("mine runs as plain Python") == 1
    assert notice in said
    assert compiled(results) == [False, False]
    assert results.hands.equals(play(file, file, debug=True).hands)


def test_helpers_may_call_themselves_and_each_other():
    top = """
        from numba import njit

        @njit
        def depth(n):
            if n == 0:
                return 0
            return 1 + depth(n - 1)

        @njit
        def even(n):
            if n == 0:
                return True
            return odd(n - 1)

        @njit
        def odd(n):
            if n == 0:
                return False
            return even(n - 1)
    """
    file = bot("mine.py", top, knock="return even(depth(kit.deadwood(view.hand)))")
    for _ in ("compiled", "stored"):
        results = play(file, "patient")
        assert compiled(results)[0]
        assert set(results.hands.query("knocker == 0").knocker_deadwood) == {0, 2, 4, 6, 8, 10}


def test_a_compiled_bot_prints_just_what_python_does(capfd):
    file = bot("mine.py", knock="print(view, kit.cards(view.hand))\nreturn True")
    assert compiled(play(file, "simple", hands=20, progress=False))[0]
    printed = capfd.readouterr().err.partition("mine made")[0]
    play(file, "simple", hands=20, debug=True)
    assert "opponent holds" in printed and printed == capfd.readouterr().out


@pytest.mark.slow
def test_racing_first_runs_a_damaged_cache_and_no_cache_all_work(tmp_path):
    hand = ["hand", "5s 6s 4c 5c 6c 7c 3d 6d 3h 5h 6h", "--json"]
    env = os.environ | {"GINSIM_CACHE": str(tmp_path / "cache")}
    racing = [subprocess.Popen([*GINSIM, *hand], env=env, stdout=subprocess.PIPE) for _ in range(2)]
    outputs = [process.communicate()[0].decode() for process in racing]
    entries = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert len(entries) > 5
    for number, path in enumerate(entries):
        data = path.read_bytes()
        middle = len(data) // 2
        path.write_bytes(data[:middle] + (bytes(64) + data[middle + 64 :]) * (number % 2))
    outputs.append(command(*hand, env=env).stdout)
    (tmp_path / "file").touch()
    outputs.append(command(*hand, env=env | {"GINSIM_CACHE": str(tmp_path / "file")}).stdout)
    assert len(set(outputs)) == 1
    assert '"deadwood": 10' in outputs[0]
