import numpy as np
import pytest
from scipy.stats import chisquare

from ginsim.engine.rng import below, player_key, shuffle, shuffle_pack, subkey


def test_the_generator_is_splitmix64():
    # The reference implementation's first outputs for the seed 1234567.
    expected = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [subkey(1234567, index) % 2**64 for index in range(3)] == expected


@pytest.mark.parametrize("varying", ["seed", "deal_set", "hand"])
def test_every_card_is_as_likely_in_every_place(varying):
    packs = np.empty((26_000, 52), np.int8)
    for number, pack in enumerate(packs):
        shuffle_pack(pack, *({"seed": 1, "deal_set": 0, "hand": 0} | {varying: number}).values())
    assert (np.sort(packs) == np.sort(packs[0])).all()
    counts = np.array([np.unique(place, return_counts=True)[1] for place in packs.T])
    # Rows and columns each have fixed sums, which scales the statistic by 52/51.
    statistic = chisquare(counts.ravel()).statistic * 51 / 52
    assert abs(statistic - 51**2) < 4 * np.sqrt(2 * 51**2)


def test_every_order_is_as_likely():
    rows = np.tile(np.arange(5, dtype=np.int8), (24_000, 1))
    for number, row in enumerate(rows):
        shuffle(row, 5, subkey(7, number))
    counts = np.unique(rows, axis=0, return_counts=True)[1]
    assert len(counts) == 120
    assert chisquare(counts).pvalue > 0.001


def test_a_large_limit_has_no_bias():
    # Without rejection, two in three of these values would be twice as likely as the third.
    values = np.array([below(3, index, 3 << 29) for index in range(9_000)])
    assert chisquare(np.bincount(values % 3)).pvalue > 0.001


def test_each_seat_of_each_game_has_its_own_stream():
    keys = {player_key(1, d, r, p) for d in range(50) for r in range(6) for p in range(6)}
    assert len(keys) == 50 * 36
