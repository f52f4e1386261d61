"""What a process that plays keeps between tasks: its strategies, and the memory for its table."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

from ginsim.bots.compiling import compiler
from ginsim.bots.loading import loader, objects, tracking
from ginsim.bots.loading.objects import Imported, Origin
from ginsim.bots.loading.sources import Source
from ginsim.bots.loading.uses import Uses
from ginsim.bots.naming import paths
from ginsim.bots.naming.params import bind
from ginsim.bots.seating.copies import Copy
from ginsim.bots.seating.seats import Isolation, seat
from ginsim.bots.strategy import Strategy
from ginsim.engine.base import Engine
from ginsim.engine.decisions import NOBODY
from ginsim.games.registry import GAMES, engine_of
from ginsim.running.messages import LOADING, Call, Crash, FaultError, Setup
from ginsim.running.worker.status import Status

T = TypeVar("T")


class WorkerState:
    """Runs tasks, and is the first argument of each."""

    def __init__(self, memory: Any = None, debug: bool = False) -> None:
        """With `debug`, all plays as plain Python."""
        self.status, self.debug = Status(memory), debug
        self._watch, self._on_slow = self.status.watch, self._look_at_memory
        self._sources: dict[str, Source] = {}
        self._copies: dict[tuple[str, str], Copy] = {}
        self._kept: dict[object, object] = {}
        self._seated: list[str] = []
        self._loading: str | None = None
        self._in_task: list[Copy] = []
        self.uses: dict[str, Uses] = defaultdict(Uses)
        """What each strategy has used within this task, by the digest of its source."""
        self.read: dict[str, set[str]] = defaultdict(set)
        """The data files that each has read before this task."""
        self.acts_on_import: set[str] = set()
        """The strategies that write files or start programs when they are imported."""
        self.has_users_code = False
        self.loaded_bytes: Counter[str] = Counter()
        """The memory that each strategy took when it was first imported."""
        self.crashes: Sequence[Crash] = ()
        """What became of the earlier workers that tried this task."""

    @property
    def crash(self) -> Crash | None:
        """The latest of `crashes`."""
        return self.crashes[-1] if self.crashes else None

    def kept(self, kind: "Callable[[WorkerState], T]") -> T:
        """This worker's one object of a class, such as its auditor, which is made on first use."""
        if kind not in self._kept:
            self._kept[kind] = kind(self)
        return cast(T, self._kept[kind])

    def run(self, call: Call, sources: Iterable[Source], crashes: Sequence[Crash] = ()) -> Any:
        """Runs a task."""
        self._sources |= {source.digest: source for source in sources}
        self.crashes = crashes
        for digest, uses in self.uses.items():
            self.read[digest] |= uses.data
        self.uses.clear()
        with self.status.compiler.listening(), tracking.noting(self._whose):
            while True:
                self._watch.asked, self._in_task = NOBODY, []
                try:
                    result = call.task(self, *call.args, **call.kwargs)
                except FaultError:
                    if not self.is_tainted():
                        raise
                else:
                    if not self.is_tainted():
                        return result
                finally:
                    self._watch.asked = NOBODY
                    self.flush()
                for copy in self._in_task:
                    copy.state.tainted = False

    def is_tainted(self) -> bool:
        """Whether a game of this task began with globals that an earlier game had changed.

        The task is then run again. This time those globals are known, and are put back.
        """
        for copy in self._in_task:
            copy.state.look()
        return any(copy.state.tainted for copy in self._in_task)

    def flush(self) -> None:
        """Flushes the files that strategies keep open."""
        for copy in self._copies.values():
            copy.state.flush()

    def load(
        self, name: str, origin: Origin, game: str, params: Mapping[str, object], memory: int | None
    ) -> tuple[Strategy, Source, Uses]:
        """Imports a strategy afresh, within so much memory, and finds what it depends on."""
        if isinstance(origin, Source):
            return self.copy(name, origin, game).strategy, origin, self.uses[origin.digest]
        made = []

        def try_out(module: ModuleType) -> None:
            if isinstance(origin, Imported):
                objects.check_unchanged(origin, module)
            made.append(
                Copy(name, engine_of(GAMES[game]), module, lambda: self._restore(source, ""))
            )
            if (strategy := made[0].strategy).cls:
                with contextlib.suppress(Exception, SystemExit):  # Play will report it as a fault.
                    strategy.instance(bind(name, strategy.params, params))

        path = origin if isinstance(origin, Path) else origin.path
        self.has_users_code |= not path.is_relative_to(paths.BUNDLED)
        with self._importing(None if self.debug else memory) as taken:
            _, source, uses = loader.read(path, try_out)
            self.loaded_bytes[source.digest] = taken()
        self._copies[source.digest, ""] = made[0]
        self._note_import(source, uses)
        self.read[source.digest] |= uses.data
        return made[0].strategy, source, uses

    def copy(
        self, name: str, source: Source, game: str, label: str = "", new: bool = False
    ) -> Copy:
        """One of the copies of a strategy, which is imported once unless a `new` one is wanted."""
        key = source.digest, label
        if new and key in self._copies:
            self._copies[key].state.flush()
        if new or key not in self._copies:
            module = self.live(source) or self._restore(source, label)
            engine = engine_of(GAMES[game])
            self._copies[key] = Copy(name, engine, module, lambda: self._restore(source, label))
        return self._copies[key]

    def import_again(self, source: Source) -> None:
        """Imports a strategy once more, as another worker would, and keeps nothing of it."""
        self._restore(source, "again")

    def live(self, source: Source) -> ModuleType | None:
        """The caller's own objects, if they are being debugged within the caller's process."""
        return objects.live(source) if self.debug else None

    def _restore(self, source: Source, label: str) -> ModuleType:
        self.has_users_code |= not (source.path and source.path.is_relative_to(paths.BUNDLED))
        again = any(digest == source.digest for digest, _ in self._copies)
        self._loading = source.digest
        try:
            with self._importing(None) as taken, loader.same_log_handlers(again):
                module = loader.restore(source, label)
                self.loaded_bytes.setdefault(source.digest, taken())
                return module
        finally:
            self._loading = None
            self._note_import(source, self.uses[source.digest])

    @contextlib.contextmanager
    def _importing(self, memory: int | None) -> Iterator[Callable[[], int]]:
        """Yields a function for the memory that has been taken so far."""
        room = memory or 1 << 62
        with self.status.showing(LOADING), self.status.allowing(room):
            yield lambda: max(room - self.status.room(), 0)
            self.status.wait_if_over()

    def _note_import(self, source: Source, uses: Uses) -> None:
        if uses.written or uses.programs:
            self.acts_on_import.add(source.digest)

    def _whose(self) -> Uses | None:
        asked = self._watch.asked
        deciding = self._seated[asked] if 0 <= asked < len(self._seated) else None
        return self.uses[digest] if (digest := self._loading or deciding) else None

    def strategy(self, setup: Setup, player: int) -> Strategy:
        """The strategy of a player, in the first of its copies."""
        name = setup.entrants[player].name
        return self.copy(name, self.source(setup, player), setup.game).strategy

    def sent(self, digest: str) -> Source:
        """The files that came with a task."""
        return self._sources[digest]

    def source(self, setup: Setup, player: int) -> Source:
        """The files of a player."""
        return self._sources[setup.entrants[player].source]

    def is_compiled(self, setup: Setup, player: int) -> bool:
        """Whether a player runs as machine code here."""
        wanted = setup.entrants[player].compiled and not self.debug
        return wanted and not compiler.why_not_compiled(self.strategy(setup, player))

    def _keeps_state(self, setup: Setup, player: int) -> bool:
        return compiler.keeps_state(self.strategy(setup, player))

    def is_always_compiled(self, setup: Setup, player: int) -> bool:
        """Whether it is machine code that needs no plain player to stand in for it."""
        return not self._keeps_state(setup, player) and self.is_compiled(setup, player)

    def own_copy(self, setup: Setup, player: int, label: str = "", new: bool = False) -> Copy:
        """A player's own copy. Compiled code changes no globals, so its players share one."""
        entrant = setup.entrants[player]
        before = sum(other.source == entrant.source for other in setup.entrants[:player])
        if before and not (setup.shared_modules or self.is_always_compiled(setup, player)):
            label += str(before)
        return self.copy(entrant.name, self.source(setup, player), setup.game, label, new)

    def copies(self, setup: Setup, label: str = "", new: bool = False) -> list[Copy]:
        """Each player's."""
        return [self.own_copy(setup, p, label, new) for p in range(len(setup.entrants))]

    def table(
        self, setup: Setup, plain: list[Copy] | None = None, may_trip: bool = False
    ) -> Engine:
        """The matchup, seated. If `plain` copies are given, those play, and none is compiled.

        Machine code that keeps state is seated only for a caller that is ready for its trips.
        """
        copies = plain or self.copies(setup)
        engine = self.empty_table(setup)
        self._seated = [entrant.source for entrant in setup.entrants]
        compiled = self.is_compiled if may_trip else self.is_always_compiled
        for player, (entrant, copy) in enumerate(zip(setup.entrants, copies, strict=True)):
            copy.strategy.check_params(entrant.params)
            copy.start_matchup((entrant.params, setup.rules, setup.single_hand, len(copies)))
            if plain or not compiled(setup, player):
                self.seat_plain(engine, setup, player, copy if plain else None)
            else:
                compiler.seat(engine, player, self.strategy(setup, player), entrant.params)
        return engine

    def seat_plain(
        self, engine: Engine, setup: Setup, player: int, other: Copy | None = None
    ) -> None:
        """Seats a player as plain Python, in its own copy unless an `other` is given."""
        entrant, copy = setup.entrants[player], other or self.own_copy(setup, player)
        renew = copy.reloaded if entrant.reloaded else copy.restored
        seeded = self._draws_random_numbers(setup, player)
        isolation = Isolation(
            None if self.live(self.source(setup, player)) else renew,
            seeded,
            seeded and self._take_turns(setup),
        )
        seat(engine, player, copy.strategy, entrant.params, False, isolation)
        if isolation.renew and not other and copy not in self._in_task:
            self._in_task.append(copy)

    def _take_turns(self, setup: Setup) -> bool:
        """Whether one player could disturb the global generators for another."""
        players = range(len(setup.entrants))
        drawers = sum(bool(self.strategy(setup, p).dependencies.random_at) for p in players)
        if setup.format in (1, 2):
            return drawers > 1 and setup.format == 2
        # One that is only seeded in case its libraries draw would seed them for the other too.
        return drawers > 0 and sum(self._draws_random_numbers(setup, p) for p in players) > 1

    def hold_to_limits(self, engine: Engine, setup: Setup) -> None:
        """Times a table's decisions, and looks at the worker's memory after each slow one."""
        if not self.debug:
            engine.start_clocks(setup.timeout)
            engine.table.watch.on_slow = id(self._on_slow)

    def _look_at_memory(self, question: int) -> int:
        self.status.wait_if_over()
        return 0

    def _draws_random_numbers(self, setup: Setup, player: int) -> bool:
        """Seeding takes as long as a whole hand, so it is spared where nothing could notice."""
        if setup.entrants[player].compiled and not self._keeps_state(setup, player):
            return False
        found = self.strategy(setup, player).dependencies
        # In the older formats, one player's seeding could show in another's numbers.
        return found.may_draw or (setup.format in (1, 2) and found.uses_libraries)

    def empty_table(self, setup: Setup, crash: Crash | None = None) -> Engine:
        """A table without strategies; with a crash, as it stood when that worker died."""
        game = GAMES[setup.game]
        rules = game.rules.checked(setup.rules, "rule")
        memory = None if crash else self.status.table
        engine = engine_of(game)(rules, len(setup.entrants), setup.seed, setup.single_hand, memory)
        engine.table.public.melds_sorted = setup.format in (1, 2)
        if crash:
            engine.restore(crash.table)
        return engine
