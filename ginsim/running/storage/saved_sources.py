"""Finds the strategies of a stored run again, as they were when it began."""

import os
from collections.abc import Collection
from pathlib import Path

from ginsim import __version__
from ginsim.bots.loading import objects
from ginsim.bots.loading.sources import PICKLED, Source, beside, hash_of
from ginsim.bots.naming import finding, paths
from ginsim.errors import InputError
from ginsim.running.storage.inputs import hash_of_variable
from ginsim.running.storage.manifest import StrategyRecord
from ginsim.running.storage.run import SOURCES, Run

_SAVED = (
    "If you trust the copies in the results folder, play those with --use-saved-sources "
    "(use_saved_sources=True in Python)."
)


def find_sources(
    run: Run, keys: Collection[str], use_saved: bool, strict: bool = True
) -> dict[str, Source]:
    """The files of these strategies. The folder's own copies are used only with `use_saved`.

    Unless `strict`, the files that they open in play and their environment may have changed.
    """
    return {key: _Stored(run, key, use_saved).source(strict) for key in keys}


class _Stored:
    def __init__(self, run: Run, key: str, use_saved: bool) -> None:
        self._key, self._record, self._use_saved = key, run.manifest.strategies[key], use_saved
        self._folder = run.path.resolve()
        self._copies = self._folder / SOURCES / key
        self._places = _places(run, self._record)
        self._upgraded = self._record.bundled and run.manifest.versions["ginsim"] != __version__

    def source(self, strict: bool) -> Source:
        record = self._record
        if strict:
            for name in record.inputs:
                self._found(name, record.inputs[name])
            for name, known in record.variables.items():
                if hash_of_variable(name, known) != known:
                    now = "has another value" if known else "is set, and wasn't then"
                    raise InputError(
                        f"{self._key} has changed since this run: the environment variable {name}, "
                        f"which it reads, {now if name in os.environ else 'is no longer set'}."
                    )
        if record.entry == PICKLED:
            return self._made_in_python()
        files = {
            name: self._found(name, known).read_bytes() for name, known in record.files.items()
        }
        for name, known in record.inputs.items() if self._use_saved else ():
            # The copies of its code will look for these beside themselves.
            file = None if name.startswith(("..", "@")) else self._find(name, known)
            if file and not paths.is_hidden(file, self._folder):
                files[name] = file.read_bytes()
        code = record.code or [name for name in record.files if name.endswith(".py")]
        return Source(str(self._places[0]), record.entry, files, (*code,), (*record.search,))

    def _made_in_python(self) -> Source:
        known = self._record.files[PICKLED]
        if source := objects.remembered(known):
            return source
        if not self._is_saved(PICKLED, known):
            raise InputError(
                f"{self._key} was made in Python, and only that process can play it again. To "
                "keep such a strategy in its results, run with save_data=True, or put it in a file."
            )
        if not self._use_saved:
            raise InputError(f"{self._key} was made in Python, and has no file. {_SAVED}")
        return Source(None, PICKLED, {PICKLED: (self._copies / PICKLED).read_bytes()})

    def _originals(self, name: str) -> list[Path]:
        """Where a file may be: moved along with the strategy, or where it was."""
        places = [beside(place, self._record.entry, name) for place in self._places]
        return [path for path in places if path.exists()] or places

    def _is_saved(self, name: str, known: str) -> bool:
        return ".." not in Path(name).parts and hash_of(self._copies / name) == known

    def _find(self, name: str, known: str) -> Path | None:
        if self._use_saved and self._is_saved(name, known):
            return self._copies / name
        path = self._originals(name)[0]
        # A manifest could name any file, and a folder from elsewhere must not get its own code run.
        if path.resolve().is_relative_to(self._folder) and not self._use_saved:
            raise InputError(f"{self._key} lies within the results folder. {_SAVED}")
        if self._upgraded and path.suffix == ".py" and path.exists():
            return path  # Like the engine's, a bundled bot's code is held by the play version.
        return path if hash_of(path) == known else None

    def _found(self, name: str, known: str) -> Path:
        if found := self._find(name, known):
            return found
        path = self._originals(name)[0]
        state = "has been edited" if path.exists() else "has gone"
        raise InputError(
            f"{self._key} has changed since this run: {path} {state}. "
            + (_SAVED if self._is_saved(name, known) else "The results folder has no copy of it.")
        )


def _places(run: Run, record: StrategyRecord) -> list[Path]:
    """Where the strategy's own file may be, the likeliest place first."""
    if record.bundled:
        return [finding.bundled_folder(run.game) / Path(record.entry).name]
    names = [name for name in (record.path, record.origin) if name] or [record.entry]
    places = [
        paths.locate(name, run.path.resolve() if record.path else Path.cwd()) for name in names
    ]
    return sorted(places, key=lambda path: hash_of(path) != record.files[record.entry])
