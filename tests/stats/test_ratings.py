"""Ratings against known strengths, on simulated deals that all matchups share."""

from itertools import combinations

import numpy as np
import pytest
from stats.simulation import measured

from ginsim.stats import BLOCKS
from ginsim.stats.blocks import Blocks
from ginsim.stats.intervals import win_rate
from ginsim.stats.ratings import ELO_PER_LOGIT, Pairing, linked, rate_players
from ginsim.stats.sequential import confidence_sequence, rules_out


def pairing(first, second, scores):
    scores = np.asarray(scores)
    block = np.arange(len(scores)) % BLOCKS
    blocks = Blocks.of(np.bincount(block, scores), np.bincount(block))
    estimate = win_rate(len(scores), int(scores.sum()), int((scores**2).sum()))
    return Pairing(first, second, blocks, estimate)


def stopped_pairing(first, second, scores):
    """One of six pairings, played until it is decided."""
    for look in range(50, len(scores) + 1, 50):
        table = np.bincount(scores[:look], minlength=5).tolist()
        if rules_out(table, 0.5, 0.05 / 6):
            break
    whole = pairing(first, second, scores[:look])
    return whole._replace(win_rate=confidence_sequence(table, 0.05 / 6))


def round_robin(elos, sets, random, pairing=pairing):
    """Each bot has its own luck on each deal, the same against every opponent."""
    form = np.array(elos)[:, None, None] / ELO_PER_LOGIT + random.gumbel(size=(len(elos), sets, 2))
    return [
        pairing(a, b, 2 * (form[a] > form[b]).sum(axis=1))
        for a, b in combinations(range(len(elos)), 2)
    ]


@pytest.mark.parametrize(
    ("elos", "sets", "runs", "most"),
    [
        ((30, -30), 400, 2000, 0.97),
        ((120, 20, -40, -100), 400, 400, 0.97),
        ((120, 20, -40, -100), 10, 100, 1),
        ((300, 250, 200, 150, -900), 200, 100, 1),
    ],
)
@pytest.mark.slow
def test_elo_coverage(elos, sets, runs, most):
    random = np.random.default_rng(6)
    covered = []
    for _ in range(runs):
        found = rate_players(len(elos), round_robin(elos, sets, random)).each
        truths = np.array(elos, float)
        # A bot that lost every game is left out of the zero point of the intervals.
        core = [player for player, estimate in enumerate(found) if None not in estimate]
        truths += np.mean([found[player].value - truths[player] for player in core])
        covered += [not each.excludes(truth) for each, truth in zip(found, truths, strict=True)]
    assert 0.93 <= measured("covered", covered) <= most


def test_elo_coverage_after_early_stops():
    random, elos = np.random.default_rng(11), (90, 30, -30, -90)
    runs = (rate_players(4, round_robin(elos, 600, random, stopped_pairing)) for _ in range(80))
    pairs = (pair for run in runs for pair in zip(run.each, elos, strict=True))
    assert measured("covered", (not each.excludes(truth) for each, truth in pairs)) >= 0.93


def test_equal_bots_are_seldom_ranked_apart():
    random = np.random.default_rng(12)
    runs = (rate_players(4, round_robin((0,) * 4, 300, random)) for _ in range(200))
    assert measured("ranked apart", (bool(run.ahead) for run in runs)) <= 0.07


def test_bots_that_never_beat_the_rest_blur_no_other_rating():
    pairings = round_robin((50, 0, -50, -5000, -5000), 500, np.random.default_rng(10))
    found = rate_players(5, pairings).each
    assert all(estimate.high - estimate.low < 40 for estimate in found[:3])
    assert all(estimate.low is None and estimate.high < found[2].low for estimate in found[3:])


def test_ratings_repeat_exactly_and_average_zero():
    pairings = round_robin((200, 0, 0, -200), 500, np.random.default_rng(7))
    ratings = rate_players(4, pairings)
    assert ratings == rate_players(4, pairings)
    assert sum(estimate.value for estimate in ratings.each) == pytest.approx(0, abs=1e-9)
    assert set(ratings.ahead) == {(0, 1), (0, 2), (0, 3), (1, 3), (2, 3)}


@pytest.mark.parametrize("players", [2, 3, 12])
def test_a_clean_sweep_gets_a_one_sided_bound(players):
    pairings = [pairing(a, b, [4] * 10) for a, b in combinations(range(players), 2)]
    best, *_, worst = rate_players(players, pairings).each
    assert best.high is None and best.low < best.value
    assert worst.low is None and worst.high > worst.value


def test_identical_bots_are_level_but_not_exactly_known():
    ratings = rate_players(3, [pairing(a, b, [2] * 50) for a, b in combinations(range(3), 2)])
    assert not ratings.ahead
    assert all(estimate.low < -10 and estimate.high > 10 for estimate in ratings.each)


def test_one_pair_gives_ratings_without_intervals():
    ratings = rate_players(3, [pairing(0, 1, [4]), pairing(0, 2, [0])])
    assert [estimate[1:] for estimate in ratings.each] == [(None, None)] * 3
    assert ratings.each[2].value > ratings.each[0].value > ratings.each[1].value


def test_linked_finds_the_largest_group():
    assert linked([(0, 1), (2, 3), (4, 5), (5, 2)]) == [2, 3, 4, 5]
    assert linked([]) == []
