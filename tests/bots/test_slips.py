"""The notices on what looks wrong in a strategy's source."""

from pathlib import Path

import pytest
from support.runs import bot

import ginsim
from ginsim import kit
from ginsim.bots.loading import loader
from ginsim.bots.slips import slips
from ginsim.bots.strategy import Strategy
from ginsim.games.gin.engine import GinEngine


def slips_of(top="", knock="return True"):
    module, source, _ = loader.read(Path(bot("mine.py", top, knock=knock)).absolute(), id)
    return slips(Strategy("mine", module, GinEngine), source)


@pytest.mark.parametrize(
    "line",
    [
        "return view.upcard % 13 > 5",
        "return view.upcard // 13 == 1",
        "return divmod(view.upcard, 13)[0] > 0",
        "view.game_memory[0] %= 13",
        "return [card % 13 for card in kit.cards(view.hand)] == []",
    ],
)
def test_dividing_a_card_by_13_is_named_with_its_line(line):
    (found,) = slips_of("def other(c):\n    card = kit.index(c)", line)
    assert all(
        words in found for words in ("to 60, with gaps", "kit.index", "kit.rank", "kit.suit")
    )
    assert found.endswith(f"at mine.py, line 15: {line}")


@pytest.mark.parametrize(
    ("top", "knock"),
    [
        ("", "return kit.index(view.upcard) % 13 > 5"),
        ("", "place = kit.index(view.upcard)\nsame = place\nreturn same // 13 == 1"),
        ("", "return any(i % 13 for i in map(kit.index, kit.cards(view.hand)))"),
        ("", "return (kit.rank(view.upcard) + 1) % 13 > 0"),
        ("RANKS = [i % 13 for i in range(52)]", "return view.turn % 12 > 0"),
        ("def rank_of(i):\n    return i % 13", "return rank_of(kit.index(view.upcard)) > 5"),
        ("def place(c):\n    return kit.index(c)", "return place(view.upcard) % 13 > 5"),
        ("", "return '%d' % 13 == '13'  # card % 13"),
    ],
)
def test_an_index_or_a_rank_may_be_divided(top, knock):
    assert slips_of(top, knock) == []


def test_a_helper_is_looked_at_too():
    Path("_cards.py").write_text("def rank(card):\n    return card % 13\n")
    (found,) = slips_of("import _cards", "return _cards.rank(view.upcard) > 5")
    assert "_cards.py, line 2" in found


@pytest.mark.parametrize(
    "name", ["hand_end", "handEnded", "on_hand_end", "end_hand", "hand_eneded"]
)
def test_a_near_miss_is_named(name):
    (found,) = slips_of(f"def {name}(view):\n    pass")
    assert f"has {name}(), which nothing calls. Did you mean hand_ended?" in found
    assert "mine.py, line 2" in found


@pytest.mark.parametrize(
    ("top", "knock"),
    [
        ("def hand_end(view):\n    return True", "return hand_end(view)"),
        ("def hand_end(view):\n    pass\nhand_ended = hand_end", "return True"),
        ("def hand_size(view):\n    pass", "return True"),
        ("from ginsim.kit import best_discard as meld", "return True"),
    ],
)
def test_a_name_that_is_used_or_unlike_is_not(top, knock):
    assert slips_of(top, knock) == []


def test_a_run_and_check_say_both_of_a_class_from_python(capsys):
    class Mine:
        def draw(self, view):
            return view.upcard % 13 < 3

        def discard(self, view):
            return kit.best_discard(view)

        def knock(self, view):
            return eval("True")

        def hand_end(self, view):
            pass

    ginsim.match(Mine, "simple", games=2, jobs=1)
    said = capsys.readouterr().err
    assert "Mine may take cards for" in said and "return view.upcard % 13 < 3\n" in said
    assert "more of its lines" not in said and "Mine has hand_end()" in said
    found = [each for each in ginsim.check(Mine, jobs=1) if each.check == "source"]
    assert [each.status for each in found] == ["note", "note"]
