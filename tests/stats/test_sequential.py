"""Early stopping: the check value, and the error rate when the interval is watched all along."""

import numpy as np
import pytest
from stats.simulation import coverage, measured

from ginsim.stats.estimate import Estimate
from ginsim.stats.intervals import mean
from ginsim.stats.sequential import anytime_alpha, confidence_sequence, should_stop

LOOKS = np.unique(np.geomspace(4, 100_000, 60).astype(int))


def stops(chances, runs):
    """The scores at which each simulated run stopped as decided, or None if it never did."""
    random = np.random.default_rng(4)
    steps = random.multinomial(np.diff(LOOKS, prepend=0), chances, (runs, len(LOOKS)))
    for history in steps.cumsum(axis=1).tolist():
        yield next(
            (s for s in history if should_stop(s, matchups=1, decided=True, within=None)), None
        )


def test_check_value():
    estimate = confidence_sequence([180, 0, 600, 0, 220])
    assert estimate == pytest.approx((0.52, 0.4857, 0.5544), abs=5e-5)


@pytest.mark.parametrize(
    "chances",
    [[0.2, 0, 0.6, 0, 0.2], [8 / 27, 0, 12 / 27, 0, 6 / 27, 0, 1 / 27]],
    ids=["two seats", "three seats"],
)
def test_equal_bots_are_seldom_called_unequal(chances):
    assert measured("declared a winner", map(bool, stops(chances, 1000))) <= 0.05


def test_a_real_edge_is_found_and_covered_at_the_stop():
    estimates = [confidence_sequence(scores) for scores in stops([0.17, 0, 0.6, 0, 0.23], 300)]
    assert sum(estimate.above(0.5) for estimate in estimates) >= 297
    assert coverage(estimates, 0.53) >= 0.95


def test_more_matchups_need_more_evidence():
    scores = [160, 0, 600, 0, 240]
    assert should_stop(scores, matchups=1, decided=True, within=None)
    assert not should_stop(scores, matchups=190, decided=True, within=None)


def test_either_rule_stops():
    close, clear = [180, 0, 600, 0, 220], [0, 0, 0, 0, 30]
    assert should_stop(close, matchups=1, decided=True, within=0.035)
    assert not should_stop(close, matchups=1, decided=True, within=0.034)
    assert should_stop(clear, matchups=1, decided=True, within=0.001)
    assert not should_stop(clear, matchups=1, decided=False, within=0.001)


def test_the_ends_of_the_scale():
    assert not should_stop([], matchups=1, decided=True, within=0.5)
    assert confidence_sequence([]) == Estimate()
    assert confidence_sequence([0, 0, 0, 0, 1]) == Estimate(1.0)
    for sets in (10, 10**10):
        won, lost = [0, 0, 0, 0, sets], [sets, 0, 0, 0, 0]
        assert 0 < confidence_sequence(won).low < confidence_sequence(won).high == 1
        assert 0 == confidence_sequence(lost).low < confidence_sequence(lost).high < 1
        split = confidence_sequence([0, 0, sets, 0, 0])
        assert split.low < 0.5 < split.high


def test_a_watched_margin_keeps_its_coverage():
    looks = LOOKS[LOOKS < 5000]
    values = np.random.default_rng(5).integers(-200, 201, (400, looks[-1]))
    totals, squares = (np.cumsum(values**power, axis=1)[:, looks - 1] for power in (1, 2))
    missed = (
        any(
            mean(n, total, square, alpha=anytime_alpha(n)).excludes(0)
            for n, total, square in zip(looks.tolist(), *run, strict=True)
        )
        for run in zip(totals.tolist(), squares.tolist(), strict=True)
    )
    assert measured("missed at some look", missed) <= 0.05
