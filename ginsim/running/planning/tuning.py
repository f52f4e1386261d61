"""Searches a strategy's parameters with Optuna, and plans the run that confirms the result."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from ginsim.bots.naming.params import bind
from ginsim.bots.naming.specs import Spec, publishable
from ginsim.errors import InputError
from ginsim.running.executors.base import Executor
from ginsim.running.experiments.axes import Span, rounded
from ginsim.running.notices import Notices
from ginsim.running.planning.plan import Plan, gauntlet_pairs
from ginsim.running.planning.roster import labels
from ginsim.running.samples import samples_of
from ginsim.running.storage.manifest import Manifest, Matchup, Trial, Tuning
from ginsim.running.storage.run import Run

try:
    import optuna
except ImportError:
    raise InputError(
        'Tuning needs Optuna. In ginsim\'s folder, run: pip install ".[tune]"'
    ) from None

_DEFAULTS = "defaults"
_CONFIRMED = 2
"""The settings that are played again on fresh deals."""
_STEP_DIGITS = 12
_DIGITS = 4
"""Significant digits of a tried float, so that the winner's spec is short and still exact."""


def tune(plan: Plan, executor: Executor, notices: Notices) -> Manifest:
    """Plays the trials, all on the plan's deals, and returns the confirming run on others."""
    experiment, (subject, *opponents) = plan.experiment, plan.roster.specs
    defaults = subject._replace(alias=_DEFAULTS)
    trials = _search(plan, executor, notices)
    judged = "net_points" if experiment.hands else "win_rate"
    challengers = sorted(trials[1:], key=lambda trial: -getattr(trial, judged))
    runners = [subject.given(challengers[0].params), defaults] if challengers else [subject]
    update = {
        "kind": "tournament",
        "gauntlet": list(map(str, runners)),
        "strategies": experiment.against,
        "seed": (plan.seed + 1) % (1 << 63),
    }
    kept = {
        k: v for k, v in experiment.settings().items() if k not in ("against", "vary", "trials")
    }
    entrants = [*opponents, *runners]
    places = range(len(opponents), len(entrants))
    names = [labels(entrants)[place] for place in places]
    manifest = plan.manifest_of(
        experiment.of(kept | update), _gauntlet(plan, entrants, places), names
    )
    manifest.tuning = Tuning(
        experiment=experiment.with_specs(publishable),
        best=str(publishable(runners[0])),
        defaults=str(publishable(subject)) if challengers else None,
        trials=trials,
    )
    return manifest


def _search(plan: Plan, executor: Executor, notices: Notices) -> list[Trial]:
    """Each setting that was tried, once. The strategy's defaults are the first."""
    experiment, subject = plan.experiment, plan.roster.specs[0]
    space = {key: _distribution(plan, key, values) for key, values in experiment.vary.items()}
    tried: dict[str, Trial] = {}
    hands = 0

    def result(params: dict[str, Any], trials_left: int) -> float:
        nonlocal hands
        if (key := repr(params)) not in tried:
            entrants = [subject.given(params), *plan.roster.specs[1:]]
            later = trials_left + _CONFIRMED
            run = plan.try_out(_gauntlet(plan, entrants, [0]), executor, later_runs=later)
            tried[key], hands = _trial(params, run), hands + run.hands
        return (tried[key].net_points or 0) if experiment.hands else tried[key].win_rate

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=plan.seed % (1 << 32))
    study = optuna.create_study(direction="maximize", sampler=sampler)
    try:
        with notices.bar() as show:
            defaults = plan.roster.player(subject, _DEFAULTS).params
            result({key: defaults[key] for key in space}, experiment.trials)
            for number in range(experiment.trials):
                trial = study.ask(space)
                params = {key: _short(trial.params[key], space[key]) for key in space}
                study.tell(trial, result(params, experiment.trials - number - 1))
                show((number + 1) / experiment.trials, hands)
    finally:
        optuna.logging.set_verbosity(verbosity)
    return list(tried.values())


def _short(value: Any, distribution: Any) -> Any:
    """A float from a span, without needless digits. One that was listed stays as it was given."""
    if not isinstance(distribution, optuna.distributions.FloatDistribution):
        return value
    value = rounded(value, _STEP_DIGITS if distribution.step else _DIGITS)
    return min(max(value, distribution.low), distribution.high)


def _distribution(plan: Plan, key: str, values: Any) -> Any:
    subject = plan.roster.specs[0]
    declared = plan.roster.prepared(subject).params

    def checked(value: object) -> Any:
        return bind(subject.name, declared, {**subject.params, **plan.first_point(), key: value})[
            key
        ]

    span = Span.parse(key, values) if isinstance(values, str) else None
    if span is None or declared[key].kind is bool or declared[key].choices:
        choices = map(checked, span.values(key) if span else values)
        return optuna.distributions.CategoricalDistribution(list(dict.fromkeys(choices)))
    low, high, step = checked(span.low), checked(span.high), span.step and checked(span.step)
    if declared[key].kind is int:
        return optuna.distributions.IntDistribution(low, high, step=step or 1)
    return optuna.distributions.FloatDistribution(low, high, step=step)


def _gauntlet(plan: Plan, entrants: list[Spec], runners: Sequence[int]) -> list[Matchup]:
    players = list(map(plan.roster.player, entrants, labels(entrants)))
    pairs = gauntlet_pairs(runners, len(players))
    return [Matchup(players=[players[p] for p in pair], rules=dict(plan.rules)) for pair in pairs]


def _trial(params: dict[str, Any], run: Run) -> Trial:
    samples = samples_of(run)
    return Trial(
        params=params,
        win_rate=fmean(sample.win_rate().value or 0 for sample in samples),
        net_points=fmean(sample.net_points().value or 0 for sample in samples),
        forfeits=sum(sample.forfeits(0) for sample in samples),
    )
