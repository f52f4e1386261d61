"""Reads cards as people type them, and writes them as `As Td 9c`."""

import re
import unicodedata

from ginsim.cards.sets import SUIT_BITS
from ginsim.errors import InputError
from ginsim.jit.kernels import jitable

RANKS = "A23456789TJQK"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"

_SYMBOLS = str.maketrans(SUIT_SYMBOLS + "♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f\ufeff\u200b")
_SEPARATORS = re.compile(r"""[\s,;|/\-\[\](){}'"‘’“”]+""")  # noqa: RUF001
_CARD = re.compile(r"(10|[a2-9tjqk])([cdhs])")


def parse_cards(text: str) -> int:
    """The set of cards in `text`. `As`, `AS`, `A♠`, `10d`, commas and no spaces all read."""
    cards = 0
    for card in parse_sequence(text):
        cards |= 1 << card
    return cards


def parse_sequence(text: str) -> list[int]:
    """The cards in `text`, in order. None may occur twice."""
    if not isinstance(text, str):
        raise InputError(f"Cards are given as one text, such as 'As Td 9c', not as {text!r}.")
    found: list[int] = []
    for word in _SEPARATORS.split(unicodedata.normalize("NFKC", text)):
        plain = word.translate(_SYMBOLS).lower()
        if _CARD.sub("", plain):
            raise InputError(
                f"{word!r} is not a card. Write a rank (A, 2-9, T or 10, J, Q, K) and then a suit "
                "(c, d, h, s), as in 'As Td 9c'."
            )
        for rank, suit in _CARD.findall(plain):
            card = SUITS.index(suit) * SUIT_BITS + RANKS.index(rank.replace("10", "T").upper())
            if card in found:
                raise InputError(f"{show_card(card)} appears twice in {text!r}.")
            found.append(card)
    return found


def parse_card(text: str) -> int:
    """The one card in `text`."""
    cards = parse_sequence(text)
    if len(cards) != 1:
        raise InputError(f"Expected one card, but {text!r} has {len(cards)}.")
    return cards[0]


@jitable
def show_card(card: int) -> str:
    """A card as text, such as `Td`."""
    return RANKS[card % SUIT_BITS] + SUITS[card // SUIT_BITS]


@jitable
def show_cards(cards: int) -> str:
    """A set of cards as text, by rank and then by suit."""
    shown = ""
    for rank in range(13):
        for card in range(rank, 4 * SUIT_BITS, SUIT_BITS):
            if cards >> card & 1:
                shown += " " + show_card(card)
    return shown[1:]
