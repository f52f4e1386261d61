"""A strategy's files as bytes, so that they can be compared, saved, and sent to other machines."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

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

    @cached_property
    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each file."""
        return {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}

    @cached_property
    def digest(self) -> str:
        """A name for exactly these files in this place."""
        return hashlib.sha256(repr((self.path, self.hashes)).encode()).hexdigest()[:32]

    def save(self, folder: Path, names: Iterable[str] | None = None) -> None:
        """Writes these files, or all, below `folder`."""
        for name in self.files if names is None else names:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(self.files[name])


def is_own(name: str, entry: str) -> bool:
    """Whether a file is code, or data within the strategy's folder. Other data may be private."""
    return name.endswith(".py") or PurePosixPath(name).is_relative_to(PurePosixPath(entry).parent)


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
