"""Turns the strategies that an experiment names into players, loaded and compiled by workers."""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ginsim.bots.loading.objects import Origin
from ginsim.bots.loading.sources import Source
from ginsim.bots.naming import finding, paths
from ginsim.bots.naming.params import bind
from ginsim.bots.naming.specs import Numbering, Spec
from ginsim.engine.spec import Game
from ginsim.options import Options
from ginsim.running import tasks
from ginsim.running.executors.base import Executor
from ginsim.running.messages import Prepared, Request
from ginsim.running.notices import Notices
from ginsim.running.scheduling.findings import Findings
from ginsim.running.storage.manifest import Player, StrategyRecord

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
        self.records: dict[str, StrategyRecord] = {}
        """Each strategy as a manifest holds it. What one run of them finds out, the next knows."""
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
    ) -> None:
        """Loads them all, side by side. `first` has further parameters for the first of them."""
        futures, began = {}, time.time()
        for index, spec in enumerate(self.specs):
            if (key := self._keys[spec.target]) not in futures:
                params = {**spec.params, **(first if index == 0 else {})}
                request = Request(
                    spec.name, self._origins[key], params, self._game.name, dict(rules)
                )
                futures[key] = executor.submit(tasks.prepare, [], request)
        meanwhile()
        self._prepared = {key: future.result() for key, future in futures.items()}
        self.records = {key: self._record(each) for key, each in self._prepared.items()}
        self.findings = Findings(self.records, self.sources, began)
        for key, prepared in self._prepared.items():
            self.findings.inputs[key].add(prepared.uses)

    def _record(self, prepared: Prepared) -> StrategyRecord:
        source = prepared.source
        return StrategyRecord(
            bundled=source.path in finding.bundled(self._game).values(),
            entry=source.entry,
            files=source.hashes,
            code=list(source.code),
            search=list(source.search),
            compiled=prepared.compiled,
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

    def pinned(self, spec: Spec, folder: Path) -> Spec:
        """The spec as it is found from a folder: a bundled bot's name, or a path."""
        path = self.prepared(spec).source.path
        if path is None or finding.bundled(self._game).get(spec.target) == path:
            return spec
        return spec._replace(target=paths.name_of(path, folder.resolve()))


def labels(entrants: Sequence[Spec]) -> list[str]:
    """What the players are called: their labels, numbered where they repeat."""
    names = Numbering()
    return [names.unique(spec.label) for spec in entrants]
