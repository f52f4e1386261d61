"""Turns the strategies that an experiment names into players, loaded and compiled by workers."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path

from ginsim.bots.loading.objects import Origin
from ginsim.bots.loading.sources import Source
from ginsim.bots.naming import finding, folders, paths
from ginsim.bots.naming.params import bind
from ginsim.bots.naming.specs import Numbering, Spec
from ginsim.engine.spec import Game
from ginsim.errors import InputError
from ginsim.options import Options
from ginsim.running import tasks
from ginsim.running.executors.base import Executor
from ginsim.running.experiments.experiment import MAX_STRATEGIES
from ginsim.running.messages import Compiling, Prepared, Request
from ginsim.running.notices import Notices
from ginsim.running.scheduling.findings import Findings, plain_notices
from ginsim.running.storage.manifest import LeftOut, Player, StrategyRecord


class Roster:
    """The strategies of a run, each file once, under a key that is unique within the run."""

    def __init__(self, game: Game, texts: Sequence[str], objects: Mapping[str, Origin]) -> None:
        """`objects` are strategies made in Python, by the name that they have among `texts`."""
        self._game, self._objects = game, objects
        self.specs: list[Spec] = []
        self.entries: list[folders.Entry] = []
        """What the folders among `texts` hold. Those that don't load are only left out."""
        self.left_out: list[LeftOut] = []
        self._origins: dict[str, Origin] = {}
        self._keys: dict[str, str] = {}
        self._found: dict[object, str] = {}
        self._names = Numbering()
        self._prepared: dict[str, Prepared] = {}
        self.records: dict[str, StrategyRecord] = {}
        """Each strategy as a manifest holds it. What one run of them finds out, the next knows."""
        for spec in map(Spec.parse, texts):
            if spec.target not in objects and (folder := folders.folder_of(spec, game)):
                self.entries += (entries := folders.entries(spec, folder))
                self.specs += [entry.spec for entry in entries if not entry.problem]
            else:
                self.specs.append(spec)
        if (count := len(self.specs)) > MAX_STRATEGIES:
            raise InputError(f"That is {count:,} strategies, and the limit is {MAX_STRATEGIES}.")
        for spec in self.specs:
            self._key(spec)

    def select(self, text: str) -> Spec:
        """The player that has this name or file, or else a new one that joins the roster."""
        wanted = Spec.parse(text)
        # An experiment file has put its own folder before a bare file name.
        file = text if Path(text).is_file() else Path(text).name
        for is_it in (
            lambda spec: text in (str(spec), spec.label),
            lambda spec: file == Path(spec.target).name and not spec.params,
            lambda spec: self._key(spec) == self._key(wanted) and spec[1:] == wanted[1:],
        ):
            if found := next(filter(is_it, self.specs), None):
                return found
        self._key(wanted)
        self.specs.append(wanted)
        return wanted

    def _key(self, spec: Spec) -> str:
        if spec.target not in self._keys:
            origin = self._objects.get(spec.target) or finding.find(spec, self._game)
            identity = (
                origin.digest if isinstance(origin, Source) else getattr(origin, "path", origin)
            )
            if identity not in self._found:
                # Every student's folder may have a bot.py.
                name = spec.label if any(spec is e.spec for e in self.entries) else spec.name
                self._found[identity] = self._names.unique(name.strip(". ") or "strategy")
                self._origins[self._found[identity]] = origin
            self._keys[spec.target] = self._found[identity]
        return self._keys[spec.target]

    def prepare(
        self,
        executor: Executor,
        rules: Options,
        first: Mapping[str, object],
        memory: int | None = None,
        meanwhile: Callable[[], object] = object,
        compiling: Compiling = "if stateless",
    ) -> None:
        """Loads them all, side by side. `first` has further parameters for the first of them."""
        futures: dict[str, Future[Prepared]] = {}
        began = time.time()
        problems = {entry.path: entry.problem for entry in self.entries if entry.problem}
        optional = {entry.spec.target: entry for entry in self.entries}
        for index, spec in enumerate(self.specs):
            if (key := self._key(spec)) not in futures:
                params = {**spec.params, **(first if index == 0 else {})}
                origin, game, twice = self._origins[key], self._game.name, spec.target in optional
                request = Request(
                    spec.name, origin, params, game, dict(rules), memory, twice, compiling
                )
                futures[key] = executor.submit(tasks.prepare, [], request)
        meanwhile()
        for spec in list(self.specs):
            try:
                self._prepared[self._key(spec)] = futures[self._key(spec)].result()
            except InputError as error:
                if spec.target not in optional:
                    raise
                problems[optional[spec.target].path] = str(error)
                self.specs.remove(spec)
        self._leave_out(problems)
        self.records = {key: self._record(each) for key, each in self._prepared.items()}
        self.findings = Findings(self.records, self.sources, began)
        for key, prepared in self._prepared.items():
            self.findings.inputs[key].add(prepared.uses)

    def _leave_out(self, problems: Mapping[Path, str]) -> None:
        """Notes the entries that can't play. One that another entry uses is only its helper."""
        used = [
            s.original(name).resolve() for s in self.sources.values() for name in s.files if s.path
        ]
        for entry in self.entries:
            place = entry.path.resolve()
            if entry.path in problems and not any(path.is_relative_to(place) for path in used):
                reason = paths.without_folders(problems[entry.path], [place.parent, Path.cwd()])
                self.left_out.append(
                    LeftOut(name=entry.spec.label, reason=paths.without_secrets(reason))
                )

    def _record(self, prepared: Prepared) -> StrategyRecord:
        source = prepared.source
        return StrategyRecord(
            bundled=source.path in finding.bundled(self._game).values(),
            entry=source.entry,
            files=source.hashes,
            code=list(source.code),
            search=list(source.search),
            compiled=prepared.compiled,
            untried=prepared.untried,
        )

    def announce(self, notices: Notices) -> None:
        """Says which entries are left out, what looks wrong in a source, and what won't compile."""
        for entry in self.left_out:
            notices.say(f"Left out {entry.name}: {entry.reason}")
        for key, prepared in self._prepared.items():
            for slip in prepared.slips:
                notices.say(f"{key} {slip}")
        plain = {key: each.why_plain for key, each in self._prepared.items() if each.why_plain}
        for notice in plain_notices(plain):
            notices.say(notice)

    def prepared(self, spec: Spec) -> Prepared:
        """What a worker found out about one of the strategies."""
        return self._prepared[self._key(spec)]

    def player(self, spec: Spec, name: str) -> Player:
        """One of the strategies with its parameters, which are checked here."""
        params = bind(spec.name, self.prepared(spec).params, spec.params)
        return Player(name=name, strategy=self._key(spec), params=params)

    @property
    def sources(self) -> dict[str, Source]:
        """The files of each strategy."""
        return {key: prepared.source for key, prepared in self._prepared.items()}

    def pinned(self, spec: Spec, folder: Path) -> Spec:
        """The spec as it is found from a folder: a bundled bot's name, or a path."""
        if spec.target not in self._objects and (entries := folders.folder_of(spec, self._game)):
            return spec._replace(target=paths.name_of(entries.resolve(), folder.resolve()) + "/")
        path = self.prepared(spec).source.path
        if path is None or finding.bundled(self._game).get(spec.target) == path:
            return spec
        return spec._replace(target=paths.name_of(path, folder.resolve()))


def labels(entrants: Sequence[Spec]) -> list[str]:
    """What the players are called: their labels, numbered where they repeat."""
    names = Numbering()
    return [names.unique(spec.label) for spec in entrants]
