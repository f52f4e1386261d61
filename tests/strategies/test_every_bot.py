"""What holds for each bundled bot, found from the files."""

import pytest
from support.tables import sums, table

import ginsim
from ginsim.bots.naming import finding
from ginsim.games.gin.rules import GIN
from ginsim.games.registry import GAMES

BOTS = [
    (next(iter(game.presets)), name) for game in GAMES.values() for name in finding.bundled(game)
]
OPTIONS = [
    {"knock_limit": 0},
    {"knock_limit": 100, "undercut_on_tie": False, "undercut_bonus": 0},
    {"target": 1, "max_turns": 1, "max_hands": 3},
    {"target": 500, "gin_bonus": 1000, "big_gin_bonus": 0, "box_bonus": 0, "next_dealer": "winner"},
    {"upcard_limit": True, "layoffs": "after_melding", "shutout": "double_bonus"},
    {"ace_means_gin": True, "spade_doubles": True, "single_hand": True},
]


@pytest.mark.parametrize(("rules", "name"), BOTS)
@pytest.mark.slow
def test_it_passes_ginsim_check(rules, name):
    findings = ginsim.check(name, rules=rules, jobs=1)
    assert {"legal", "repeatable", "stateless", "compiled"} <= {f.check for f in findings}
    assert [finding for finding in findings if finding.status != "ok"] == []


@pytest.mark.parametrize("name", finding.bundled(GIN))
def test_it_plays_legally_under_extreme_options(name):
    for options in OPTIONS:
        counts = sums(table(name, "simple", **{"max_hands": 20} | options), 5)
        assert counts["games"] == 10
