"""Finds all the cards that go with a set of cards at once, by shifting its bits."""

from ginsim import kit

_SUIT = 16
_ACES = 0x0001_0001_0001_0001
BELOW = tuple(_ACES * ((1 << max(value - 1, 0)) - 1) for value in range(11))
"""For each value, the cards that count less."""


def _other_suits(cards: int) -> tuple[int, int, int]:
    """The cards moved round by one, two and three suits."""
    clubs, diamonds = cards & kit.of_suit(kit.CLUBS), cards & kit.of_suit(kit.DIAMONDS)
    hearts = cards & kit.of_suit(kit.HEARTS)
    return (
        cards >> _SUIT | clubs << 3 * _SUIT,
        cards >> 2 * _SUIT | (clubs | diamonds) << 2 * _SUIT,
        cards >> 3 * _SUIT | (clubs | diamonds | hearts) << _SUIT,
    )


def melding(cards: int) -> int:
    """The cards that make a meld with two of these."""
    one, two, three = _other_suits(cards)
    runs = cards << 1 & (cards << 2 | cards >> 1) | cards >> 1 & cards >> 2
    return (runs | one & (two | three) | two & three) & kit.DECK


def fitting(cards: int) -> int:
    """The cards that extend a meld of three of these."""
    one, two, three = _other_suits(cards)
    starts = cards & cards >> 1 & cards >> 2
    return (starts << 3 | starts >> 1 | one & two & three) & kit.DECK


def near(cards: int) -> int:
    """The neighbours of any of these."""
    one, two, three = _other_suits(cards)
    return (cards << 1 | cards << 2 | cards >> 1 | cards >> 2 | one | two | three) & kit.DECK
