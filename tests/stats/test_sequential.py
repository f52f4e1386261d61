"""Early stopping: the check value, and the error rate when the interval is watched all along."""

import numpy as np
import pytest
from stats.simulation import measured

from ginsim.stats.estimate import Estimate
from ginsim.stats.intervals import mean
from ginsim.stats.sequential import anytime_alpha, confidence_sequence, rules_out

LOOKS = np.unique(np.geomspace(4, 100_000, 60).astype(int))


def test_check_value():
    estimate = confidence_sequence([180, 0, 600, 0, 220])
    assert estimate == pytest.approx((0.52, 0.4857, 0.5544), abs=5e-5)


def test_a_rate_is_ruled_out_just_beyond_the_ends():
    scores = [180, 0, 600, 0, 220]
    _, low, high = confidence_sequence(scores)
    rates = [low - 1e-6, low + 1e-6, high - 1e-6, high + 1e-6]
    assert [rules_out(scores, rate) for rate in rates] == [True, False, False, True]


def test_the_ends_of_the_scale():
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
