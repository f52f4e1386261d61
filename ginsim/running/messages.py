"""What passes between the parent and a worker process."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, computed_field

from ginsim.plugins.objects import Origin
from ginsim.plugins.params import Param, Value
from ginsim.plugins.sources import Source
from ginsim.running.tally import Tally

BOARD_BYTES = 8 << 20
"""The memory that a worker shares with its parent: a header, and then the table."""
HEADER_BYTES = 64
LOADING, COMPILING = 1, 2
"""What the header's first byte says that the worker is doing, if it is not 0."""


Case = tuple[Mapping[str, Value], Mapping[str, Any]]
"""Parameters, and rules to try them under."""


class Request(NamedTuple):
    """A strategy to load and, if possible, compile, for these parameters and rules."""

    name: str
    origin: Origin
    params: Mapping[str, object]
    game: str
    rules: Mapping[str, Any]
    thorough: bool


class Prepared(NamedTuple):
    """A strategy that is ready to play."""

    source: Source
    params: Mapping[str, Param]
    compiled: bool
    why_plain: str | None = None
    """For a strategy that was meant to be compiled."""
    differs: bool = False
    tried: Mapping[str, Value] | None = None
    """The parameters with which compiled and plain play were compared."""


class Entrant(NamedTuple):
    """A player at a table. `source` is the digest of a Source that the worker was sent."""

    name: str
    source: str
    params: Mapping[str, Value]
    compiled: bool


class Setup(NamedTuple):
    """A matchup as a worker needs it."""

    matchup: int
    game: str
    rules: Mapping[str, Any]
    seed: int
    single_hand: bool
    entrants: tuple[Entrant, ...]


class Chunk(NamedTuple):
    """Deal sets to play. With `seconds`, play stops at about that time, however far it got."""

    setup: Setup
    deal_sets: range
    tables: tuple[str, ...]
    seconds: float | None = None


class Fault(BaseModel):
    """A strategy's exception, illegal move, hang or crash. `player` is its position."""

    player: int
    name: str
    cause: str
    where: str
    deal_set: int
    game: int
    hand: int
    position: str

    @computed_field  # type: ignore[prop-decorator]
    @property
    def message(self) -> str:
        """The fault in full."""
        place = f"  at {self.where}\n  in game {self.game}, hand {self.hand}"
        return f"{self.name}: {self.cause}\n{place}, {self.position}"


class Played(NamedTuple):
    """The deal sets of a chunk that were played, which stop short of any fault."""

    deal_sets: range
    tally: Tally
    shards: Mapping[str, bytes]
    cpu_seconds: float
    seconds: float
    fault: Fault | None


class Replayed(NamedTuple):
    """Games played again: columns of `hands`, `games` and `moves`, and each hand told in full."""

    tables: Mapping[str, Mapping[str, Any]]
    told: list[dict[str, Any]]
    fault: Fault | None


class Probed(NamedTuple):
    """A digest of each game that was played, and the globals that playing them changed."""

    digests: Mapping[int, str]
    changed: list[str]
    fault: Fault | None


class Wreck(NamedTuple):
    """What is left of a worker that a strategy hung or crashed. Its task is run again with this."""

    cause: str
    loading: bool
    table: bytes
    stack: str
