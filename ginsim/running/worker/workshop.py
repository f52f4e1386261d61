"""What a process that plays keeps between tasks: its strategies, and the memory for its table."""

import contextlib
import ctypes
import pkgutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from numba.core import event

from ginsim.catalog import GAMES
from ginsim.engine import Engine
from ginsim.plugins import loading
from ginsim.plugins.objects import Imported, Origin, check_unchanged
from ginsim.plugins.params import bind
from ginsim.plugins.seats import seat
from ginsim.plugins.sources import Source
from ginsim.plugins.strategy import Strategy
from ginsim.running.messages import (
    BOARD_BYTES,
    COMPILING,
    HEADER_BYTES,
    LOADING,
    Setup,
    Wreck,
)
from ginsim.seating import NOBODY, Watch


class Workshop(event.Listener):  # type: ignore[misc]
    """Runs tasks. Each is a function that takes the workshop first, and a `wreck` by keyword."""

    def __init__(self, board: Any = None) -> None:
        self._board = memoryview(board or bytearray(BOARD_BYTES))
        self.memory = self._board[HEADER_BYTES:]
        self._watch = Watch.from_buffer(self.memory)
        self._states: list[int] = []
        self._sources: dict[str, Source] = {}
        self._strategies: dict[str, Strategy] = {}

    def run(self, task: str, sources: Iterable[Source], args: Any, wreck: Wreck | None) -> Any:
        """Runs the function that `task` names, such as `module:function`."""
        self._sources |= {source.digest: source for source in sources}
        self._watch.asked = NOBODY
        function = pkgutil.resolve_name(task)
        with event.install_listener("numba:compile", self):
            try:
                return function(self, *args, wreck=wreck)
            finally:
                self._watch.asked = NOBODY

    def load(
        self, name: str, origin: Origin, game: str, params: Mapping[str, object]
    ) -> tuple[Strategy, Source]:
        """Imports a strategy afresh, and finds the files that it depends on."""
        if isinstance(origin, Source):
            return self.loaded(name, origin, game), origin
        engine = GAMES[game].engine

        def try_out(module: ModuleType) -> None:
            if isinstance(origin, Imported):
                check_unchanged(origin, module)
            if (strategy := Strategy(name, module, engine)).cls:
                with contextlib.suppress(Exception, SystemExit):  # Play will report it as a fault.
                    strategy.instance(bind(name, strategy.params, params))

        with self._loading():
            module, source = loading.read(
                origin if isinstance(origin, Path) else origin.path, try_out
            )
        self._strategies[source.digest] = Strategy(name, module, engine)
        return self._strategies[source.digest], source

    def loaded(self, name: str, source: Source, game: str) -> Strategy:
        """The strategy with these files, imported once."""
        if source.digest not in self._strategies:
            engine = GAMES[game].engine
            with self._loading():
                self._strategies[source.digest] = Strategy(name, loading.restore(source), engine)
        return self._strategies[source.digest]

    def strategy(self, setup: Setup, position: int) -> Strategy:
        """The strategy of a player."""
        return self.loaded(setup.entrants[position].name, self.source(setup, position), setup.game)

    def source(self, setup: Setup, position: int) -> Source:
        """The files of a player."""
        return self._sources[setup.entrants[position].source]

    def table(self, setup: Setup, plain: int | None = None) -> Engine:
        """The matchup, seated. The player at `plain` runs as plain Python in any case."""
        engine = self.empty_table(setup)
        for position, entrant in enumerate(setup.entrants):
            compiled = entrant.compiled and position != plain
            seat(engine, position, self.strategy(setup, position), entrant.params, compiled)
        return engine

    def empty_table(self, setup: Setup, wreck: Wreck | None = None) -> Engine:
        """A table without strategies; with a wreck, as it stood when that worker died."""
        game = GAMES[setup.game]
        rules = game.rules.checked(setup.rules, "rule")
        memory = None if wreck else self.memory
        engine = game.engine(rules, len(setup.entrants), setup.seed, setup.single_hand, memory)
        if wreck:
            ctypes.memmove(ctypes.addressof(engine.table), wreck.table, ctypes.sizeof(engine.table))
        return engine

    @contextlib.contextmanager
    def _loading(self) -> Iterator[None]:
        self._enter(LOADING)
        try:
            yield
        finally:
            self._leave()

    def on_start(self, compilation: Any) -> None:
        """Tells the parent that this wait is the compiler's, not the strategy's."""
        self._enter(COMPILING)

    def on_end(self, compilation: Any) -> None:
        """Ends what `on_start` began."""
        self._leave()

    def _enter(self, state: int) -> None:
        self._states.append(self._board[0])
        self._board[0] = state

    def _leave(self) -> None:
        self._board[0] = self._states.pop()
