"""Writes a results folder so that, whenever the writer dies, what it holds is a valid run."""

import contextlib
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

import tomli_w

from ginsim.bots.loading.sources import Source, write
from ginsim.bots.naming import paths
from ginsim.errors import InputError
from ginsim.options import read_toml
from ginsim.running.experiments.experiment import Experiment
from ginsim.running.storage.ledger import Entry, sound_entries
from ginsim.running.storage.run import LEDGER, MANIFEST, REPORTED, SOURCES, SUMMARY, Run

_EXPERIMENT = "experiment.toml"
_REPORT_FILE = re.compile(r"(charts|tables)/\w+\.(png|svg|csv)|entrants/[\w-]+\.html")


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
    folder = run.path.resolve()
    for key, source in sources.items():
        record = run.manifest.strategies[key]
        if source.path and not record.bundled:
            record.path = paths.name_of(source.path, folder)
            record.origin = f"{paths.token_of(source.path.parent)}/{source.path.name}"
    _save_sources(run, sources)
    for table in run.manifest.experiment.tables:
        (run.path / table).mkdir()
    (run.path / LEDGER).touch()
    replace(run.path / _EXPERIMENT, [tomli_w.dumps(repeat.settings()).encode()])
    _write_manifest(run)


def revise(run: Run, sources: Mapping[str, Source], dropped: Collection[int]) -> None:
    """Notes what play has shown of the strategies, once the results that it spoils are gone."""
    if dropped:
        kept = (e for e in sound_entries(run.path / LEDGER) if e.matchup not in dropped)
        rewrite(Run(run.manifest, run.path), ((entry, None) for entry in kept))
    if run.manifest.save_data:
        _save_sources(run, sources)
    _write_manifest(run)


def _save_sources(run: Run, sources: Mapping[str, Source]) -> None:
    """Copies each strategy's code, and only if asked its data. Hidden files always stay out."""
    for key, source in sources.items():
        record, copies = run.manifest.strategies[key], run.path / SOURCES / key
        for name in [*record.files, *record.inputs] if run.manifest.save_data else source.code:
            original = source.original(name)
            if name in source.code:
                wanted = name == source.entry or original.resolve().suffix == ".py"
            else:
                wanted = not name.startswith("..") and not paths.is_far(name)
            hidden = source.path and paths.is_hidden(original, run.path.parent)
            if wanted and not hidden and not (copies / name).exists():
                write(
                    copies / name,
                    source.files[name] if name in source.files else original.read_bytes(),
                )


def reopen(run: Run) -> None:
    """Notes a run's new size, and removes the summary and report, before they are outdated."""
    listing = run.path / REPORTED
    listed = listing.read_text(encoding="utf-8").split() if listing.exists() else []
    for name in (SUMMARY, "report.html", *filter(_REPORT_FILE.fullmatch, listed), REPORTED):
        (run.path / name).unlink(missing_ok=True)
    for name in ("charts", "tables", "entrants"):
        with contextlib.suppress(OSError):  # The user has put files there, or there was no report.
            (run.path / name).rmdir()
    repeat = run.manifest.experiment.settings()
    with contextlib.suppress(InputError):
        size = {key: repeat[key] for key in ("games", "hands") if key in repeat}
        repeat = read_toml(run.path / _EXPERIMENT) | ({} if run.manifest.tuning else size)
    replace(run.path / _EXPERIMENT, [tomli_w.dumps(repeat).encode()])
    _write_manifest(run)


def _write_manifest(run: Run) -> None:
    replace(run.path / MANIFEST, [run.manifest.text()], sync=True)


def append(folder: Path, entry: Entry, shards: Mapping[str, bytes]) -> None:
    """Writes a stretch's shards, and then the line that makes them count."""
    _write_shards(folder, entry, shards)
    with (folder / LEDGER).open("ab") as ledger:
        ledger.write(entry.line())


def rewrite(run: Run, stretches: Iterable[tuple[Entry, Mapping[str, bytes] | None]]) -> None:
    """Makes a folder hold just these stretches, and an empty `run` count them.

    Each comes with its shards, unless those are in place.
    """
    folder, tables = run.path, run.manifest.experiment.tables
    kept: set[Path] = set()

    def lines() -> Iterator[bytes]:
        for entry, shards in stretches:
            run.add(entry)
            _write_shards(folder, entry, shards or {})
            kept.update(entry.shard_path(folder, table) for table in entry.shards)
            yield entry.line()

    for table in tables:
        (folder / table).mkdir(exist_ok=True)
    replace(folder / LEDGER, lines(), sync=True)
    for table in tables:
        for pattern in ("[0-9]*-[0-9]*.parquet", ".*.draft"):
            for path in set((folder / table).glob(pattern)) - kept:
                path.unlink()


def _write_shards(folder: Path, entry: Entry, shards: Mapping[str, bytes]) -> None:
    for table, data in shards.items():
        replace(entry.shard_path(folder, table), [data])
