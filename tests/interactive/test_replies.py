from types import SimpleNamespace

import pytest

from ginsim import InputError, kit
from ginsim.interactive.replies import read_discard, read_draw, words_of

HAND = kit.parse("As 2s 3s 7c 7d 9h Th 4d Kc Qd 5c")
VIEW = SimpleNamespace(
    upcard=kit.parse_card("8h"), opening=False, hand=HAND, legal_discards=HAND, knock_limit=10
)


@pytest.mark.parametrize(
    ("line", "takes"),
    [("draw from the discard pile", True), ("take upcard", True), ("draw from the stock", False)],
)
def test_a_draw_in_words(line, takes):
    assert read_draw(words_of(line), VIEW) == [takes]


@pytest.mark.parametrize(
    ("read", "line"), [(read_draw, "draw pile"), (read_draw, "discard"), (read_discard, "t")]
)
def test_an_unclear_reply_makes_no_move(read, line):
    with pytest.raises(InputError):
        read(words_of(line), VIEW)


def test_a_discard_in_words():
    assert read_discard(words_of("discard the 10"), VIEW) == [kit.parse_card("Th")]
