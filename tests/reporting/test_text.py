"""How estimates are written."""

import pytest

from ginsim.errors import printable
from ginsim.reporting.text import ELO, NET, PERCENT, in_brief, in_full, listed
from ginsim.stats.estimate import Estimate


@pytest.mark.parametrize(
    ("estimate", "unit", "brief", "full"),
    [
        ((0.521, 0.49, 0.552), PERCENT, "52.1 ±3.1", "52.1% (49.0 to 55.2)"),
        ((0.5, 0.49996, 0.50004), PERCENT, "50.000 ±0.004", "50.000% (49.996 to 50.004)"),
        ((0.0, 0.0, 0.007), PERCENT, "0.0 (≤0.7)", "0.0% (0.0 to 0.7)"),
        ((1.0, 0.69, 1.0), PERCENT, "100.0 (≥69.0)", "100.0% (69.0 to 100.0)"),
        ((322.0, 70.0, None), ELO, "+322 (≥+70)", "+322 (at least +70)"),
        ((-0.01, None, None), NET, "0.0", "0.0"),
        ((None, None, None), NET, "–", "–"),
    ],
)
def test_an_interval_never_rounds_to_nothing_or_leaves_its_scale(estimate, unit, brief, full):
    assert in_brief(Estimate(*estimate)._asdict(), unit) == brief
    assert in_full(Estimate(*estimate)._asdict(), unit) == full


def test_control_characters_are_spelt_out():
    assert printable("é\x1b[2J\n\u202e♠") == r"é\x1b[2J\n\u202e♠"


def test_a_long_list_is_cut_short():
    assert [listed("abcdef"[:n]) for n in (1, 3, 6)] == ["a", "a, b and c", "a, b, c and 3 more"]
