"""The lines of ledger.jsonl, each of which counts a stretch of deals as played."""

import contextlib
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError, model_validator

from ginsim.running.forfeits import Forfeit
from ginsim.running.messages import Fault
from ginsim.running.tally import Tally, Times


class Stored(BaseModel):
    """What a whole shard looks like."""

    size: int
    crc32: int

    @classmethod
    def of(cls, data: bytes) -> Self:
        """The marks of a shard with these contents."""
        return cls(size=len(data), crc32=zlib.crc32(data))


class Stretch(BaseModel):
    """Consecutive deal sets of a matchup, and their shard in each folder of rows."""

    matchup: int
    start: int
    stop: int
    shards: dict[str, Stored]

    def shard_path(self, folder: Path, table: str) -> Path:
        """Where its rows are. Sorted by name, shards are in the order of their rows."""
        return folder / table / f"{self.matchup:05}-{self.start:012}.parquet"

    def is_whole(self, folder: Path, table: str) -> bool:
        """Whether its shard is there, byte for byte."""
        path = self.shard_path(folder, table)
        return path.is_file() and Stored.of(path.read_bytes()) == self.shards[table]


class Entry(Stretch):
    """A line of the ledger. A stretch counts as played once its line is written."""

    tally: Tally
    stopped: bool = False
    lost_by: list[int] = []
    """If faults end the matchup here, the players who forfeit its other games in turn."""
    forfeits: list[Forfeit] = []
    faults: list[Fault] = []
    times: list[Times] = []
    reused: bool = False
    seconds: float
    cpu_seconds: float

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, values: Any) -> Any:
        """There, a matchup's first fault ended it."""
        if isinstance(values, dict) and isinstance(fault := values.get("fault"), dict):
            return values | {"faults": [fault], "lost_by": [fault.get("player")]}
        return values

    def line(self) -> bytes:
        """The entry as JSON, opening with a checksum of the rest."""
        return _sealed(self.model_dump_json(exclude_defaults=True).encode()[1:] + b"\n")

    @classmethod
    def from_line(cls, line: bytes) -> Self | None:
        """The entry that `line` wrote, or None if the line is damaged."""
        if line == _sealed(line.partition(b",")[2]):
            with contextlib.suppress(ValidationError):
                return cls.model_validate_json(line)
        return None


def sound_entries(path: Path) -> Iterator[Entry]:
    """The entries of a ledger that are whole, also where damage has joined a line to the next."""
    with contextlib.suppress(FileNotFoundError), path.open("rb") as ledger:
        for line in ledger:
            for part in re.split(rb'(?=\{"crc32":\d+,"matchup")', line):
                if part and (entry := Entry.from_line(part)):
                    yield entry


def _sealed(rest: bytes) -> bytes:
    return b'{"crc32":%d,%b' % (zlib.crc32(rest), rest)
