import pytest
from support.exhaustive import PACK

from ginsim import InputError
from ginsim.cards.notation import parse_card, parse_cards, show_card, show_cards


def test_every_card_reads_back():
    assert [show_card(parse_card(card)) for card in PACK] == PACK


@pytest.mark.parametrize(
    "text",
    [
        "As Td 9c",
        "AS TD 9C",
        "as, 10d,9c",
        "A♠ 10♦ 9♣",
        "A♠️ T♦️ 9♣️",
        "A♤ T♢ 9♧",
        "AsTd9c",
        "SA DT C9",
        "♠A ♦10 ♣9",
        "sAd10c9",
        "As d10 9 c",
        "ace of spades, Ten of Diamonds and the 9 of ♣",
        "ace_of_spades ten-of-diamonds NineOfClubs",
        "spade ace, diamond ten, club nine",
        "\ufeffAs\u00a0Td\t9c\r\n",
        "['As', 'Td', '9c']",
    ],
)
def test_cards_read_as_people_type_them(text):
    assert show_cards(parse_cards(text)) == "As 9c Td"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("As 1d", "'1d'"),
        ("As Tx", "'Tx'"),
        ("11s", "'11s'"),
        ("K", "'K' is not a card: it has no suit"),
        ("h 7s 8", "'h' is not a card: it has no rank"),
        ("♠AKQ", "don't pair up"),
        ("♠ A K ♥", "unclear which suit goes with 'K'"),
        ("As 2d A♠", "As appears"),
    ],
)
def test_a_bad_card_is_named(text, named):
    with pytest.raises(InputError, match=named):
        parse_cards(text)
