"""Plain intervals: published check values, the ends of the scale, and coverage of a known truth."""

import numpy as np
import pytest
import scipy.stats
from stats.simulation import coverage

from ginsim.stats.estimate import Estimate, average
from ginsim.stats.intervals import Totals, clopper_pearson, mean, rate, ratio, score_sums, win_rate
from ginsim.stats.ratings import elo

RUNS = 4000


def of_pairs(lost, split, won):
    return win_rate(*score_sums([int(lost), 0, int(split), 0, int(won)]))


def test_elo_matches_fishtest():
    value, low, high = of_pairs(180, 600, 220).map(elo)
    assert (round(value, 1), round((high - low) / 2, 1)) == (13.9, 13.6)


def test_the_pair_is_the_unit_of_a_margin():
    pairs = [30 - 28, -50 + 52, 10 - 8, -5 + 9]
    margin = mean(4, sum(pairs), sum(pair**2 for pair in pairs), per=2)
    assert margin.value == 1.25
    assert (margin.high - margin.value) / scipy.stats.t.ppf(0.975, 3) == pytest.approx(0.25)


def test_clopper_pearson_matches_scipy():
    exact = scipy.stats.binomtest(3, 40).proportion_ci()
    assert clopper_pearson(3 / 40, 40) == pytest.approx((3 / 40, exact.low, exact.high))


@pytest.mark.parametrize(
    ("scores", "value"),
    [([0, 0, 0, 0, 10], 1), ([10, 0, 0, 0, 0], 0), ([0, 0, 10, 0, 0], 0.5)],
    ids=["20-0", "0-20", "all draws"],
)
def test_no_variance_gives_the_exact_interval_on_the_sets(scores, value):
    exact = scipy.stats.binomtest(int(10 * value), 10).proportion_ci()
    assert win_rate(*score_sums(scores)) == pytest.approx((value, exact.low, exact.high))


def test_no_gins_bound_the_gin_rate_more_tightly_than_one():
    none, one = (rate(Totals.of([gins] + [0] * 99, [18] * 100)) for gins in (0, 1))
    assert none == pytest.approx((0, 0, 1 - 0.025 ** (1 / 900)))
    assert none.high < one.high < 1.5 * none.high


def test_too_little_data_gives_no_interval():
    assert of_pairs(0, 0, 0) == Estimate()
    assert of_pairs(0, 0, 1) == Estimate(1.0)
    assert mean(1, 7, 49) == Estimate(7.0)
    assert mean(50, 150, 450) == Estimate(3.0)


def test_four_won_pairs_among_splits_decide_nothing():
    assert not of_pairs(0, 996, 4).excludes(0.5)
    assert of_pairs(0, 988, 12).above(0.5)


def test_huge_sums_keep_their_precision():
    n, level = 10**12, 10**6
    estimate = mean(n, n * level, n * (level**2 + 1))
    assert estimate.high - estimate.value == pytest.approx(1.96e-6, rel=1e-3)


def test_average_keeps_only_the_bounds_that_all_have():
    assert average([Estimate(1, 0, 2), Estimate(3, None, 6), Estimate()]) == (2, None, 4)
    assert average([]) == Estimate()


@pytest.mark.parametrize(
    ("pairs", "chances", "most"),
    [
        (1000, (0.18, 0.6, 0.22), 0.97),
        (500, (0.05, 0.35, 0.6), 0.97),
        (10, (0.18, 0.6, 0.22), 1),
        (20, (0.45, 0.0, 0.55), 1),
        (500, (0.0, 0.006, 0.994), 1),
        (1000, (0.0, 0.993, 0.007), 1),
    ],
)
def test_win_rate_coverage(pairs, chances, most):
    runs = np.random.default_rng(1).multinomial(pairs, chances, RUNS)
    truth = chances[1] / 2 + chances[2]
    assert 0.93 <= coverage((of_pairs(*run) for run in runs), truth) <= most


@pytest.mark.parametrize(
    ("sets", "truth", "most"), [(200, 0.3, 0.97), (200, 0.002, 1), (8, 0.1, 1), (200, 0.995, 1)]
)
def test_per_hand_rate_coverage_when_a_sets_hands_are_alike(sets, truth, most):
    random = np.random.default_rng(2)
    hands = 8 + random.poisson(10, (RUNS, sets))
    events = random.binomial(hands, random.beta(10 * truth, 10 * (1 - truth), hands.shape))
    estimates = map(rate, map(Totals.of, events.tolist(), hands.tolist()))
    assert 0.93 <= coverage(estimates, truth) <= most


def test_points_per_hand_coverage():
    random = np.random.default_rng(3)
    hands = 8 + random.poisson(10, (RUNS, 100))
    points = random.negative_binomial(hands, 1 / 13)
    estimates = map(ratio, map(Totals.of, points.tolist(), hands.tolist()))
    assert 0.93 <= coverage(estimates, 12) <= 0.97
