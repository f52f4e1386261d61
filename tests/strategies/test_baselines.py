"""The published figures for the baseline bots, under the eaai rules."""

from math import hypot

import pytest
from support.tables import sums, table

# From the EAAI challenge's Java referee over 1,022,089 hands: the value and its standard error.
REFEREE = {
    "knock": (0.93483, 0.00024),
    "gin": (0.02101, 0.00014),
    "undercut": (0.04249, 0.00020),
    "dead": (0.00166, 0.00004),
    "turns": (12.520, 0.005),
    "points": (16.265, 0.013),
    "length": (10.221, 0.010),
}


def test_simple_against_itself_matches_the_java_referee():
    counts = sums(table("simple", "simple", rules="eaai", seed=2027), 100_000)
    hands = counts["hands"]
    found = {
        name: counts[f"outcomes.{name}"] / hands for name in ("knock", "gin", "undercut", "dead")
    }
    found["turns"] = counts["turns"] / hands
    points = counts["players.0.points"] + counts["players.1.points"]
    found["points"] = points / (hands - counts["outcomes.dead"])
    found["length"] = hands / counts["games"]
    for name, (value, error) in REFEREE.items():
        # Mirrored games repeat their deals, so these two million hands are worth about one.
        assert found[name] == pytest.approx(value, abs=3 * hypot(error, error)), name


@pytest.mark.parametrize(
    ("first", "second", "published"),
    [("greedy", "simple", 0.590), ("greedy", "eager", 0.622), ("eager", "simple", 0.467)],
)
def test_win_rates_match_the_rust_engine(first, second, published):
    counts = sums(table(first, second, rules="eaai", seed=2027), 20_000)
    assert counts["players.0.score"] / (2 * counts["games"]) == pytest.approx(published, abs=0.015)


def test_patient_never_knocks_and_random_always_does():
    counts = sums(table("patient", "random", knock_limit=60), 200)
    assert counts["players.0.won.knock"] == counts["players.1.won.undercut"] == 0
    assert counts["players.0.won.undercut"] > 500


@pytest.mark.parametrize("name", ["greedy", "eager"])
def test_a_deterministic_bot_splits_every_mirrored_pair(name):
    engine = table(name, name)
    games = engine.play(engine.new_buffers(), range(500)).games
    margins = games["total"][:, 0] - games["total"][:, 1]
    assert margins.any()
    assert not margins.reshape(-1, 2).sum(axis=1).any()
