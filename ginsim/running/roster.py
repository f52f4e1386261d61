"""Turns the strategies that an experiment names into players, loaded and compiled by workers."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from ginsim.game import Game
from ginsim.options import Options
from ginsim.plugins import finding
from ginsim.plugins.objects import Origin
from ginsim.plugins.params import bind
from ginsim.plugins.sources import Source
from ginsim.plugins.specs import Numbering, Spec
from ginsim.running.executors.base import Executor
from ginsim.running.executors.local import InProcess
from ginsim.running.folder.manifest import Matchup, Player, StrategyRecord
from ginsim.running.messages import Case, Prepared, Request
from ginsim.running.notices import Notices

_CASES_A_TASK = 25
_COST = "typically 10 to 60 times slower"


class Roster:
    """The strategies of a run, each file once, under a key that is unique within the run."""

    def __init__(self, game: Game, texts: Sequence[str], objects: Mapping[str, Origin]) -> None:
        """`objects` are strategies made in Python, by the name that they have among `texts`."""
        self._game = game
        self.specs = [Spec.parse(text) for text in texts]
        self._origins: dict[str, Origin] = {}
        self._keys: dict[str, str] = {}
        self._prepared: dict[str, Prepared] = {}
        self._compared: set[tuple[str, str]] = set()
        found: dict[object, str] = {}
        names = Numbering()
        for spec in self.specs:
            origin = objects.get(spec.target) or finding.find(spec, game)
            identity = (
                origin.digest if isinstance(origin, Source) else getattr(origin, "path", origin)
            )
            if identity not in found:
                found[identity] = names.unique(spec.name.strip(". ") or "strategy")
                self._origins[found[identity]] = origin
            self._keys[spec.target] = found[identity]

    def prepare(
        self,
        executor: Executor,
        rules: Options,
        first: Mapping[str, object],
        meanwhile: Callable[[], object] = object,
        thorough: bool = False,
    ) -> None:
        """Loads them all, side by side. `first` has further parameters for the first of them."""
        futures = {}
        for index, spec in enumerate(self.specs):
            if (key := self._keys[spec.target]) not in futures:
                params = {**spec.params, **(first if index == 0 else {})}
                request = Request(
                    spec.name, self._origins[key], params, self._game.name, dict(rules), thorough
                )
                plain = isinstance(executor, InProcess)
                futures[key] = executor.submit(
                    "ginsim.running.worker.preparing:prepare", [], request, plain
                )
        meanwhile()
        self._prepared = {key: future.result() for key, future in futures.items()}

    def compare(self, executor: Executor, matchups: Iterable[Matchup]) -> None:
        """Compares compiled with plain play for each further set of parameters in the matchups."""
        cases: dict[str, list[Case]] = {}
        for matchup in matchups:
            for player in matchup.players:
                key, prepared = player.strategy, self._prepared[player.strategy]
                if prepared.compiled and player.params != prepared.tried:
                    if (key, str(player.params)) not in self._compared:
                        cases.setdefault(key, []).append((player.params, matchup.rules))
                    self._compared.add((key, str(player.params)))
        task, sources = "ginsim.running.worker.preparing:compare", self.sources
        futures = [
            (key, executor.submit(task, [], key, sources[key], self._game.name, some))
            for key, own in cases.items()
            for some in (own[at : at + _CASES_A_TASK] for at in range(0, len(own), _CASES_A_TASK))
        ]
        for key, future in futures:
            if (why_plain := future.result()) and self._prepared[key].compiled:
                self._prepared[key] = self._prepared[key]._replace(
                    compiled=False, why_plain=why_plain, differs=True
                )

    def announce(self, notices: Notices) -> None:
        """Says which strategies could not be compiled, and why."""
        for key, prepared in self._prepared.items():
            if prepared.why_plain:
                notices.say(f"{key} runs as plain Python, {_COST}: {prepared.why_plain}")

    def prepared(self, spec: Spec) -> Prepared:
        """What a worker found out about one of the strategies."""
        return self._prepared[self._keys[spec.target]]

    def player(self, spec: Spec, name: str) -> Player:
        """One of the strategies with its parameters, which are checked here."""
        params = bind(spec.name, self.prepared(spec).params, spec.params)
        return Player(name=name, strategy=self._keys[spec.target], params=params)

    @property
    def sources(self) -> dict[str, Source]:
        """The files of each strategy."""
        return {key: prepared.source for key, prepared in self._prepared.items()}

    @property
    def records(self) -> dict[str, StrategyRecord]:
        """Each strategy as the manifest holds it."""
        bundled = finding.bundled(self._game).values()
        return {
            key: StrategyRecord(
                path=str(source.path) if source.path and source.path not in bundled else None,
                bundled=source.path in bundled,
                entry=source.entry,
                files=source.hashes,
                compiled=compiled,
            )
            for key, (source, _, compiled, *_) in self._prepared.items()
        }

    def pinned(self, spec: Spec) -> Spec:
        """The spec as it can be found from any folder: a bundled bot's name, or a full path."""
        path = self.prepared(spec).source.path
        if path is None or finding.bundled(self._game).get(spec.target) == path:
            return spec
        return spec._replace(target=str(path))


def labels(entrants: Sequence[Spec]) -> list[str]:
    """What the players are called: their labels, numbered where they repeat."""
    names = Numbering()
    return [names.unique(spec.label) for spec in entrants]
