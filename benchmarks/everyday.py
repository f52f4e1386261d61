"""Measures the model-written bots of bots/, whose authors took no thought for the compiler."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.measure import VERSION_0_2, Bench, Row

_BOTS = Path(__file__).parent / "bots"
_TARGETS = {"samples": (10, 30), "fresh": (7, 15), "rummy": (None, None)}
"""For each folder, how many bots should compile, and their mean as a multiple of the yardstick."""
_SECONDS = 6


def _matches(bench: Bench, folder: str) -> Iterator[tuple[Path, str]]:
    """A copy of each bot, and the arguments of its match."""
    for original in sorted((_BOTS / folder).glob("*.py")):
        file = Path(shutil.copy(original, bench.folder))
        rules = "rummy" if file.name.startswith("basic") else "rum500"
        other = f"greedy --rules {rules}" if folder == "rummy" else "simple"
        yield file, f"match {file.name} {other}"


def everyday(bench: Bench) -> Iterator[Row]:
    """Each bot as its author wrote it."""
    for folder, (count, mean) in _TARGETS.items():
        rows, compiled = [], 0
        for file, match in _matches(bench, folder):
            cost = bench.for_seconds(f"{match} --jobs 1", _SECONDS)
            compiled += (own := json.loads(cost.output)["matchups"][0]["players"][0]["compiled"])
            rows.append(bench.rate_row(file.stem + ("" if own else " (plain)"), cost))
            yield rows[-1]
        yield Row(f"{folder}: compiled", f"of {len(rows)}", compiled, "bots", count)
        value = geometric_mean(row.value for row in rows)
        yield Row(f"{folder}: geometric mean", "", value, "× yardstick", mean)


def plain(bench: Bench) -> Iterator[Row]:
    """The same bots as plain Python, against 0.2.0, for those that it didn't compile."""
    before = bench.release(VERSION_0_2)
    for folder in _TARGETS:
        gains = []
        for _, match in _matches(bench, folder):
            runs = [
                json.loads(bench.play(f"{match} --jobs 1", "--games 1000", **env).output)
                for env in ({"GINSIM_COMPILE": "never"}, before)
            ]
            if not runs[1]["matchups"][0]["players"][0]["compiled"]:
                gains.append(runs[1]["timing"]["cpu_seconds"] / runs[0]["timing"]["cpu_seconds"])
        measured = f"{len(gains)} bots, from {min(gains):.2f} to {max(gains):.2f}"
        yield Row(f"{folder}: plain Python", measured, geometric_mean(gains), "× 0.2.0", 1.7)


def edits(bench: Bench) -> Iterator[Row]:
    """What a default match costs after an edit, beyond the same match in plain Python."""
    for folder in _TARGETS:
        extra = {}
        for file, match in _matches(bench, folder):
            command, waits = f"ginsim {match} --seed 1 --no-report", []
            bench.run(command, GINSIM_COMPILE="never")
            for _ in range(3):
                file.write_text("\n" + file.read_text())  # Code on other lines is other code.
                now, then = (bench.run(command, GINSIM_COMPILE=wish).wall for wish in ("", "never"))
                waits.append(now - then)
            extra[file.stem] = median(waits)
        worst = max(extra, key=extra.__getitem__)
        measured = f"{worst}; the median bot takes {median(extra.values()):+.2f} s"
        yield Row(
            f"{folder}: longest extra wait after an edit", measured, extra[worst], "s", None, 1
        )
