"""A strategy's files as bytes, so that they can be compared, saved, and sent to other machines."""

import hashlib
import os
import posixpath
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from ginsim.bots.naming import paths
from ginsim.errors import InputError

PICKLED = "strategy.pickle"
MAX_CODE_BYTES = 4 << 20
MAX_TOTAL_BYTES = 256 << 20


@dataclass(frozen=True)
class Source:
    """A strategy's file (`entry`), its helpers and its data, by name from a common folder."""

    place: str | None
    """Where the entry was read, or None if it was made in Python. As text, it suits any system."""
    entry: str
    files: Mapping[str, bytes]
    code: tuple[str, ...] = ()
    """Those of the files that it runs."""
    search: tuple[str, ...] = ()
    """The folders, other than its own, from which it imports."""

    @classmethod
    def read(
        cls, path: Path, code: Collection[Path], data: Iterable[Path], search: Collection[Path]
    ) -> "Source":
        """The strategy at `path`, with the other files that it uses."""
        used = sorted({path, *code, *data})
        if sum(file.stat().st_size for file in used) > MAX_TOTAL_BYTES:
            raise InputError(f"{path} and the files that it loads are over the limit of 256 MB.")
        folders = {*search, *(file.parent for file in used)}
        near = [f for f in folders if not paths.is_far(paths.name_of(f, path.parent, f))]
        root = Path(os.path.commonpath(near))

        def name(file: Path) -> str:
            top = next((folder for folder in search if file.is_relative_to(folder)), None)
            return paths.name_of(file, root, top)

        files = {name(file): file.read_bytes() for file in used}
        codes = tuple(sorted(map(name, {path, *code})))
        return cls(str(path), name(path), files, codes, tuple(map(name, search)))

    @property
    def path(self) -> Path | None:
        """`place` as a path."""
        return Path(self.place) if self.place else None

    @cached_property
    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each file."""
        return {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}

    @cached_property
    def digest(self) -> str:
        """A name for exactly these files in this place."""
        return hashlib.sha256(repr((self.place, self.hashes)).encode()).hexdigest()[:32]

    def original(self, name: str) -> Path:
        """Where one of the files was read."""
        return beside(self.path or Path.cwd() / self.entry, self.entry, name)

    def name_of(self, file: Path) -> str:
        """The name that a further file has among these."""
        name = paths.name_of(file, self.original(self.entry).parent)
        folder = "" if paths.is_far(name) else posixpath.dirname(self.entry)
        return posixpath.normpath(posixpath.join(folder, name))

    def save(self, folder: Path, names: Iterable[str]) -> None:
        """Writes these files below `folder`."""
        for name in names:
            write(folder / name, self.files[name])


def write(path: Path, data: bytes) -> None:
    """Writes a file, and the folders that it needs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def beside(path: Path, entry: str, name: str) -> Path:
    """Where a file of a strategy is, if its entry is at `path`."""
    if not paths.is_far(name):
        # Under a long enough stand-in for the common folder, a name can start with any "..".
        top = "/" + "_/" * name.count("..")
        name = posixpath.relpath(posixpath.join(top, name), posixpath.dirname(top + entry))
    return paths.locate(name, path.parent)


def hash_of(path: Path) -> str | None:
    """The SHA-256 of a file, or None if it can't be read."""
    try:
        found = path.stat()
        return _hashed(path, found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino)
    except OSError:
        return None


@lru_cache(maxsize=4096)
def _hashed(path: Path, *marks: int) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
