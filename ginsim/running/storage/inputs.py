"""Keeps the hashes of what a strategy uses beyond its source: late data, programs and variables."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from ginsim.bots.loading.sources import Source, hash_of
from ginsim.bots.loading.uses import Uses
from ginsim.bots.naming import paths
from ginsim.bots.user_code import is_users
from ginsim.errors import RunError
from ginsim.running.storage.manifest import StrategyRecord

_ROUNDS = 100_000


def hash_of_variable(name: str, like: str | None = None) -> str | None:
    """A hash of an environment variable, with the salt of the hash `like`; None if it isn't set.

    It may be a password, so the hash is salted and slow.
    """
    if (value := os.environ.get(name)) is None:
        return None
    salt = like.partition(":")[0] if like else secrets.token_hex(8)
    return (
        f"{salt}:{hashlib.pbkdf2_hmac('sha256', os.fsencode(value), salt.encode(), _ROUNDS).hex()}"
    )


class Inputs:
    """Adds what workers report of one strategy to its record."""

    def __init__(self, key: str, record: StrategyRecord, source: Source, began: float) -> None:
        """A file that is first seen with a time after `began` is one that the strategy made."""
        self._key, self._record, self._source, self._began = key, record, source, began
        self._written: set[str] = set()

    def add(self, uses: Uses) -> bool:
        """Whether the record has changed. It is a RunError if a file has, in mid-run."""
        record, source = self._record, self._source
        before = dict(record.inputs), dict(record.variables)
        for name in uses.variables - record.variables.keys():
            # Copying the whole environment reads each variable, but depends on none.
            if any(os.fsencode(name) in source.files[file] for file in source.code or source.files):
                record.variables[name] = hash_of_variable(name)
        self._written |= uses.written
        for file, path in self._files(uses):
            name = source.name_of(path)
            known = record.files.get(name) or record.inputs.get(name)
            if (found := hash_of(path)) is None or found == known:
                continue
            if file in self._written:
                record.inputs.pop(name, None)
            elif known:
                raise RunError(
                    f"{self._key} reads {path}, which has changed since the run began. "
                    "Put it back to resume the run, or start a new one."
                )
            elif path.stat().st_mtime < self._began:
                record.inputs[name] = found
        return before != (record.inputs, record.variables)

    def _files(self, uses: Uses) -> Iterator[tuple[str, Path]]:
        folder = self._source.original(self._source.entry).parent
        for file in sorted(uses.code | uses.data | uses.programs):
            # A worker that plays from copies names them by a relative path.
            path = paths.locate(file, folder)
            is_copy = not Path(file).is_absolute() or file in uses.code
            if is_copy and self._source.name_of(path) in self._record.files:
                continue
            if is_users(str(path)) or file in uses.programs:
                yield file, path
