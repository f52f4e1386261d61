"""Holm's method, ranks and cycles."""

from ginsim.stats.comparisons import cycles, holm, rank_ranges


def test_holm_steps_down_and_stops_at_the_first_failure():
    p_values = [0.04, 0.012, 0.016, 0.03]
    assert holm(p_values, lambda p, alpha: p <= alpha) == [0.012, 0.016]


def test_players_that_are_not_separated_share_ranks():
    assert rank_ranges(3, [(0, 1), (0, 2)]) == [(1, 1), (2, 3), (2, 3)]


def test_cycles_of_any_length_are_named_once():
    square = [(0, 1), (1, 2), (2, 3), (3, 0)]
    triangle = [(4, 5), (5, 6), (6, 4)]
    assert cycles([*square, *triangle, (0, 4)]) == [[4, 5, 6], [0, 1, 2, 3]]


def test_an_ordered_field_has_no_cycle():
    assert cycles([(0, 1), (1, 2), (0, 2)]) == []
