"""Prints the table of all groups, or of those named, as Markdown."""

import sys
import tempfile
from pathlib import Path

from benchmarks.cases import GROUPS
from benchmarks.measure import Bench, Row
from ginsim.errors import unknown


def line(row: Row) -> str:
    """A row, with a word on any target that it misses."""
    target = ""
    if row.at_least is not None:
        target = f"≥ {row.at_least:g}" + (" **missed**" if row.value < row.at_least else "")
    if row.at_most is not None:
        target = f"≤ {row.at_most:g}" + (" **missed**" if row.value > row.at_most else "")
    value = f"{row.value:,.{0 if row.value >= 100 else 1 if row.value >= 3 else 2}f}"
    return f"| {row.case} | {value} {row.unit} | {target} | {row.measured} |"


def main(names: list[str]) -> None:
    """Each line appears as soon as it is measured."""
    groups = {group.__name__: group for group in GROUPS}
    for name in set(names) - groups.keys():
        raise SystemExit(unknown("group", name, groups))
    print("| Case | Result | Target | Measured |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for name in names or groups:
            for row in groups[name](bench):
                print(line(row), flush=True)


main(sys.argv[1:])
