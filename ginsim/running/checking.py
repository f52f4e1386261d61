"""Puts a strategy through the checks that its results rely on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ginsim.catalog import resolve
from ginsim.plugins.objects import Origin
from ginsim.running import runner
from ginsim.running.axes import rounded
from ginsim.running.execution import Execution
from ginsim.running.executors.base import Executor
from ginsim.running.experiment import Experiment
from ginsim.running.folder.manifest import Matchup
from ginsim.running.folder.run import Run
from ginsim.running.messages import Probed
from ginsim.running.notices import Notices
from ginsim.running.plan import Plan
from ginsim.running.roster import labels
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
    """Each finding as it is made. `settings` may have `rules`, `set`, `seed` and `timeout`."""
    experiment = Experiment.of({"kind": "tournament", "seed": SEED}).changed(settings)
    baselines = list(resolve(experiment.rules, experiment.set)[0].baselines)
    update = {"gauntlet": spec, "strategies": baselines}
    plan = Plan(experiment.changed(update), objects)
    notices = Notices(execution.progress)
    with execution.local(experiment.timeout, notices) as executor:
        plan.roster.prepare(executor, plan.rules, {}, thorough=True)
        yield from _Checks(plan, executor, notices).run()


class _Checks:
    def __init__(self, plan: Plan, executor: Executor, notices: Notices) -> None:
        self._plan, self._executor, self._notices = plan, executor, notices
        entrants = plan.roster.specs
        self._subject, *self._baselines = map(plan.roster.player, entrants, labels(entrants))
        short = dict(plan.rules) | {"max_hands": _HANDS_A_GAME}
        self._usual = Matchup(players=[self._subject, self._baselines[1]], rules=short)
        self._seconds_a_game = 0.0

    def run(self) -> Iterator[Finding]:
        # The first play may include compiling the kit calls that a plain strategy makes.
        trials = [self._play([self._usual], games=2) for _ in range(2)]
        self._seconds_a_game = trials[-1].cpu_seconds / 2
        legal = _faults(trials[0], [self._plan.experiment.rules]) or self._legal()
        yield legal
        if legal.status == "failed":
            return
        yield from self._independent()
        yield self._agreement()
        yield from self._strength()

    def _games(self, seconds: float, most: int) -> int:
        """As many games as fit the time, so that a slow strategy is checked quickly too."""
        return 2 * max(min(int(seconds / max(self._seconds_a_game, 1e-9)), most) // 2, 1)

    def _play(self, matchups: list[Matchup], games: int) -> Run:
        return self._plan.try_out(matchups, self._executor, games)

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
        run = self._play(matchups, self._games(0.1, 200))
        detail = f"no fault in {run.hands:,} hands under {', '.join(game.presets)}"
        return _faults(run, presets) or Finding("legal", "ok", detail)

    def _independent(self) -> Iterator[Finding]:
        games = range(max(self._games(0.2, 100), 4))
        first, second, backwards = map(self._probe, (games, games, games[::-1]))
        if fault := first.fault or second.fault or backwards.fault:
            yield Finding("repeatable", "failed", fault.message)
        elif first.digests != second.digests:
            advice = "Take randomness from view.random(), and don't read the clock or the system."
            yield Finding("repeatable", "failed", f"the same games came out differently. {advice}")
        else:
            yield Finding("repeatable", "ok", f"{len(games)} games came out the same twice")
            yield _carried_state(first, backwards)

    def _probe(self, games: Sequence[int]) -> Probed:
        sources = self._plan.roster.sources
        manifest = self._plan.manifest_of(self._plan.experiment, [self._usual])
        setup = runner.setup_of(manifest, sources, 0)
        with Execution(jobs=1).local(manifest.experiment.timeout, self._notices) as fresh:
            task = fresh.submit(
                "ginsim.running.worker.probing:probe", list(sources.values()), setup, games
            )
            probed: Probed = task.result()
        return probed

    def _agreement(self) -> Finding:
        prepared = self._plan.roster.prepared(self._plan.roster.specs[0])
        if prepared.compiled:
            return Finding("compiled", "ok", "it plays the same compiled and as plain Python")
        if prepared.why_plain:
            status: Literal["failed", "note"] = "failed" if prepared.differs else "note"
            return Finding("compiled", status, f"it runs as plain Python: {prepared.why_plain}")
        return Finding("compiled", "note", "a class runs as plain Python")

    def _strength(self) -> Iterator[Finding]:
        rules = dict(self._plan.rules)
        matchups = [Matchup(players=[self._subject, b], rules=rules) for b in self._baselines]
        run = self._play(matchups, self._games(0.5, 2_000))
        if fault := _faults(run, [self._plan.experiment.rules] * len(matchups)):
            yield fault
            return
        rate = run.hands / max(run.cpu_seconds, 1e-6)
        yield Finding("speed", "ok", f"about {rounded(rate, 2):,.0f} hands a second on one core")
        for baseline, progress in zip(self._baselines, run.matchups, strict=True):
            value, low, high = win_rate(*score_sums(progress.tally.scores()))
            bounds = f" ({low:.1%} to {high:.1%})" if low is not None else ""
            games = progress.tally["games"].y
            yield Finding(
                f"v {baseline.name}", "ok", f"wins {value:.1%}{bounds} of {games:,} games"
            )


def _faults(run: Run, presets: Sequence[str]) -> Finding | None:
    for preset, progress in zip(presets, run.matchups, strict=True):
        if progress.fault:
            return Finding("legal", "failed", f"under {preset} rules, {progress.fault.message}")
    return None


def _carried_state(forwards: Probed, backwards: Probed) -> Finding:
    kept = ", ".join(forwards.changed)
    if forwards.digests != backwards.digests:
        return Finding(
            "stateless",
            "failed",
            f"a game depends on the games before it, through {kept or 'state outside its file'}. "
            "Keep state in view.game_memory, or on self in a class.",
        )
    if kept:
        return Finding("stateless", "note", f"it changes {kept}, though no game differed for it")
    return Finding("stateless", "ok", "games come out the same in any order")
