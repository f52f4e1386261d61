"""What passes between the parent and a worker process."""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, computed_field

from ginsim.bots.loading.objects import Origin
from ginsim.bots.loading.sources import Source
from ginsim.bots.loading.uses import Uses
from ginsim.bots.naming.params import Param, Value
from ginsim.errors import RunError
from ginsim.running.forfeits import Forfeit
from ginsim.running.tally import Tally, Times

SHARED_BYTES = 8 << 20
"""The memory that a worker shares with its parent: a header, and then the table."""
HEADER_BYTES = 64
LOADING, COMPILING, TRANSLATING, AUDITING, RETIRING = range(5)
"""The header's bytes, each 1 while the worker does that. TRANSLATING is compiling a strategy."""
UNTRIED = 5
"""The header's byte that has a bit for each player whose compiling was put off."""
CEILING = 8
"""Where the header has the most resident memory that the worker may now hold, or 0."""
WATCH_BYTES = 128
"""The start of a table, which says where play stands."""
KEYS = ("matchup", "deal_set", "game")
"""The first columns of all rows."""
ENDING_SECONDS = 30.0
"""How long a worker has for its strategies' `atexit` functions and open files."""

Cause = Literal["compiled", "state", "unrepeatable"]
"""Why a player's game came out differently in the audit."""
Compiling = Literal["always", "if stored", "if stateless", "if bundled"]
"""Whether to compile a strategy as it is loaded. A run can do so later; and code that keeps state
is of use only to a run."""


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
    memory: int | None
    twice: bool
    """Whether to make sure that a second worker could import it too."""
    compiling: Compiling


class Prepared(NamedTuple):
    """A strategy that is ready to play."""

    source: Source
    params: Mapping[str, Param]
    uses: Uses
    slips: Sequence[str]
    """What looks wrong in its source, as words to follow its name."""
    compiled: bool = False
    why_plain: str | None = None
    """For a strategy that was meant to be compiled."""
    untried: bool = False
    """Whether compiling it was put off."""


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
    timeout: float = inf
    memory: int | None = None
    """The bytes that each player may hold."""
    pooled: bool = False
    """Whether its players' figures are pooled with those of their other matchups."""
    format: int | None = None
    """That in which its run was begun, if it has one. It keeps that format's sums and ways."""
    shared_modules: bool = False
    """Whether players of one file share its modules, which only a replay of format 1 wants."""
    thorough: bool = False
    untried: tuple[int, ...] = ()
    """The players who are plain only because compiling them was put off."""


class Chunk(NamedTuple):
    """Deal sets to play. With `seconds`, play stops at about that time, however far it got."""

    setup: Setup
    deal_sets: range
    tables: tuple[str, ...]
    seconds: float | None = None
    first: bool = False
    """Whether nothing of its matchup has been audited yet."""
    last: bool = False
    exact: bool = False
    """Whether all of it must be played, however many faults it has."""
    patient: bool = True
    """Whether a hang counts only if it recurs."""
    forfeits: Sequence[Forfeit] = ()
    faults: Sequence["Fault"] = ()
    """Those that are known already."""

    def again(self, forfeits: Sequence[Forfeit], faults: Sequence["Fault"]) -> "Chunk":
        """The chunk, for deal sets that were played before. Slow faults needn't happen again."""
        slow = [forfeit for forfeit in forfeits if forfeit.cause != "error"]
        return self._replace(exact=True, forfeits=slow, faults=faults)


class Fault(BaseModel):
    """A strategy's exception, illegal move, hang or crash. `player` is its place in the matchup."""

    player: int
    name: str
    cause: str
    kind: str = ""
    """The same for those faults of a player that are likely to be one bug."""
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


def overran(seconds: float) -> str:
    """The cause of a fault of time."""
    return f"took more than {seconds:g} s (see --timeout)"


def overgrew(memory: int) -> str:
    """The cause of a fault of memory."""
    return f"held more than {memory >> 20:,} MB (see --memory)"


class FaultError(RunError):
    """A strategy's fault has stopped play."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        fault = self.fault
        return f"{fault.name}: {fault.cause}\n  at {fault.where}\n  in {fault.position}"


class NeedsCompilingError(RunError):
    """An untried player is too slow for its chunk to count. The argument is that player."""


class Seen(NamedTuple):
    """What a worker found out about a player during a chunk."""

    uses: Uses
    changed: list[str]
    """The globals that it changes."""
    handed_over: int
    """The decisions that its compiled code left to plain Python."""
    tripped_at: str | None
    """The line on which it last did so."""
    cause: Cause | None
    seconds_to_compile: float | None
    """If it is untried."""


class Played(NamedTuple):
    """The deal sets of a chunk that were played."""

    deal_sets: range
    tally: Tally
    shards: Mapping[str, bytes]
    cpu_seconds: float
    seconds: float
    forfeits: list[Forfeit]
    faults: list[Fault]
    """Each player's first of each kind."""
    wasted: float
    """The seconds that went on hangs which didn't recur."""
    times: list[Times]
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

    kind: Literal["timeout", "memory", "crash"]
    cause: str
    loading: bool
    auditing: bool
    seconds: float
    """How long its task had run."""
    table: bytes
    stack: str

    @property
    def watch(self) -> bytes:
        """Where play stood."""
        return self.table[:WATCH_BYTES].ljust(WATCH_BYTES, b"\0")
