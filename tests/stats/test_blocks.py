"""Estimates across matchups that share their deals."""

import numpy as np
from stats.simulation import coverage

from ginsim.stats import BLOCKS
from ginsim.stats.blocks import Blocks, paired_difference, pooled


def blocks_of(won):
    block = np.arange(len(won)) % BLOCKS
    return Blocks.of(np.bincount(block, 2 * won.sum(axis=1)), np.bincount(block))


def runs(chances, sets):
    random = np.random.default_rng(8)
    for _ in range(1500):
        luck = random.random((max(sets), 2))
        yield [blocks_of(luck[:n] < chance) for chance, n in zip(chances, sets, strict=True)]


def test_pairing_narrows_a_difference_and_still_covers():
    found = [paired_difference(*run, 3000) for run in runs((0.56, 0.5), (3000, 3000))]
    assert 0.93 <= coverage(found, 0.06) <= 0.97
    unpaired = 1.96 * np.sqrt(2 * 0.25 / 6000)
    assert max(each.high - each.value for each in found) < unpaired / 2


def test_a_difference_between_runs_of_unequal_length_covers():
    found = [paired_difference(*run, 100) for run in runs((0.56, 0.5), (100, 1000))]
    assert coverage(found, 0.06) >= 0.93


def test_pooling_does_not_count_shared_deals_twice():
    sides = (np.swapaxes(run, 0, 1) for run in runs((0.5, 0.52, 0.54), (600,) * 3))
    found = [pooled(scores, sizes, np.ones(3), step=2) for scores, sizes in sides]
    assert 0.93 <= coverage(found, 0.52) <= 0.97


def test_identical_play_gives_no_zero_width_interval():
    blocks = blocks_of(np.random.default_rng(9).random((500, 2)) < 0.5)
    value, low, high = paired_difference(blocks, blocks, 500)
    assert low < value == 0 < high
