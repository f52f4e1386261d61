"""Compiled code gives Python's values and errors, and what isn't sure to is left to Python."""

import os
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest
from support import grammar
from support.runs import GINSIM, bot, case, command, ledger_lines, player, wait_for
from support.tables import sums, table

import ginsim
from ginsim.bots.compiling import compiler
from ginsim.bots.loading import loader
from ginsim.bots.seating import seats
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
    def strict(card, *, weight):
        return card * weight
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
    ("int(0.5 if z else 2**60 + 1)", True),
    ("float(SINGLES[z] * 0.3), int(filled(np.zeros(1, ROOM)))", False),
    (
        "sorted([z + 21, 11, 5, 1], key=last_digit, reverse=True), max([z, 10], key=last_digit)",
        False,
    ),
    ("float(sum([0.1 + z] * 10)), math.exp(0.3 + z), 2.0 ** (0.1 + z), -7.5 // (2 + z)", False),
]


@pytest.mark.parametrize(("expression", "trips"), EXPRESSIONS)
@pytest.mark.filterwarnings("ignore")
def test_each_kind_of_guard_compiles_and_prints_as_python(expression, trips, capsys):
    strategy = loaded(bot("mine.py", TOP, hand_ended=f"z = view.score * 0\nprint({expression})"))
    printed, handed_over = [], []
    for compiled in (True, False):
        engine = table("simple", "simple", single_hand=True)
        seats.seat(engine, 0, strategy, {}, compiled)
        sums(engine, 1)
        printed.append(capsys.readouterr().out)
        handed_over.append(engine.table.seats[0].policy.handed_over)
    assert printed[0] == printed[1] != ""
    assert handed_over == [2 * trips, 0]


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
        ("return (view.turn + 1000) is (view.turn + 1000)", "`is`"),
        ("return list({view.turn, 40, 8})[0] > 9", "a set"),
        ("return round(view.random(), 1) > 0.5", "this call to round()"),
        ("ONES[0] = 2; return True", "a change to a global"),
        ("return np.zeros(1, ROOM)[0]['count'] == 0", "a new array of records"),
        ("return (ONES[0] if view.turn else 0.5) * SINGLES[0] > 0.5", "np.float32"),
        ("return first(view.hand_memory) > 0", "@njit"),
        ("groups = [[1], [2]]; groups.append(groups.pop(0)); return True", ".pop"),
        ("return len([a for a, b in zip([[1], [2]], [1])]) > 0", "zip() over lists of lists"),
        ("return np.array((1, 0.5))[1] > 0", "without a dtype"),
        ("return RECORDS.copy()[0]['count'] > 0", "returns records"),
        ("return view.hand_memory.count(0) > 0", "this method of a view's memory"),
        ("return kit.best_by(view.hand, strict, 1) > 0", "keyword-only"),
        ("return len([c for m in [1] for c in kit.cards(c)]) > 0", "before its comprehension"),
        ("return view._seat.hand > 0", "._seat"),
        ("return 2**70 > 1 and view.hand < 1180591620717411303424", "more than 64 bits"),
    ],
)
def test_what_could_differ_is_refused_with_its_line(line, what):
    why = compiler.why_not_compiled(loaded(bot("mine.py", TOP, knock=line)))
    assert what in why
    assert line in why


@pytest.mark.parametrize(
    ("body", "what"),
    [
        ("if DEBUG:\n    yield 1\nreturn True", "a generator"),
        ("if DEBUG:\n    import math\nreturn math.pi > 3", "math, which is bound"),
        ("if DEBUG:\n    global SEEN\nSEEN = 1\nreturn True", "a change to a global"),
        ("path = None\nfor c in range(3):\n    path = (path, c)\nreturn True", "nested so deeply"),
        ("if DEBUG and view.turn:\n    print(f'{view}')\nreturn True", None),
    ],
)
def test_a_branch_that_is_switched_off_and_a_type_that_grows(body, what):
    file = bot("mine.py", "import math\nDEBUG = False", knock=body)
    why = compiler.why_not_compiled(loaded(file))
    assert what in why if what else why is None


def test_code_that_would_take_minutes_to_compile_is_refused_at_once():
    assert "a generator" in compiler.why_not_compiled(loaded(case("slow_to_compile.py")))
    long = "".join(f"if view.hand % 997 == {n}:\n    return False\n" for n in range(900))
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


def test_try_and_generators_which_leak_when_compiled_run_plain():
    assert "compile try" in compiler.why_not_compiled(loaded(case("catches.py")))
    assert "a generator" in compiler.why_not_compiled(loaded(case("leaves_generator.py")))


@pytest.mark.slow
def test_memory_stays_flat_when_each_trip_leaks():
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
