"""A strategy's files as bytes, so that they can be compared, saved, and sent to other machines."""

import hashlib
import inspect
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any

from ginsim.errors import InputError

PICKLED = "strategy.pickle"
MAX_CODE_BYTES = 4 << 20
MAX_TOTAL_BYTES = 256 << 20


@dataclass(frozen=True)
class Source:
    """A strategy's file (`entry`), its helpers and its data, by path from a common folder."""

    path: Path | None
    """Where the entry was read, or None for a class or module that was made in Python."""
    entry: str
    files: Mapping[str, bytes]

    @classmethod
    def read(cls, path: Path, others: Iterable[Path]) -> "Source":
        """The strategy at `path`, with the other files that it uses."""
        paths = sorted({path, *(other for other in others if other.anchor == path.anchor)})
        if sum(file.stat().st_size for file in paths) > MAX_TOTAL_BYTES:
            raise InputError(f"{path} and the files that it loads are over the limit of 256 MB.")
        root = Path(os.path.commonpath([file.parent for file in paths]))
        files = {file.relative_to(root).as_posix(): file.read_bytes() for file in paths}
        return cls(path, path.relative_to(root).as_posix(), files)

    @classmethod
    def of_object(cls, strategy: type | ModuleType) -> "Source":
        """A class, or a module without a file of its own, with all that it refers to."""
        import cloudpickle

        contents: dict[str, Any]
        if isinstance(strategy, type):
            home = sys.modules[strategy.__module__]
            contents = {"Strategy": strategy, "__doc__": strategy.__doc__}
            takes_params = len(inspect.signature(strategy).parameters) > 0
            if params := getattr(
                strategy, "Params", takes_params and getattr(home, "Params", None)
            ):
                contents["Params"] = params
        else:
            home = strategy
            contents = {key: value for key, value in vars(home).items() if _is_own(value, home)}
        by_value = home.__name__ in sys.modules
        if by_value:
            cloudpickle.register_pickle_by_value(home)
        try:
            return cls(None, PICKLED, {PICKLED: cloudpickle.dumps(contents)})
        except Exception as error:
            raise InputError(
                f"{strategy.__name__} can't be sent to a worker process: {error}. "
                "Put it in a file of its own, and give the file's path."
            ) from None
        finally:
            if by_value:
                cloudpickle.unregister_pickle_by_value(home)

    @cached_property
    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each file."""
        return {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}

    @cached_property
    def digest(self) -> str:
        """A name for exactly these files in this place."""
        return hashlib.sha256(repr((self.path, self.hashes)).encode()).hexdigest()[:32]

    def save(self, folder: Path) -> None:
        """Writes the files below `folder`."""
        for name, data in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)


def root_of(path: Path, entry: str) -> Path:
    """The common folder of a strategy whose entry lies at `path`."""
    return path.parents[len(PurePosixPath(entry).parts) - 1]


def changed_files(root: Path, hashes: Mapping[str, str]) -> list[Path]:
    """The files below `root` that are gone, or no longer have these hashes."""
    return [
        root / name
        for name, expected in hashes.items()
        if not (root / name).is_file()
        or hashlib.sha256((root / name).read_bytes()).hexdigest() != expected
    ]


def _is_own(value: object, module: ModuleType) -> bool:
    made_here = getattr(value, "__module__", None) == module.__name__
    return (inspect.isfunction(value) or inspect.isclass(value)) and made_here
