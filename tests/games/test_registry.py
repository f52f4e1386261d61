"""What the runner, the reports and the manual need of every game."""

from pathlib import Path

import numpy as np
import pytest

from ginsim.bots.naming import finding
from ginsim.engine.counters import MAX_ACTIVITIES, MAX_OUTCOMES
from ginsim.engine.state import BaseHandResult
from ginsim.games.registry import GAMES, PRESETS, engine_of
from ginsim.options import Choice
from ginsim.reporting import rows

MANUAL = "".join(page.read_text() for page in (Path(__file__).parents[2] / "docs").rglob("*.md"))
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@each_game
def test_it_has_presets_and_bots_of_its_own(game):
    assert all(PRESETS[preset] is game for preset in game.presets)
    assert [other for other in GAMES.values() if other.bundled == game.bundled] == [game]
    assert len(game.baselines) >= 2 and set(game.baselines) <= finding.bundled(game).keys()
    for starter in ("_starter.py", "_starter_class.py"):
        assert (finding.bundled_folder(game) / starter).is_file()


@each_game
def test_its_results_fit_the_sums_and_the_rows(game):
    assert len(game.outcomes) <= MAX_OUTCOMES and len(game.activities) <= MAX_ACTIVITIES
    assert BaseHandResult.__annotations__.keys() <= set(engine_of(game).hand_columns)
    assert engine_of(game).view_type.__repr__ is not object.__repr__


@each_game
def test_its_options_are_described_and_in_the_manual(game):
    assert all(field.description for field in game.rules.model_fields.values())
    assert [
        name for name in [*game.rules.model_fields, *game.presets] if f"`{name}`" not in MANUAL
    ] == []


def test_a_choice_must_count_from_zero_in_order():
    with pytest.raises(TypeError, match="SAME must be 0"):
        Choice("Dealer", {"SAME": 1, "OTHER": 0})


def test_a_null_is_never_counted_in_another_cell():
    with pytest.raises(ValueError, match="null"):
        rows._cells(np.zeros((3, 3)), np.array([1]), np.array([-1]))
