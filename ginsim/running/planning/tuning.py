"""Searches a strategy's parameters with Optuna, and plans the run that confirms the winner."""

from statistics import fmean
from typing import Any

from ginsim.bots.naming.params import bind
from ginsim.bots.naming.specs import Spec, publishable
from ginsim.errors import InputError, RunError
from ginsim.running.executors.base import Executor
from ginsim.running.experiments.axes import Span, rounded
from ginsim.running.notices import Notices
from ginsim.running.planning.plan import Plan
from ginsim.running.planning.roster import labels
from ginsim.running.storage.manifest import Manifest, Matchup, Trial, Tuning
from ginsim.running.storage.run import Run

try:
    import optuna
except ImportError:
    raise InputError(
        'Tuning needs Optuna. In ginsim\'s folder, run: pip install ".[tune]"'
    ) from None

_DIGITS = 4
"""Significant digits of a tried float, so that the winner's spec is short and still exact."""


def tune(plan: Plan, executor: Executor, notices: Notices) -> Manifest:
    """Plays the trials, all on the plan's deals, and returns the confirming run on others."""
    experiment, (subject, *opponents) = plan.experiment, plan.roster.specs
    space = {key: _distribution(plan, key, values) for key, values in experiment.vary.items()}
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=plan.seed % (1 << 32))
    study = optuna.create_study(direction="maximize", sampler=sampler)
    tried: dict[str, Trial] = {}
    hands = 0
    try:
        with notices.bar() as show:
            for number in range(experiment.trials):
                trial = study.ask(space)
                params = {key: rounded(value, _DIGITS) for key, value in trial.params.items()}
                spec = subject.given(params)
                if str(spec) not in tried:
                    matchups = _gauntlet(plan, [spec, *opponents])
                    run = plan.try_out(matchups, executor)
                    tried[str(spec)] = Trial(params=params, win_rate=_win_rate(run, spec))
                    hands += run.hands
                study.tell(trial, tried[str(spec)].win_rate)
                show((number + 1) / experiment.trials, hands)
    finally:
        optuna.logging.set_verbosity(verbosity)

    best = max(tried, key=lambda text: tried[text].win_rate)
    update = {
        "kind": "tournament",
        "gauntlet": best,
        "strategies": experiment.against,
        "seed": (plan.seed + 1) % (1 << 63),
    }
    kept = {
        k: v for k, v in experiment.settings().items() if k not in ("against", "vary", "trials")
    }
    manifest = plan.manifest_of(
        experiment.of(kept | update), _gauntlet(plan, [Spec.parse(best), *opponents])
    )
    manifest.tuning = Tuning(
        experiment=experiment.with_specs(publishable),
        best=str(publishable(Spec.parse(best))),
        trials=list(tried.values()),
    )
    return manifest


def _distribution(plan: Plan, key: str, values: Any) -> Any:
    subject = plan.roster.specs[0]
    declared = plan.roster.prepared(subject).params

    def checked(value: object) -> Any:
        return bind(subject.name, declared, {**subject.params, **plan.first_point(), key: value})[
            key
        ]

    span = Span.parse(key, values) if isinstance(values, str) else None
    if span is None or declared[key].kind is bool:
        choices = map(checked, span.values(key) if span else values)
        return optuna.distributions.CategoricalDistribution(list(dict.fromkeys(choices)))
    low, high, step = checked(span.low), checked(span.high), span.step and checked(span.step)
    if declared[key].kind is int:
        return optuna.distributions.IntDistribution(low, high, step=step or 1)
    return optuna.distributions.FloatDistribution(low, high, step=step)


def _gauntlet(plan: Plan, entrants: list[Spec]) -> list[Matchup]:
    first, *others = map(plan.roster.player, entrants, labels(entrants))
    return [Matchup(players=[first, other], rules=dict(plan.rules)) for other in others]


def _win_rate(run: Run, spec: Spec) -> float:
    for progress in run.matchups:
        if progress.fault:
            raise RunError(f"Tuning stopped while trying {spec}.\n{progress.fault.message}")
    tallies = (progress.tally for progress in run.matchups)
    return fmean(tally["players.0.score"].y / (2 * tally["games"].y) for tally in tallies)
