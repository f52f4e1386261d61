"""What passes between the parent and a worker process."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, computed_field

from ginsim.bots.loading.objects import Origin
from ginsim.bots.loading.sources import Source
from ginsim.bots.loading.uses import Uses
from ginsim.bots.naming.params import Param, Value
from ginsim.errors import RunError
from ginsim.running.tally import Tally

SHARED_BYTES = 8 << 20
"""The memory that a worker shares with its parent: a header, and then the table."""
HEADER_BYTES = 64
LOADING, COMPILING, TRANSLATING, AUDITING = range(4)
"""The header's bytes, each 1 while the worker does that. TRANSLATING is compiling a strategy."""
ENDING_SECONDS = 30.0
"""How long a worker has for its strategies' `atexit` functions and open files."""

Cause = Literal["compiled", "state", "unrepeatable"]
"""Why a player's game came out differently in the audit."""


class Call(NamedTuple):
    """A task with its arguments. A worker passes its own state before these."""

    task: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]


class Request(NamedTuple):
    """A strategy to load and, if possible, compile, for these parameters and rules."""

    name: str
    origin: Origin
    params: Mapping[str, object]
    game: str
    rules: Mapping[str, Any]


class Prepared(NamedTuple):
    """A strategy that is ready to play."""

    source: Source
    params: Mapping[str, Param]
    uses: Uses
    compiled: bool
    why_plain: str | None = None
    """For a strategy that was meant to be compiled."""


class Entrant(NamedTuple):
    """A player at a table. `source` is the digest of a Source that the worker was sent."""

    name: str
    source: str
    params: Mapping[str, Value]
    compiled: bool
    reloaded: bool = False
    repeatable: bool = True


class Setup(NamedTuple):
    """A matchup as a worker needs it."""

    matchup: int
    game: str
    rules: Mapping[str, Any]
    seed: int
    single_hand: bool
    entrants: tuple[Entrant, ...]
    shared_random: bool = False
    """Whether players share Python's and NumPy's global generators, as they did in format 1."""
    shared_modules: bool = False
    """Whether players of one file share its modules, which only a replay of format 1 wants."""
    thorough: bool = False


class Chunk(NamedTuple):
    """Deal sets to play. With `seconds`, play stops at about that time, however far it got."""

    setup: Setup
    deal_sets: range
    tables: tuple[str, ...]
    seconds: float | None = None
    first: bool = False
    """Whether nothing of its matchup has been audited yet."""
    last: bool = False


class Fault(BaseModel):
    """A strategy's exception, illegal move, hang or crash. `player` is its place in the matchup."""

    player: int
    name: str
    cause: str
    where: str
    deal_set: int
    game: int
    hand: int
    position: str
    """The game as that player saw it."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def message(self) -> str:
        """The fault in full."""
        place = f"  at {self.where}\n  in game {self.game}, hand {self.hand}"
        return f"{self.name}: {self.cause}\n{place}, {self.position}"


class FaultError(RunError):
    """A strategy's fault has stopped play."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        fault = self.fault
        return f"{fault.name}: {fault.cause}\n  at {fault.where}\n  in {fault.position}"


class Seen(NamedTuple):
    """What a worker found out about a player during a chunk."""

    uses: Uses
    changed: list[str]
    """The globals that it changes."""
    handed_over: int
    """The decisions that its compiled code left to plain Python."""
    cause: Cause | None


class Played(NamedTuple):
    """The deal sets of a chunk that were played, which stop short of any fault."""

    deal_sets: range
    tally: Tally
    shards: Mapping[str, bytes]
    cpu_seconds: float
    seconds: float
    fault: Fault | None
    decisions: int
    seen: tuple[Seen, ...] = ()


class Replayed(NamedTuple):
    """Games played again: columns of `hands`, `games` and `moves`, and each hand told in full."""

    tables: Mapping[str, Mapping[str, Any]]
    told: list[dict[str, Any]]
    fault: Fault | None


class Written(NamedTuple):
    """Text that a debugging worker prints."""

    text: str


class InputWanted:
    """A debugging worker asks for a line of input."""


class Crash(NamedTuple):
    """What is left of a worker that a strategy hung or crashed. Its task is run again with this."""

    cause: str
    loading: bool
    auditing: bool
    seconds: float
    """How long its task had run."""
    table: bytes
    stack: str
