"""Compiled code gives Python's values and errors, and what isn't sure to is left to Python."""

import os
import sys
import time
from collections import Counter
from pathlib import Path
from textwrap import dedent, indent

import psutil
import pytest
from support import grammar
from support.agreement import Pair
from support.runs import GINSIM, bot, case, command, ledger_lines, player, wait_for

import ginsim
from ginsim.bots.compiling import compiler
from ginsim.bots.loading import loader
from ginsim.bots.strategy import Strategy
from ginsim.games.gin.rules import GIN
from ginsim.games.registry import engine_of
from ginsim.jit import disk_cache
from ginsim.running.executors import process


def loaded(file):
    return Strategy("mine", loader.read(Path(file).resolve())[0], engine_of(GIN))


@pytest.mark.slow
def test_random_bots_agree_compiled_and_plain(tmp_path):
    total = Counter()
    for seed in range(1, 21):
        total += (found := grammar.compare(seed, tmp_path))
        assert not found["wrong"], grammar.source(seed)
    assert total["refused"] <= 5
    assert min(total["compiled"], total["handed over"]) > 1_000


@pytest.mark.parametrize(
    ("name", "others", "options", "win_rate"),
    [
        ("negative_power.py", ["simple"], {"hands": 2000}, 0.513),
        ("negative_power_rummy.py", ["greedy"] * 2, {"games": 900, "rules": "rummy"}, 0.333),
    ],
)
@pytest.mark.slow
def test_a_negative_power_is_a_fraction(name, others, options, win_rate):
    results = ginsim.match(case(name), *others, seed=1, jobs=1, **options)
    assert player(results)["compiled"]
    assert player(results)["win_rate"]["value"] == pytest.approx(win_rate, abs=0.001)


def test_an_unset_variable_is_pythons_error():
    results = ginsim.match(case("unset_variable.py"), "eager", seed=1, jobs=1)
    fault = results.summary["matchups"][0]["fault"]
    assert player(results)["compiled"]
    assert (fault["game"], fault["cause"].split(":")[0]) == (28, "knock() raised UnboundLocalError")
    assert fault["where"].startswith("unset_variable.py, line 16")


def test_the_expressions_that_numba_gets_wrong_have_pythons_values(capfd):
    ginsim.match(case("expressions.py"), "simple", hands=2, seed=1, jobs=1)
    printed = capfd.readouterr().err
    for line in (
        f"P shl64 {1 << 64} shr64 0",
        "P round 2 2.67 0.28",
        "P invert_bool -2 bool_sum 2",
        "P u8 254 144",
        "P unify True",
        "P stable 0 16 32 48 25 26",
    ):
        assert printed.count(line) == 2


TOP = """
    import math
    import numpy as np
    U8, ONES, SINGLES = np.array([3, 200], np.uint8), np.ones(2), np.full(2, 0.1, np.float32)
    ROOM = np.dtype([("count", "i8")])
    def filled(room):
        room[0]["count"] = 2.5
        return room[0]["count"]
    first = __import__("numba").njit(lambda items: items[0])
    LONG = tuple(range(999))
    mixed = __import__("numba").njit(lambda x: np.uint64(x) * np.uint64(0x9E3779B97F4A7C15))
    RECORDS = np.zeros(2, ROOM)
    def tallied(z):
        tally = [0] * 3
        tally[z] += ONES[z] / 2
        return float(tally[0] + tally[1])
    def maybe(z):
        return z if z else None
    def worst(view):
        best = None
        for card in kit.cards(view.hand):
            if best is None or kit.value(card) > kit.value(best):
                best = card
        return -1 if best is None else best + 0
    class Shared:
        seen = []
    def last_digit(number, base=10):
        return number % base
"""
EXPRESSIONS = [
    ("[c for c in range(9) if 2 <= z + c < 5], float('-inf'), LONG[z - 1], tallied(z)", False),
    ("int(maybe(z) == 1), int(maybe(z + 1) == 1), int(maybe(z) != maybe(z)), worst(view)", False),
    ("[a * 2**62 for a in [z + 1, 1] if U8[z] > 0][0] * 2", True),
    ("[a * 2**62 for a in [z + 2, 1] if U8[z] > 0]", True),
    ("int(z or mixed(z + 1)) % 10", True),
    ("1 << 64 + z", True),
    ("(1 << 40) >> 64 + z, ~(z == 0), (z == 0) + (z == 0), round(2.5 + z)", False),
    ("int(U8[z] - 5)", True),
    ("int(U8[z + 1] + U8[z + 1])", True),
    ("int((ONES[z] > 0) + (ONES[z] > 0))", True),
    ("int(0.5 if z else 2**60 + 1)", False),
    ("float(SINGLES[z] * 0.3), int(filled(np.zeros(1, ROOM)))", False),
    (
        "sorted([z + 21, 11, 5, 1], key=last_digit, reverse=True), max([z, 10], key=last_digit)",
        False,
    ),
    ("float(sum([0.1 + z] * 10)), math.exp(0.3 + z), 2.0 ** (0.1 + z), -7.5 // (2 + z)", False),
]


@pytest.mark.parametrize(("expression", "trips"), EXPRESSIONS)
@pytest.mark.filterwarnings("ignore")
def test_each_kind_of_guard_gives_pythons_value(expression, trips):
    draw = (
        f"def draw(view):\n    z = view.score * 0\n    view.hand_memory[0] = digest(({expression}))"
    )
    pair = Pair("mine.py", f"from ginsim import kit\n{dedent(TOP)}{draw}\n    return True\n")
    ours, pythons, tripped = pair.outcomes([0])
    assert (ours, tripped) == (pythons, trips)
    assert pythons[0][0]


def test_a_trip_undoes_what_the_decision_wrote_and_drew():
    knock = """
        view.hand_memory[1] += 1
        view.hand_memory[1] *= 2
        view.game_memory[-1] += view.random_below(9)
        return (view.game_memory[63] + view.hand_memory[1] + 2 ** -(view.turn % 2)) % 3 < 2
    """
    results = ginsim.match(file := bot("mine.py", knock=knock), "simple", games=60, seed=1)
    assert results.hands.equals(ginsim.match(file, "simple", games=60, seed=1, debug=True).hands)
    assert results.summary["games"] == 60
    assert player(results)["compiled"]


@pytest.mark.slow
def test_a_policy_that_trips_in_a_playout_gets_pythons_value():
    knock = """
        table = kit.playout_table(view, policy, policy)
        return kit.play_out(table, kit.sample(view), False).points < 0
    """
    runs = []
    for number, test in enumerate(
        ["2 ** -kit.deadwood(view.hand) > 0.1", "kit.deadwood(view.hand) < 4"]
    ):
        bot(f"v{number}/policy.py", knock=f"return {test}")
        file = bot(f"v{number}/mine.py", "import policy", knock=knock)
        runs.append(ginsim.match(file, "patient", hands=200, seed=1, jobs=1))
    assert player(runs[0])["compiled"]
    assert runs[0].hands.equals(runs[1].hands)


@pytest.mark.parametrize(
    ("line", "what"),
    [
        ("return view.random() is view.random()", "`is` on a float"),
        ("return list({'a', 'b', kit.show_card(view.upcard)})[0] > 'a'", "the order of a set"),
        ("Shared.seen.append(1); Shared().seen[0] = 2; return True", "a change to a global"),
        ("Shared.seen = [1]; return True", "a change to a global"),
        ("return SINGLES[0] ** view.turn > 0.5", "np.float32"),
        ("return first(view.hand_memory) > 0", "@njit"),
        ("return len(f'{view.turn}') > 1", "len() of a str"),
        ("return np.linalg.det(np.ones((2, 2))) > 0", "this call to det()"),
        ("return sorted([{1}, {view.turn}])[0] == {1}", "sorting by sets"),
        ("return view._seat.hand > 0", "._seat"),
        ("return view.hand < 1180591620717411303424", "more than 64 bits"),
    ],
)
def test_what_could_differ_is_refused_with_its_line(line, what):
    why = compiler.why_not_compiled(loaded(bot("mine.py", TOP, knock=line)))
    assert what in why
    assert line in why


@pytest.mark.parametrize(
    "body",
    [
        "if DEBUG:\n    yield 1\nreturn True",
        "if DEBUG:\n    import math\nreturn math.pi > 3",
        "if DEBUG:\n    global SEEN\nSEEN = 1\nreturn SEEN == 1",
        "return len([c for m in [1] for c in range(c)]) > 0",
        "if DEBUG and view.turn:\n    with open('log') as file: pass\nreturn True",
    ],
)
def test_a_branch_that_is_switched_off_still_decides_what_names_mean(body):
    pair = Pair("mine.py", f"import math\nDEBUG = False\ndef draw(view):\n{indent(body, '    ')}\n")
    ours, pythons, _ = pair.outcomes([0])
    assert str(ours).partition("0x")[0] == str(pythons).partition("0x")[0]


def test_a_kind_that_would_grow_for_ever_is_refused():
    body = "path = None\nfor c in range(3):\n    path = (path, c)\nreturn True"
    assert "nested so deeply" in compiler.why_not_compiled(loaded(bot("mine.py", knock=body)))
    top = "def grown(n, *items): return grown(n - 1, n, *items) if n else len(items)"
    file = bot("other.py", top, knock="return grown(view.turn) > 3")
    assert "so many lengths" in compiler.why_not_compiled(loaded(file))


def test_code_that_would_take_minutes_to_compile_is_refused_at_once():
    long = "".join(f"if view.hand % 997 == {n}:\n    return False\n" for n in range(2_000))
    assert "so much code" in compiler.why_not_compiled(loaded(bot("mine.py", knock=long)))


def test_a_compile_that_goes_on_and_on_is_given_up(monkeypatch, capfd):
    monkeypatch.setattr(process, "COMPILING_SECONDS", 1.0)
    top = """
        import time, numba
        @numba.extending.intrinsic
        def slow(context):
            time.sleep(100)
        @numba.njit
        def never():
            return slow()
    """
    file = bot("mine.py", top, knock="return never() if view.turn < 0 else True")
    results = ginsim.match(file, file, hands=20, jobs=1)
    assert "compiling it took more than 1 s" in capfd.readouterr().err
    assert (player(results)["compiled"], results.summary["hands"]) == (False, 20)


@pytest.mark.parametrize("name", ["catches.py", "leaves_generator.py", "slow_to_compile.py"])
@pytest.mark.slow
def test_try_and_generators_compile(name):
    results = ginsim.match(file := case(name), "simple", games=20, seed=1, jobs=1)
    assert player(results)["compiled"]
    assert results.hands.equals(ginsim.match(file, "simple", games=20, seed=1, debug=True).hands)


@pytest.mark.slow
def test_a_trip_leaks_no_memory():
    draw = "room = np.ones(20_000)\nreturn room[view.turn] * 2**-view.turn > 1"
    file = bot("mine.py", "import numpy as np", draw=draw)
    arguments = ["match", file, "simple", "--hands", "1e9", "--record", "summary", "--jobs", "1"]
    parent = psutil.Popen([*GINSIM, *arguments, "--out", "run"])
    try:
        # Each of these chunks would leak over 100 MB.
        wait_for(lambda: ledger_lines("run") >= 8)
        assert parent.children()[0].memory_info().rss < 500e6
    finally:
        parent.kill()
        parent.wait()


@pytest.mark.slow
def test_numbas_settings_leave_no_trace(tmp_path):
    """The store is shared with the other tests, but for the two bots' own code."""
    marked = f"\nMARK = {time.time_ns()}\ndef hand_ended(view): return MARK\n"
    Path(file := case("rare_overrun.py")).write_text(Path(file).read_text() + marked)
    for name, value in {"NUMBA_BOUNDSCHECK": "0", "NUMBA_DISABLE_JIT": "1"}.items():
        script = f"import ginsim; print(ginsim.match('{file}', 'greedy', games=2).summary)"
        done = psutil.Popen(
            [sys.executable, "-c", script], env=os.environ | {name: value}, stdout=-1
        )
        assert done.communicate()[0].count(b"'compiled': True") == 2
    results = ginsim.match(file, "simple", games=50_000, seed=1, jobs=1)
    assert "IndexError" in results.summary["matchups"][0]["fault"]["cause"]

    own = os.environ | {"NUMBA_DISABLE_JIT": "1", "GINSIM_CACHE": str(tmp_path / "cache")}
    script = "from ginsim import kit; print(kit.rank(3))"
    assert psutil.Popen([sys.executable, "-c", script], env=own, stdout=-1).stdout.read() == b"4\n"
    assert [path.name for path in tmp_path.glob("cache/compiled/*/*")] == ["swept"]


def test_a_passing_error_leaves_no_trace(monkeypatch):
    file = bot("mine.py", knock=f"return view.turn != {time.time_ns()}")
    with monkeypatch.context() as patch:
        patch.setattr(compiler, "address", lambda strategy: bytearray(1 << 62))
        assert compiler.why_not_compiled(loaded(file))
    assert compiler.why_not_compiled(loaded(file)) is None


def test_entries_that_have_gone_unused_are_removed(tmp_path):
    env = os.environ | {"GINSIM_CACHE": str(tmp_path)}
    script = [sys.executable, "-c", "from ginsim import kit; kit.rank(3)"]
    assert psutil.Popen(script, env=env).wait() == 0
    folder = tmp_path / "compiled" / disk_cache.folder().name
    used = sorted(folder.iterdir())
    for name in ("old", "recent"):
        (folder / name).touch()
    for name, days in {"old": 90, "recent": 20, "swept": 2}.items():
        os.utime(folder / name, (time.time() - days * 86_400,) * 2)
    assert psutil.Popen(script, env=env).wait() == 0
    assert sorted(folder.iterdir()) == sorted([*used, folder / "recent"])


def test_the_starters_compile(cli):
    for name, rules in [("mine", "standard"), ("other", "rum500")]:
        cli("new", name, "--rules", rules)
        done = command("match", name, name, "--rules", rules, "--hands", 2, "--json", "--no-report")
        assert done.stdout.count('"compiled": true') == 2
