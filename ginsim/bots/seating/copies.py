"""One player's own copy of a plain Python strategy, which starts each game as it was loaded."""

from collections.abc import Callable
from types import ModuleType

from ginsim.bots.loading import importing
from ginsim.bots.seating.snapshot import Snapshot
from ginsim.bots.strategy import Strategy
from ginsim.engine.base import Engine


class Copy:
    """A strategy's modules. `load` imports them anew."""

    def __init__(
        self, name: str, engine: type[Engine], module: ModuleType, load: Callable[[], ModuleType]
    ) -> None:
        self._name, self._engine, self._load = name, engine, load
        self._setting: object = None
        self.strategy, self.state = Strategy(name, module, engine), Snapshot(module)
        importing.on_later_imports(module, self.state.add)

    def start_matchup(self, setting: object) -> None:
        """What it has cached may hold only for the parameters and rules that it has played by."""
        if self._setting not in (None, setting):
            self.state.clear_caches()
        self._setting = setting

    def restored(self) -> Strategy:
        """The strategy for a new game, with its globals put back."""
        self.state.start_game()
        return self.strategy

    def reloaded(self) -> Strategy:
        """The same, for one that keeps state where it can't be put back."""
        self.state.flush()
        module = self._load()
        self.strategy, self.state = Strategy(self._name, module, self._engine), Snapshot(module, 0)
        return self.strategy
