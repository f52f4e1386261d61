"""Puts a strategy through the checks that its results rely on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ginsim.bots.loading.objects import Origin
from ginsim.games.registry import resolve
from ginsim.running import tasks
from ginsim.running.executors.base import Executor
from ginsim.running.executors.execution import Execution
from ginsim.running.experiments.axes import rounded
from ginsim.running.experiments.experiment import Experiment
from ginsim.running.notices import Notices
from ginsim.running.planning.plan import Plan
from ginsim.running.planning.roster import labels
from ginsim.running.scheduling.findings import UNREPEATABLE
from ginsim.running.scheduling.runner import Sink, setup_of
from ginsim.running.storage.ledger import Entry
from ginsim.running.storage.manifest import Matchup
from ginsim.running.storage.run import Run
from ginsim.stats.intervals import score_sums, win_rate

SEED = 1
_HANDS_A_GAME = 30
"""Keeps the games of the checks short, even for a strategy that never ends a hand."""


class Finding(NamedTuple):
    """The result of one check. A `note` is worth knowing, but no failure."""

    check: str
    status: Literal["ok", "note", "failed"]
    detail: str


def check(
    spec: str, settings: Mapping[str, Any], execution: Execution, objects: Mapping[str, Origin]
) -> Iterator[Finding]:
    """Each finding as it is made. `settings` may have `rules`, `set`, `seed` and the limits."""
    plan = _plan(spec, settings, objects)
    with execution.local(plan.experiment.timeout, Notices(execution.progress)) as executor:
        plan.prepare(executor, compile_all=True)
        try:
            yield from _Checks(plan, executor).run()
        except _FailedError as failure:
            yield Finding("legal", "failed", str(failure))


def check_folder(
    spec: str, settings: Mapping[str, Any], execution: Execution
) -> Iterator[tuple[str, Iterable[Finding]]] | None:
    """Each entry's name and findings, if the spec is a folder."""
    plan = _plan(spec, settings, {})
    if not plan.roster.entries:
        return None

    def each() -> Iterator[tuple[str, Iterable[Finding]]]:
        with execution.local(plan.experiment.timeout, Notices(execution.progress)) as executor:
            plan.prepare(executor, compile_all=True)
        entrants = plan.roster.specs[: -len(plan.game.baselines)]
        for entrant, name in zip(entrants, labels(entrants), strict=True):
            yield name, check(str(entrant), settings, execution, {})
        for entry in plan.roster.left_out:
            yield entry.name, [Finding("loads", "failed", entry.reason)]

    return each()


def _plan(spec: str, settings: Mapping[str, Any], objects: Mapping[str, Origin]) -> Plan:
    experiment = Experiment.of({"kind": "tournament", "seed": SEED}).changed(settings)
    baselines = resolve(experiment.rules, experiment.set)[0].baselines
    return Plan(experiment.changed({"strategies": [spec, *baselines]}), objects)


class _FailedError(Exception):
    """A fault has ended the checks."""


class _UntilFault(Sink):
    def __init__(self, presets: Sequence[str]) -> None:
        self._presets = presets

    def keep(self, entry: Entry, shards: Mapping[str, bytes]) -> None:
        for fault in entry.faults:
            raise _FailedError(f"under {self._presets[entry.matchup]} rules, {fault.message}")


class _Checks:
    def __init__(self, plan: Plan, executor: Executor) -> None:
        self._plan, self._executor = plan, executor
        entrants = plan.roster.specs
        self._subject, *self._baselines = map(plan.roster.player, entrants, labels(entrants))
        short = dict(plan.rules) | {"max_hands": _HANDS_A_GAME}
        self._usual = Matchup(players=[self._subject, self._baselines[1]], rules=short)
        self._seconds_a_game = 0.0

    def run(self) -> Iterator[Finding]:
        for slip in self._plan.roster.prepared(self._plan.roster.specs[0]).slips:
            yield Finding("source", "note", f"it {slip}")
        # The first play may include compiling the kit calls that a plain strategy makes.
        trials = [self._play([self._usual], games=2) for _ in range(2)]
        self._seconds_a_game = trials[-1].cpu_seconds / 2
        legal, strength = self._legal(), list(self._strength())
        yield legal
        yield from self._audited()
        yield from strength

    def _games(self, seconds: float, most: int) -> int:
        """As many games as fit the time, so that a slow strategy is checked quickly too."""
        return 2 * max(min(int(seconds / max(self._seconds_a_game, 1e-9)), most) // 2, 1)

    def _play(self, matchups: list[Matchup], games: int, presets: Sequence[str] = ()) -> Run:
        sink = _UntilFault(presets or [self._plan.experiment.rules] * len(matchups))
        return self._plan.try_out(matchups, self._executor, games, True, sink)

    def _legal(self) -> Finding:
        game, matchups, presets = self._plan.game, [], []
        for preset in game.presets:
            rules = resolve(preset, {"max_hands": _HANDS_A_GAME})[1]
            # Against the weakest baseline the table is full, against the next it is two.
            for others in (
                [self._baselines[0]] * (game.most_players(rules) - 1),
                self._baselines[1:2],
            ):
                matchups.append(Matchup(players=[self._subject, *others], rules=dict(rules)))
                presets.append(preset)
        run = self._play(matchups, self._games(0.1, 200), presets)
        detail = f"no fault in {run.hands:,} hands under {', '.join(game.presets)}"
        return Finding("legal", "ok", detail)

    def _audited(self) -> Iterator[Finding]:
        """What the audits of all those games have found."""
        roster, key = self._plan.roster, self._subject.strategy
        findings, prepared = roster.findings, roster.prepared(roster.specs[0])
        if roster.records[key].repeatable:
            yield Finding("repeatable", "ok", "games came out the same when played again")
        else:
            yield Finding("repeatable", "failed", UNREPEATABLE)
        if state := findings.state(key):
            yield Finding("stateless", "note", f"it {state}")
        else:
            yield Finding("stateless", "ok", "it keeps nothing from one game to the next")
        if slow := findings.compiled(key):
            yield Finding("compiled", "note", f"it {slow}")
        elif prepared.compiled:
            yield Finding("compiled", "ok", "it plays the same compiled and as plain Python")
        else:
            why = prepared.why_plain or "--debug compiles nothing"
            yield Finding("compiled", "note", f"it runs as plain Python: {why}")

    def _slowest_lines(self) -> Iterator[Finding]:
        plan, sources = self._plan, self._plan.roster.sources
        if not plan.roster.records[self._subject.strategy].compiled:
            setup = setup_of(plan.manifest_of(plan.experiment, [self._usual]), sources, 0)
            task = self._executor.submit(tasks.slowest_lines, list(sources.values()), setup)
            if lines := task.result():
                yield Finding("time", "note", "\n  ".join(["its slowest lines are:", *lines]))

    def _strength(self) -> Iterator[Finding]:
        rules = dict(self._plan.rules)
        matchups = [Matchup(players=[self._subject, b], rules=rules) for b in self._baselines]
        run = self._play(matchups, self._games(0.5, 2_000))
        rate = run.hands / max(run.cpu_seconds, 1e-6)
        yield Finding("speed", "ok", f"about {rounded(rate, 2):,.0f} hands a second on one core")
        yield from self._slowest_lines()
        for baseline, progress in zip(self._plan.game.baselines, run.matchups, strict=True):
            value, low, high = win_rate(*score_sums(progress.tally.scores()))
            bounds = f" ({low:.1%} to {high:.1%})" if low is not None else ""
            games = progress.tally["games"].y
            yield Finding(f"v {baseline}", "ok", f"wins {value:.1%}{bounds} of {games:,} games")
