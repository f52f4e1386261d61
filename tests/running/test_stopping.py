"""How often early stopping names a winner among equals, and whether it then holds the truth."""

from types import SimpleNamespace

import numpy as np
import pytest
from stats.simulation import coverage, measured

from ginsim.engine.counters import look_size
from ginsim.running.experiments.experiment import Experiment
from ginsim.running.samples import net_of, watched_at
from ginsim.running.scheduling.stopping import StoppingRule
from ginsim.running.tally import Look, Sums
from ginsim.stats.sequential import anytime_alpha, confidence_sequence

LOOKS = [size for size in map(look_size, range(50)) if size <= 4096]


def run_of(seats=2, matchups=1, **settings):
    experiment = Experiment.of({"kind": "match", **settings})
    tables = [SimpleNamespace(players=range(seats))] * matchups
    return SimpleNamespace(manifest=SimpleNamespace(experiment=experiment, matchups=tables))


def looks(random, chances, points=False):
    """Each game has one winner or none, who scores a skewed number of points."""
    seats = len(chances)
    winners = random.choice(seats + 1, (LOOKS[-1], seats), p=[*chances, max(1 - sum(chances), 0)])
    won = winners[..., None] == np.arange(seats)
    scored = (won * random.geometric(1 / 25, winners.shape)[..., None]).sum(axis=1)
    nets, scores = seats * scored - scored.sum(axis=1, keepdims=True), 2 * won.sum(axis=1)
    for size in LOOKS:
        tables = [np.bincount(own, minlength=2 * seats + 1).tolist() for own in scores[:size].T]
        sums = [Sums(int(own.sum()), int(own @ own)) for own in nets[:size].T] if points else []
        yield Look(size, tables, sums)


def stops(chances, points, runs):
    run = run_of(len(chances), until="decided", hands=10**6 if points else None)
    random, rule = np.random.default_rng(4), StoppingRule(run)
    found = [next(filter(rule, looks(random, chances, points)), None) for _ in range(runs)]
    return found, watched_at(run)


@pytest.mark.parametrize("points", [False, True], ids=["wins", "points"])
@pytest.mark.parametrize(
    "chances",
    [[0.5, 0.5], [0.45, 0.45, 0.1], [0.2, 0.2, 0.2]],
    ids=["two seats", "two of three", "three with draws"],
)
def test_equal_bots_are_seldom_called_unequal(chances, points):
    runs = 60 if len(chances) > 2 and not points else 300
    assert measured("declared a winner", map(bool, stops(chances, points, runs)[0])) <= 0.05


@pytest.mark.parametrize("chances", [[0.55, 0.45], [0.45, 0.33, 0.22]], ids=["two", "three"])
def test_a_real_edge_in_wins_is_found_and_covered_at_the_stop(chances):
    found, level = stops(chances, False, 100)
    assert (
        coverage((confidence_sequence(look.scores[0], level) for look in found), chances[0]) >= 0.95
    )


@pytest.mark.parametrize("chances", [[0.56, 0.44], [0.45, 0.33, 0.22]], ids=["two", "three"])
def test_a_real_edge_in_points_is_found_and_covered_at_the_stop(chances):
    (found, level), seats = stops(chances, True, 300), len(chances)
    nets = [
        net_of(sets, *nets[0][:2], seats=seats, alpha=anytime_alpha(sets, level))
        for sets, _, nets in found
    ]
    assert all(net.above(0) for net in nets)
    assert coverage(nets, 25 * (chances[0] - np.mean(chances[1:]))) >= 0.95


def stopped(scores, **settings):
    return StoppingRule(run_of(**settings))(Look(sum(scores), [scores, scores[::-1]], []))


def test_more_matchups_need_more_evidence():
    assert stopped([160, 0, 600, 0, 240], until="decided")
    assert not stopped([160, 0, 600, 0, 240], until="decided", matchups=190)


def test_either_rule_stops():
    close, clear = [180, 0, 600, 0, 220], [0, 0, 0, 0, 30]
    assert stopped(close, until="decided", until_within=0.035)
    assert not stopped(close, until="decided", until_within=0.034)
    assert stopped(clear, until="decided", until_within=0.001)
    assert not stopped(clear, until_within=0.001)
