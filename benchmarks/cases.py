"""The groups of measurements. Each is a function that yields rows."""

import contextlib
import json
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.everyday import edits, everyday, plain
from benchmarks.measure import VERSION_0_2, Bench, Row
from ginsim.bots.naming import finding
from ginsim.games.gin.rules import GIN

SIMPLE = "match simple simple --rules eaai"
HAND = "5c 6c 7c 3d 9d 9h Jh Qh 2s 9s Ks"
SHOWDOWN = ("5c 6c 7c 3d 9d 9h 9s Jh Qh Kh", "4d 5d Kd 4h 6h Th As 2s 3s 4s")
_SECONDS_A_BOT = 6
_BOT_TARGETS = {"greedy": 200, "marjj": 7, "champion": 1}
_USERS = [
    ("file", "", "standard", "1e7", 150),
    ("class", "--class", "standard", "1e7", 150),
    ("500 Rum file", "", "rum500", "2e6", None),
    ("500 Rum class", "--class", "rum500", "2e6", None),
]
_TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


def engine(bench: Bench) -> Iterator[Row]:
    """The headline, on one core and on two."""
    one = bench.play(f"{SIMPLE} --jobs 1", "--hands 20000000")
    yield bench.rate_row("simple v simple, 20M hands", one, 300)
    two = bench.play(f"{SIMPLE} --jobs 2", "--hands 20000000")
    measured = f"{two.wall:.1f} s against {one.wall:.1f}"
    yield Row("The same with two jobs", measured, one.wall / two.wall, "× one job", 1.8)
    bare = bench.play(f"{SIMPLE} --jobs 1 --record summary", "--hands 20000000")
    yield bench.rate_row("The same with no rows", bare)
    games = bench.play(f"{SIMPLE} --jobs 1", "--games 2000000")
    rate, single = games.hands / games.cpu, one.hands / one.cpu
    yield Row("The same as 2M whole games", f"{rate:,.0f} hands/s", rate / single, "× hands", 0.9)


def guards(bench: Bench) -> Iterator[Row]:
    """What the guards and the audit cost, against the last release without them."""
    bench.run("ginsim new guarded.py")
    before = bench.release(VERSION_0_2)
    for case, arguments, size in [
        ("simple v simple", SIMPLE, "--hands 20000000"),
        ("a user's file v itself", "match guarded.py guarded.py", "--hands 10000000"),
    ]:
        turns = [
            [bench.play(f"{arguments} --jobs 1", size, **env).cpu for env in ({}, before)]
            for _ in range(3)
        ]
        now, then = map(median, zip(*turns, strict=True))
        measured = f"{now:.1f} CPU-s against {then:.1f}"
        yield Row(f"Guards and audit, {case}", measured, now / then, "× 0.2.0", at_most=1.1)


def scale(bench: Bench) -> Iterator[Row]:
    """Memory as runs grow, and the report of a large one."""
    small, large = (bench.play(SIMPLE, f"--hands {hands}") for hands in ("2e7", "2e8"))
    yield Row("Largest process, 20M hands", "", small.megabytes, "MB", at_most=500)
    measured = f"{large.megabytes:.0f} MB"
    growth = large.megabytes / small.megabytes
    yield Row("Largest process, 200M hands", measured, growth, "× 20M", at_most=1.05)
    played = bench.run(f"ginsim {SIMPLE} --hands 1e8 --no-report --out large")
    size = sum(path.stat().st_size for path in (bench.folder / "large").rglob("*"))
    yield Row("Disk, 100M hands", f"{size / 1e6:.0f} MB", size / 1e8, "bytes a hand")
    report = bench.run("ginsim report large")
    measured = f"{report.cpu:.1f} CPU-s against {played.cpu:.0f}"
    yield Row("report, 100M hands", measured, report.cpu / played.cpu, "× play", at_most=0.25)
    yield Row("report, 100M hands: memory", "", report.megabytes, "MB", at_most=1000)
    shutil.rmtree(bench.folder / "large")


def bots(bench: Bench) -> Iterator[Row]:
    """Each bundled bot, and each preset."""
    for name in finding.bundled(GIN):
        cost = bench.for_seconds(f"match {name} simple --rules eaai --jobs 1", _SECONDS_A_BOT)
        yield bench.rate_row(f"{name} v simple", cost, _BOT_TARGETS.get(name))
    for preset in GIN.presets:
        cost = bench.play(f"match simple simple --rules {preset} --jobs 1", "--hands 5e6")
        yield bench.rate_row(f"simple v simple, {preset}", cost)


def users(bench: Bench) -> Iterator[Row]:
    """Users' files and classes."""
    for number, (case, form, rules, hands, target) in enumerate(_USERS):
        file = f"bots/mine{number}.py"
        bench.run(f"ginsim new {file} {form} --rules {rules}")
        cost = bench.play(f"match {file} {file} --rules {rules} --jobs 1", f"--hands {hands}")
        yield bench.rate_row(f"A user's {case} v itself", cost, target)
    file = bench.folder / "bots" / "step3.py"
    file.write_text(re.findall(r"(# step3.py.*?)```", _TUTORIAL.read_text(), re.S)[0])
    cost = bench.play(f"match {file} simple --jobs 1", "--games 300000")
    yield bench.rate_row("The tutorial's last bot v simple", cost)


def rummy(bench: Bench) -> Iterator[Row]:
    """The two other games."""
    for preset, target in [("rummy", 75), ("rum500", 40)]:
        for players, hands, at_least in [
            ("greedy greedy", "2e6", target),
            ("tactician greedy", "3e5", None),
            ("random greedy greedy greedy", "5e5", None),
        ]:
            cost = bench.play(f"match {players} --rules {preset} --jobs 1", f"--hands {hands}")
            yield bench.rate_row(f"{' v '.join(players.split())}, {preset}", cost, at_least)


def studies(bench: Bench) -> Iterator[Row]:
    """Runs of many matchups."""
    match = bench.play("match greedy simple", "--games 1000000")
    for points, at_least in [(100, 0.8), (200, None)]:
        vary = f"--vary knock_at=0..9 --vary rules.undercut_bonus=1..{points // 10}"
        sweep = bench.play(f"sweep greedy simple {vary}", f"--games {1_000_000 // points}")
        rate = sweep.hands / sweep.wall
        share = rate / (match.hands / match.wall)
        yield Row(f"sweep, {points} points", f"{rate:,.0f} hands/s", share, "× a match", at_least)
    field = " ".join(f"greedy:knock_at={k},score_weight={w}" for k in range(10) for w in (0, 40))
    yield bench.rate_row("tournament, 20 bots", bench.play(f"tournament {field}", "--games 4000"))
    stopping = bench.play(f"tournament {field} --until-within 2%", "--games 1000000")
    yield bench.rate_row("The same, until within 2%", stopping)
    mixed = bench.play("tournament --jobs 2", "--games 1000")
    measured = f"{mixed.cpu:.1f} CPU-s in {mixed.wall:.1f} s"
    yield Row("tournament, fast and slow bots", measured, mixed.cpu / mixed.wall, "cores busy", 1.8)
    yield Row(
        "tournament with its report", "", bench.run("ginsim tournament").wall, "s", at_most=60
    )


def competition(bench: Bench) -> Iterator[Row]:
    """A folder of 50 bots, and then the same with three of them replaced."""
    for case, form, games in [("files", "", 1000), ("classes", "--class", 100)]:
        bench.run(f"ginsim new {case}.py {form}")
        starter, folder = (bench.folder / f"{case}.py").read_text(), bench.folder / case
        folder.mkdir()
        command, runs = f"ginsim tournament {case}/ --games {games} --seed 1 --no-report --json", []
        for week, (numbers, reuse) in enumerate(
            [(range(50), ""), ((7, 23, 41), f"--reuse {case}0")]
        ):
            for number in numbers:
                limit = f"{(number + week) % 11} and view.turn < {12 + number // 11 * 4}"
                (folder / f"bot{number:02}.py").write_text(
                    re.sub(r"(self\.)?params\.knock_at", limit, starter)
                )
            runs.append(bench.run(f"{command} --out {case}{week} {reuse}"))
        first, second = (json.loads(run.output)["timing"]["seconds"] for run in runs)
        measured = f"{runs[0].wall:.1f} s in all, {first:.1f} of them playing"
        yield Row(f"50 {case}, {games:,} games a matchup", measured, runs[0].wall, "s")
        measured = f"{runs[1].wall:.1f} s in all, {second:.1f} of them playing"
        yield Row(
            "Three replaced, with --reuse: playing",
            measured,
            second / first,
            "× the first",
            at_most=0.2,
        )
        yield Row("The same: the whole command", "", runs[1].wall / runs[0].wall, "× the first")
        yield Row("Its report", "", bench.run(f"ginsim report {case}1").wall, "s")


def limits(bench: Bench) -> Iterator[Row]:
    """The most matchups that a run may have, each of few games."""
    field = (f"greedy:knock_at={k % 10},score_weight={k}" for k in range(100))
    grid = "--vary knock_at=0..9 --vary score_weight=0..999"
    for case, matchups, arguments in [
        ("tournament, 100 bots", 4950, f"tournament {' '.join(field)}"),
        ("sweep, 10,000 points", 10_000, f"sweep greedy simple {grid}"),
    ]:
        played = bench.run(f"ginsim {arguments} --games 20 --no-report --out many")
        report = bench.run("ginsim report many")
        for name, cost in [(f"{case}, 20 games each", played), ("Its report", report)]:
            measured = f"{cost.wall:.1f} s, {cost.megabytes:.0f} MB"
            yield Row(name, measured, 1000 * cost.wall / matchups, "ms a matchup")
        shutil.rmtree(bench.folder / "many")


def cluster(bench: Bench) -> Iterator[Row]:
    """Two Dask workers on this machine."""
    local = bench.play(f"{SIMPLE} --jobs 2", "--hands 6e7")
    with _dask(bench) as address:
        command = f"ginsim {SIMPLE} --scheduler {address} --seed 1 --no-report --hands"
        starting = bench.typical(f"{command} 2", 3)
        remote = bench.run(f"{command} 6e7 --out remote")
    measured = f"{remote.wall:.1f} s against {local.wall:.1f}"
    yield Row("Two Dask workers, 60M hands", measured, local.wall / remote.wall, "× two jobs", 0.85)
    chunks = (bench.folder / "remote" / "ledger.jsonl").read_bytes().count(b"\n")
    each = 1000 * (remote.cpu - starting.cpu) / chunks
    yield Row("Its parent, after starting", f"{chunks} chunks", each, "CPU-ms a chunk")


def startup(bench: Bench) -> Iterator[Row]:
    """The waits of small jobs."""
    match = "ginsim match greedy simple --no-report"
    first = bench.run(match, GINSIM_CACHE=str(bench.folder / "empty"))
    yield bench.time_row("First match after installing", first.wall, 30)
    if "Compiling" not in first.notices:
        raise SystemExit("The first match did not say that it was compiling.")
    for case, command in {
        "First match of champion": "match champion simple --no-report",
        "First match of 500 Rum": "match greedy random --rules rum500 --no-report",
        "First advise": f'advise --hand "{HAND}" --pile "Kd Qs 8c"',
    }.items():
        cold = bench.run(f"ginsim {command}", GINSIM_CACHE=str(bench.folder / case))
        yield bench.time_row(case, cold.wall)
    yield bench.time_row("match, 1,000 games", bench.typical(match).wall, 3)
    yield bench.time_row("The same with its report", bench.typical(match.rpartition(" ")[0]).wall)
    ours, click = (bench.typical(c, 15).wall for c in ("ginsim --help", 'python -c "import click"'))
    yield Row("--help", f"{ours:.3f} s against {click:.3f}", ours / click, "× click", at_most=3)

    bench.run("ginsim new edited.py")
    match, extra = "ginsim match edited.py simple --no-report", []
    warm, file = bench.typical(match).wall, bench.folder / "edited.py"
    for edit in range(3):
        file.write_text(file.read_text().replace("params.knock_at", f"{edit} + params.knock_at"))
        extra.append(bench.run(match).wall - warm)
    yield bench.time_row("Compiling an edited bot", sorted(extra)[1], 5)


def commands(bench: Bench) -> Iterator[Row]:
    """Every other command, on a small job."""
    bench.run("ginsim match greedy simple --games 10000 --no-report --out small")
    tune = "greedy --against simple --vary knock_at=0..10 --vary score_weight=0..80 --no-report"
    for case, position in {
        "advise on a discard": f'--hand "{HAND}" --pile "Kd Qs 8c 9c Qc 5h Js"',
        "advise on a draw": f'--hand "{HAND[:-3]}" --pile "Kd Qs 8c Ts"',
    }.items():
        yield bench.time_row(case, bench.typical(f"ginsim advise {position} --seed 1", 3).wall, 6)
    yield bench.time_row("new", bench.run("ginsim new fresh").wall)
    for case, command in {
        "strategies": "strategies",
        "rules": "rules standard",
        "hand": f'hand "{HAND}"',
        "check": "check greedy",
        "replay": "replay small --game 7",
        "resume, nothing left to do": "resume small --no-report",
        "report, 10,000 games": "report small",
        "chart": "chart small ratings --width 3.4 --out ratings.pdf",
        "run, 10,000 games": "run small/experiment.toml --no-report",
        "tune, 50 trials": f"tune {tune}",
        "play, to the first prompt": "play --seed 1",
    }.items():
        yield bench.time_row(case, bench.typical(f"ginsim {command}", 1).wall)


def calls(bench: Bench) -> Iterator[Row]:
    """Every Python call, each in a new process."""
    bench.run("ginsim match greedy simple --games 10000 --no-report --out kept")
    bench.run(f"ginsim {SIMPLE} --hands 5e6 --no-report --out long")
    pair, vary = "'greedy', 'simple'", "vary={'knock_at': '0..10'}"
    for case, code in {
        "match(), 1,000 games": f"ginsim.match({pair}).standings",
        "match(), 1M games": f"ginsim.match({pair}, games=10**6).standings",
        "tournament(), 4 bots": f"ginsim.tournament({pair}, 'eager', 'patient').standings",
        "sweep(), 11 points": f"ginsim.sweep({pair}, {vary}).standings",
        "tune(), 50 trials": f"ginsim.tune({pair}, {vary}).standings",
        "run(), 10,000 games": "ginsim.run('kept/experiment.toml').standings",
        "resume(), nothing left to do": "ginsim.resume('kept').standings",
        "check()": "ginsim.check('greedy')",
        "advise()": f"ginsim.advise('{HAND}', pile='Kd Qs 8c 9c Qc 5h Js', seed=1)",
        "load().hands, 10,000 games": "ginsim.load('kept').hands",
        "load().hands, 5M hands": "ginsim.load('long').hands",
        "with_names(), 5M hands": "r = ginsim.load('long'); r.with_names(r.hands)",
        "moves(), 10,000 games": "ginsim.load('kept').moves()",
        "report(), 10,000 games": "ginsim.load('kept').report()",
        "chart(), 5M hands": "ginsim.load('long').chart('points').savefig('points.pdf')",
        "table()": "ginsim.load('kept').table('standings').to_latex()",
        "deadwood() 10,000 times": f"[ginsim.deadwood('{HAND}') for _ in range(10_000)]",
        "showdown() 10,000 times": f"[ginsim.showdown{SHOWDOWN} for _ in range(10_000)]",
    }.items():
        yield bench.time_row(case, bench.typical(f'python -c "import ginsim; {code}"', 1).wall)


@contextlib.contextmanager
def _dask(bench: Bench) -> Iterator[str]:
    file = Path(bench.folder, "scheduler.json")
    shared = ["--scheduler-file", str(file), "--host", "127.0.0.1", "--no-dashboard"]
    shared += ["--dashboard-address", "127.0.0.1:0"]
    roles = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    with contextlib.ExitStack() as stack:
        for role in roles:
            process = subprocess.Popen(
                ["dask", *role, *shared], cwd=bench.folder, env=bench.env, stderr=subprocess.DEVNULL
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
        time.sleep(5)
        yield json.loads(file.read_text())["address"]


GROUPS = (
    startup,
    engine,
    guards,
    bots,
    users,
    everyday,
    plain,
    edits,
    rummy,
    studies,
    competition,
    limits,
    commands,
    calls,
    cluster,
    scale,
)
