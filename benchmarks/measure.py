"""Times whole commands in a scratch folder, and the yardsticks that they are compared with."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pyspiel

_BIN = Path(sys.executable).parent
_YARDSTICK_HANDS = 6_000
VERSION_0_2 = "ff9d7a4"
"""Its commit."""


class Cost(NamedTuple):
    """CPU time covers a command's workers too. Memory is the peak of its largest process."""

    wall: float
    cpu: float
    megabytes: float
    output: str
    notices: str

    @property
    def hands(self) -> int:
        """How many hands a command with --json played."""
        return int(json.loads(self.output)["hands"])


class Row(NamedTuple):
    """A line of the table. A target is a lower or an upper bound on `value`."""

    case: str
    measured: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None


class Bench:
    """A scratch folder with a cache of its own, which starts empty."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        path = f"{_BIN}{os.pathsep}{os.environ['PATH']}"
        self.env = os.environ | {"GINSIM_CACHE": str(folder / "cache"), "PATH": path}
        self.env["GINSIM_COMPILE"] = "always"  # Or the short run before a long one would not.

    def run(self, command: str, stdin: str = "", **env: str) -> Cost:
        """Runs a command once."""
        typed, out, err = (self.folder / name for name in ("stdin", "stdout", "stderr"))
        typed.write_text(stdin)
        with typed.open() as keys, out.open("w") as stdout, err.open("w") as stderr:
            began = time.perf_counter()
            process = subprocess.Popen(
                shlex.split(command),
                stdin=keys,
                stdout=stdout,
                stderr=stderr,
                cwd=self.folder,
                env=self.env | env,
            )
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{err.read_text()}")
        kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
        shutil.rmtree(self.folder / "results", ignore_errors=True)
        cpu = usage.ru_utime + usage.ru_stime
        return Cost(wall, cpu, kilobytes / 1024, out.read_text(), err.read_text())

    def typical(self, command: str, times: int = 5, stdin: str = "") -> Cost:
        """The run of median wall time, after one that fills the cache."""
        return sorted([self.run(command, stdin) for _ in range(times + 1)][1:])[times // 2]

    def play(self, arguments: str, size: str, **env: str) -> Cost:
        """A recorded run without a report, after a tiny one that fills the cache."""
        command = f"ginsim {arguments} --seed 1 --no-report --json"
        self.run(f"{command} {size.split()[0]} 2", **env)
        return self.run(f"{command} {size}", **env)

    def for_seconds(self, arguments: str, seconds: float, **env: str) -> Cost:
        """A run of as many games as take about so long to play."""
        games = 100
        for goal in (seconds / 6, seconds):
            trial = json.loads(self.play(arguments, f"--games {games}", **env).output)
            games = max(int(games * goal / trial["timing"]["cpu_seconds"]), 2)
        return self.run(f"ginsim {arguments} --seed 1 --no-report --json --games {games}", **env)

    def release(self, commit: str) -> dict[str, str]:
        """The environment in which `ginsim` is the release at a commit of this repository."""
        tree = self.folder / commit
        command = ["git", "archive", "--format=zip", "--output", f"{tree}.zip", commit]
        subprocess.run(command, cwd=Path(__file__).parents[1], check=True)
        shutil.unpack_archive(f"{tree}.zip", tree)
        self.run(f"pip install --quiet --no-deps --target {tree.name}/site ./{tree.name}")
        return {"PYTHONPATH": str(tree / "site")}

    @cached_property
    def imports(self) -> float:
        """The wall time of importing Numba and pandas."""
        return self.typical('python -c "import numba, pandas"', 9).wall

    def rate_row(self, case: str, cost: Cost, at_least: float | None = None) -> Row:
        """Hands per CPU-second as a multiple of the yardstick, which is timed right afterwards."""
        rate, theirs = cost.hands / cost.cpu, yardstick()
        measured = f"{rate:,.0f} hands/s against {theirs:,.0f}"
        return Row(case, measured, rate / theirs, "× yardstick", at_least)

    def time_row(self, case: str, seconds: float, at_most: float | None = None) -> Row:
        """Wall time as a multiple of the imports'."""
        measured = f"{seconds:.2f} s against {self.imports:.2f}"
        return Row(case, measured, seconds / self.imports, "× imports", at_most=at_most)


def yardstick() -> float:
    """Hands per CPU-second of OpenSpiel's C++ simple bots, on clones of one initial state."""
    game = pyspiel.load_game("gin_rummy")
    start = game.new_initial_state()
    bots = [pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat) for seat in range(2)]
    rates = []
    for part in range(3):
        began = time.process_time()
        for seed in range(part, _YARDSTICK_HANDS, 3):
            pyspiel.evaluate_bots(start.clone(), bots, seed)
        rates.append(_YARDSTICK_HANDS / 3 / (time.process_time() - began))
    return median(rates)
