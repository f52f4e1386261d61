"""Finds the strategies of a stored run again, as they were when it began."""

from collections.abc import Collection
from pathlib import Path

from ginsim.errors import InputError
from ginsim.plugins import finding
from ginsim.plugins.sources import Source, changed_files, is_own, root_of
from ginsim.running.folder.run import Run

_SAVED = (
    "If you trust the copies in the results folder, play those with --use-saved-sources "
    "(use_saved_sources=True in Python)."
)


def find_sources(run: Run, keys: Collection[str], use_saved: bool) -> dict[str, Source]:
    """The files of these strategies. The folder's own copies are used only with `use_saved`."""
    return {key: (_saved if use_saved else _original)(run, key) for key in keys}


def _original(run: Run, key: str) -> Source:
    record = run.manifest.strategies[key]
    if record.bundled:
        path = finding.bundled_folder(run.game).resolve() / Path(record.entry).name
    elif record.path:
        path = Path(record.path)
    elif run.trusted:
        return _saved(run, key)
    else:
        raise InputError(f"{key} was made in Python, and has no file. {_SAVED}")
    # A manifest could name any file, and a folder from elsewhere must not get its own code run.
    if path.resolve().is_relative_to(run.path.resolve()):
        raise InputError(f"{key} lies within the results folder. {_SAVED}")
    root = root_of(path, record.entry)
    if changed := changed_files(root, record.files):
        state = "has been edited" if changed[0].exists() else "has gone"
        raise InputError(f"{key} has changed since this run: {changed[0]} {state}. {_SAVED}")
    return Source(path, record.entry, {name: (root / name).read_bytes() for name in record.files})


def _saved(run: Run, key: str) -> Source:
    record, copies = run.manifest.strategies[key], run.path / "sources" / key
    path, files = Path(record.path) if record.path else None, {}
    for name, expected in record.files.items():
        # Data from outside the strategy's folder was not copied.
        root = copies if is_own(name, record.entry) or not path else root_of(path, record.entry)
        if changed_files(root, {name: expected}):
            raise InputError(f"{key} needs {root / name}, which is missing or has been edited.")
        files[name] = (root / name).read_bytes()
    return Source(path, record.entry, files)
