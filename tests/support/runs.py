"""Strategy files, real processes and comparisons of runs."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import pandas as pd
import psutil

import ginsim

GINSIM = [sys.executable, "-P", "-m", "ginsim"]

_DEFAULTS = {
    "draw": "return kit.improves(view.hand, view.upcard)",
    "discard": "return kit.best_discard(view)",
    "knock": "return True",
}


def bot(path, top="", **bodies):
    """Writes a sound strategy file, but for the code given. Returns its path."""
    functions = "".join(
        f"\n\ndef {name}(view, params):\n"
        + "".join(f"    {line}\n" for line in dedent(body).strip().splitlines())
        for name, body in (_DEFAULTS | bodies).items()
    )
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"from ginsim import kit\n{dedent(top)}\n{functions}")
    return str(path)


def case(name):
    """Copies a file or a folder of tests/data/cases/ into the working folder."""
    stored = Path(__file__).parents[1] / "data" / "cases" / name
    (shutil.copytree if stored.is_dir() else shutil.copy)(stored, name)
    return name


def player(results, position=0, matchup=0):
    return results.summary["matchups"][matchup]["players"][position]


def command(*args, status=0, **options):
    done = subprocess.run([*GINSIM, *map(str, args)], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def other_ginsim(file, old, new):
    """The environment of a process whose ginsim has this edit."""
    folder = Path(Path(file).stem).absolute()
    path = shutil.copytree(Path(ginsim.__file__).parent, folder / "ginsim") / file
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    return os.environ | {"PYTHONPATH": str(folder)}


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def ledger_lines(folder):
    path = Path(folder, "ledger.jsonl")
    return path.read_bytes().count(b"\n") if path.exists() else 0


def assert_same_run(one, other):
    """The folders have the same rows and summary, as pandas and json read them."""
    summaries = [json.loads(Path(folder, "summary.json").read_text()) for folder in (one, other)]
    assert summaries[0] | {"timing": None} == summaries[1] | {"timing": None}
    assert summaries[0]["finished"]
    for table in ("hands", "games"):
        assert Path(one, table).exists() == Path(other, table).exists()
        if Path(one, table).exists():
            assert pd.read_parquet(Path(one, table)).equals(pd.read_parquet(Path(other, table)))
