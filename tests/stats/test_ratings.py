"""Ratings against known strengths, on simulated deals that all matchups share."""

from itertools import combinations

import numpy as np
import pytest

from ginsim.stats.blocks import BLOCKS, Blocks
from ginsim.stats.intervals import win_rate
from ginsim.stats.ratings import ELO_PER_LOGIT, Pairing, linked, rate_players


def pairing(first, second, scores):
    scores = np.asarray(scores)
    block = np.arange(len(scores)) % BLOCKS
    blocks = Blocks.of(np.bincount(block, scores), np.bincount(block))
    estimate = win_rate(len(scores), int(scores.sum()), int((scores**2).sum()))
    return Pairing(first, second, blocks, estimate)


def round_robin(elos, sets, random):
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
def test_elo_coverage(elos, sets, runs, most):
    random = np.random.default_rng(6)
    covered = []
    for _ in range(runs):
        found = rate_players(len(elos), round_robin(elos, sets, random)).elo
        truths = np.array(elos, float)
        # A bot that lost every game is left out of the zero point of the intervals.
        core = [player for player, estimate in enumerate(found) if None not in estimate]
        truths += np.mean([found[player].value - truths[player] for player in core])
        covered += [not each.excludes(truth) for each, truth in zip(found, truths, strict=True)]
    assert 0.93 <= np.mean(covered) <= most


def test_bots_that_never_beat_the_rest_blur_no_other_rating():
    pairings = round_robin((50, 0, -50, -5000, -5000), 500, np.random.default_rng(10))
    found = rate_players(5, pairings).elo
    assert all(estimate.high - estimate.low < 40 for estimate in found[:3])
    assert all(estimate.low is None and estimate.high < found[2].low for estimate in found[3:])


def test_ratings_repeat_exactly_and_average_zero():
    pairings = round_robin((200, 0, 0, -200), 500, np.random.default_rng(7))
    ratings = rate_players(4, pairings)
    assert ratings == rate_players(4, pairings)
    assert sum(estimate.value for estimate in ratings.elo) == pytest.approx(0, abs=1e-9)
    assert set(ratings.ahead) == {(0, 1), (0, 2), (0, 3), (1, 3), (2, 3)}


@pytest.mark.parametrize("players", [2, 3, 12])
def test_a_clean_sweep_gets_a_one_sided_bound(players):
    pairings = [pairing(a, b, [4] * 10) for a, b in combinations(range(players), 2)]
    best, *_, worst = rate_players(players, pairings).elo
    assert best.high is None and best.low < best.value
    assert worst.low is None and worst.high > worst.value


def test_identical_bots_are_level_but_not_exactly_known():
    ratings = rate_players(3, [pairing(a, b, [2] * 50) for a, b in combinations(range(3), 2)])
    assert not ratings.ahead
    assert all(estimate.low < -10 and estimate.high > 10 for estimate in ratings.elo)


def test_one_pair_gives_ratings_without_intervals():
    ratings = rate_players(3, [pairing(0, 1, [4]), pairing(0, 2, [0])])
    assert [estimate[1:] for estimate in ratings.elo] == [(None, None)] * 3
    assert ratings.elo[2].value > ratings.elo[0].value > ratings.elo[1].value


def test_linked_finds_the_largest_group():
    assert linked([(0, 1), (2, 3), (4, 5), (5, 2)]) == [2, 3, 4, 5]
    assert linked([]) == []
