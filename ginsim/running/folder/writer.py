"""Writes a results folder so that, whenever the writer dies, what it holds is a valid run."""

import contextlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from ginsim.errors import InputError
from ginsim.options import read_toml
from ginsim.plugins.sources import Source, is_own
from ginsim.running.experiment import Experiment
from ginsim.running.folder.ledger import Entry, Stored
from ginsim.running.folder.run import LEDGER, MANIFEST, REPORTED, SUMMARY, Run

_EXPERIMENT = "experiment.toml"
_REPORT_FILE = re.compile(r"(charts|tables)/\w+\.(png|svg|csv)")


def replace(path: Path, parts: Iterable[bytes], sync: bool = False) -> None:
    """Writes a file in one step. Readers of Parquet skip the draft, a dot file."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        with draft.open("wb") as file:
            file.writelines(parts)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def begin(run: Run, sources: Mapping[str, Source], repeat: Experiment) -> None:
    """Lays out a new folder. The manifest comes last, and makes it a run."""
    for key, source in sources.items():
        source.save(
            run.path / "sources" / key, [n for n in source.files if is_own(n, source.entry)]
        )
    for table in run.manifest.experiment.tables:
        (run.path / table).mkdir()
    (run.path / LEDGER).touch()
    _write_plan(run, repeat.settings())


def reopen(run: Run) -> None:
    """Notes a run's new size, and removes the summary and report, before they are outdated."""
    listing = run.path / REPORTED
    listed = listing.read_text().split() if listing.exists() else []
    for name in (SUMMARY, "report.html", *filter(_REPORT_FILE.fullmatch, listed), REPORTED):
        (run.path / name).unlink(missing_ok=True)
    for name in ("charts", "tables"):
        with contextlib.suppress(OSError):  # The user has put files there, or there was no report.
            (run.path / name).rmdir()
    repeat = run.manifest.experiment.settings()
    with contextlib.suppress(InputError):
        size = {key: repeat[key] for key in ("games", "hands") if key in repeat}
        repeat = read_toml(run.path / _EXPERIMENT) | ({} if run.manifest.tuning else size)
    _write_plan(run, repeat)


def _write_plan(run: Run, repeat: Mapping[str, Any]) -> None:
    replace(run.path / _EXPERIMENT, [tomli_w.dumps(repeat).encode()])
    replace(run.path / MANIFEST, [run.manifest.model_dump_json(indent=1).encode()], sync=True)


def append(folder: Path, entry: Entry, shards: Mapping[str, bytes]) -> None:
    """Writes a stretch's shards, and then the line that makes them count."""
    _write_shards(folder, entry, shards)
    with (folder / LEDGER).open("ab") as ledger:
        ledger.write(entry.line())


def repair(run: Run, play_again: Callable[[Entry], Mapping[str, bytes]]) -> Run:
    """Makes the files agree with the ledger's sound lines, after any kind of stop or damage."""
    folder, tables = run.path, run.manifest.experiment.tables
    sound = Run(run.manifest, folder)
    kept: set[Path] = set()

    def lines(ledger: Iterable[bytes]) -> Iterator[bytes]:
        for line in ledger:
            if entry := sound.add_line(line):
                if not all(entry.is_whole(folder, table) for table in entry.shards):
                    shards = play_again(entry)
                    entry.shards = {table: Stored.of(data) for table, data in shards.items()}
                    sound.matchups[entry.matchup].stretches[-1].shards = entry.shards
                    _write_shards(folder, entry, shards)
                kept.update(entry.shard_path(folder, table) for table in entry.shards)
                yield entry.line()

    for table in tables:
        (folder / table).mkdir(exist_ok=True)
    (folder / LEDGER).touch()
    replace(folder / LEDGER, lines(_read_lines(folder / LEDGER)), sync=True)
    for table in tables:
        for pattern in ("[0-9]*-[0-9]*.parquet", ".*.draft"):
            for path in set((folder / table).glob(pattern)) - kept:
                path.unlink()
    return sound


def _read_lines(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from file


def _write_shards(folder: Path, entry: Entry, shards: Mapping[str, bytes]) -> None:
    for table, data in shards.items():
        replace(entry.shard_path(folder, table), [data])
