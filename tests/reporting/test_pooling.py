"""The standings' intervals, over many small real tournaments whose truth a large one gives."""

import numpy as np
import pytest
from stats.simulation import coverage

import ginsim
from ginsim.reporting.summary import summarize
from ginsim.running.executors.execution import Execution
from ginsim.running.experiments.experiment import Experiment
from ginsim.running.notices import Notices
from ginsim.running.planning.plan import Plan
from ginsim.stats.estimate import Estimate

FIELD = ["greedy", "simple", "eager", "patient"]
FIGURES = ["win_rate", "margin", "points_per_hand", "gin_rate", "undercut_rate", "big_gin_rate"]


def by_name(summary):
    return {row["name"]: row for row in summary["standings"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("unit", "small", "large", "figures"),
    [("games", 40, 200_000, FIGURES), ("hands", 400, 2 * 10**6, ["net_points", "rating"])],
)
def test_standings_hold_the_truth_and_are_no_wider_than_that_takes(unit, small, large, figures):
    truth = by_name(ginsim.tournament(*FIELD, seed=0, record="summary", **{unit: large}).summary)
    plan = Plan(Experiment.of({"kind": "tournament", "strategies": FIELD, unit: small}), {})
    with Execution(jobs=1).local(30, Notices()) as executor:
        plan.prepare(executor)
        runs = []
        for seed in range(1, 301):
            plan.experiment = plan.experiment.changed({"seed": seed})
            runs.append(by_name(summarize(plan.try_out(plan.matchups(), executor))))
    for figure in figures:
        print(figure, end=" ")
        errors = [
            Estimate(**run[name][figure]).map(lambda end, t=true[figure]["value"]: end - t)
            for name, true in truth.items()
            for run in runs
        ]
        assert coverage(errors, 0) >= 0.93
        if figure != "big_gin_rate":  # It is too rare for the normal curve.
            spread = np.sqrt(np.mean([each.value**2 for each in errors]))
            assert np.mean([each.width / 2 for each in errors]) < 1.25 * 1.96 * spread
