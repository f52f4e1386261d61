"""Writes a results folder so that, whenever the writer dies, what it holds is a valid run."""

import contextlib
import itertools
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import tomli_w
from filelock import FileLock, Timeout

from ginsim.errors import InputError
from ginsim.options import read_toml
from ginsim.plugins.sources import Source, is_own
from ginsim.running.experiment import Experiment
from ginsim.running.folder import LEDGER, MANIFEST, REPORTED, SUMMARY, Entry, Run, Stored

_LOCK, _EXPERIMENT = ".lock", "experiment.toml"
_REPORT_FILE = re.compile(r"(charts|tables)/\w+\.(png|svg|csv)")
# The low ends of what runs take, so that no run which would fit is refused.
_BYTES_A_ROW = {"hands": 5, "games": 4}
_HANDS_A_GAME = 5
_TRIFLE = 10**6


def check_free(out: Path) -> None:
    """Refuses a folder that a new run can't have to itself."""
    if (out / MANIFEST).exists():
        raise InputError(
            f"{out} already holds a run. Choose another --out, or continue that run with "
            f"`ginsim resume {out}`."
        )
    if out.exists() and (not out.is_dir() or any(p.name[0] != "." for p in out.iterdir())):
        raise InputError(f"{out} is not an empty folder. Choose another --out.")


def check_space(experiment: Experiment, games: int, folder: Path) -> None:
    """Refuses games whose rows can't fit. A run that may stop early is let through."""
    rows = {"games": games, "hands": games * (1 if experiment.hands else _HANDS_A_GAME)}
    needed = sum(rows[table] * _BYTES_A_ROW[table] for table in experiment.tables)
    existing = next(
        path for path in (folder.absolute(), *folder.absolute().parents) if path.exists()
    )
    free = shutil.disk_usage(existing).free
    if needed > max(free, _TRIFLE) and not experiment.stops_early:
        raise InputError(
            f"This run's rows need at least {needed / 1e6:,.0f} MB, and the disk has "
            f"{free / 1e6:,.0f} MB free. Keep less with --record, or choose another --out."
        )


def new_folder(kind: str) -> Path:
    """Makes a folder in results/ with a name of its own."""
    stem = f"{time.strftime('%Y%m%d-%H%M%S')}-{kind}"
    for number in itertools.count(1):
        path = Path("results", stem if number == 1 else f"{stem}-{number}")
        with contextlib.suppress(FileExistsError):
            path.mkdir(parents=True)
            break
    return path


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other writers out. The system frees the lock if this process is killed."""
    lock = FileLock(folder / _LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another ginsim is writing to {folder}. Wait for it, or stop it."
        ) from None
    try:
        yield
    finally:
        lock.release()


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
