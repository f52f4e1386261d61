"""The kit's calls on single cards and sets of cards, for every game."""

from collections.abc import Callable, Iterable
from typing import Any

from numba import literally, types
from numba.extending import overload

from ginsim.cards import notation
from ginsim.cards import sets as card_sets
from ginsim.cards.sets import DECK, EACH_SUIT, NO_CARD, ONE_SUIT, SUIT_BITS, is_card
from ginsim.jit.bits import count_bits, each_bit, listed_bits, lowest_bit
from ginsim.jit.kernels import jitable, kernel

__all__ = [
    "CLUBS",
    "DECK",
    "DIAMONDS",
    "HEARTS",
    "NO_CARD",
    "SPADES",
    "best_by",
    "card",
    "cards",
    "count",
    "first",
    "has",
    "highest",
    "mask",
    "neighbours",
    "nth",
    "of_rank",
    "of_suit",
    "parse",
    "parse_card",
    "points",
    "random_card",
    "rank",
    "show",
    "show_card",
    "suit",
    "value",
]

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)


@kernel
def mask(card: int) -> int:
    """The set that holds just this card."""
    if not is_card(card):
        raise ValueError("expected a card, but got a set of cards, NO_CARD or another int")
    return 1 << card


@kernel
def checked(cards: int) -> int:
    """The same set, or a ValueError if the int is not a set of cards."""
    if cards & ~DECK:
        raise ValueError("expected a set of cards, but got an int with bits that are no card")
    return cards


def cards(cards: int) -> Iterable[int]:
    """Each card of a set: clubs, diamonds, hearts, spades, and ace to king within a suit."""
    return listed_bits(checked(cards))


overload(cards, strict=False, inline="always")(lambda cards: lambda cards: each_bit(checked(cards)))


@kernel
def count(cards: int) -> int:
    """How many cards a set has."""
    return count_bits(checked(cards))


@kernel
def has(cards: int, card: int) -> bool:
    """Whether a set holds a card."""
    return checked(cards) & mask(card) != 0


@kernel
def card(rank: int, suit: int) -> int:
    """The card of a rank (ace 1 to king 13) and a suit (CLUBS, DIAMONDS, HEARTS or SPADES)."""
    if not (1 <= rank <= 13 and 0 <= suit <= 3):
        raise ValueError("card() needs a rank from 1 to 13 and a suit from 0 to 3")
    return suit * SUIT_BITS + rank - 1


@kernel
def rank(card: int) -> int:
    """A card's rank, from 1 for an ace to 13 for a king."""
    return lowest_bit(mask(card)) % SUIT_BITS + 1


@kernel
def suit(card: int) -> int:
    """A card's suit: CLUBS, DIAMONDS, HEARTS or SPADES, which are 0 to 3."""
    return lowest_bit(mask(card)) // SUIT_BITS


@kernel
def value(card: int) -> int:
    """What a card counts: ace 1, pictures 10."""
    return min(rank(card), 10)


@kernel
def points(cards: int) -> int:
    """The total value of a set."""
    return card_sets.points(checked(cards))


@kernel
def of_rank(rank: int) -> int:
    """The four cards of a rank."""
    return EACH_SUIT << card(rank, 0)


@kernel
def of_suit(suit: int) -> int:
    """The thirteen cards of a suit."""
    return ONE_SUIT << card(1, suit)


@kernel
def neighbours(card: int) -> int:
    """The cards that could share a three-card meld with it: its rank, and two ranks each way."""
    own = mask(card)
    nearby = own << 1 | own << 2 | own >> 1 | own >> 2
    return (nearby | EACH_SUIT << card % SUIT_BITS) & DECK & ~own


@kernel
def highest(cards: int) -> int:
    """The cards of a set that have its highest value."""
    return card_sets.most_valuable(checked(cards))[1]


@kernel
def nth(cards: int, index: int) -> int:
    """Card number `index` of a set, from 0, in the order of `cards`."""
    if not 0 <= index < count(cards):
        raise IndexError("the set has too few cards")
    return card_sets.nth_card(cards, index) if index else lowest_bit(cards)


@kernel
def first(cards: int) -> int:
    """The first card of a set, in the order of `cards`."""
    return nth(cards, 0)


@jitable
def random_card(view: Any, cards: int) -> int:
    """One card of a set, each as likely, by the view's random stream."""
    return nth(cards, view.random_below(max(count(cards), 1)))


@jitable
def best_by(among: int, cost: Callable[..., Any], *arguments: Any) -> int:
    """The card with the lowest `cost(card, *arguments)`, a number or tuple; the first on a tie."""
    best = first(among)
    least = cost(best, *arguments)
    for other in cards(among & among - 1):
        price = cost(other, *arguments)
        if price < least:
            best, least = other, price
    return best


best_by.calls_back = True  # type: ignore[attr-defined]  # So it is compiled as a part of the bot.


@jitable
def show(cards: int) -> str:
    """A set as text, such as `As 9c Td`."""
    return notation.show_cards(checked(cards))


@jitable
def show_card(card: int) -> str:
    """A card as text."""
    mask(card)
    return notation.show_card(card)


def parse(text: str) -> int:
    """The set that a text such as `As Td 9c` names. Compiled code needs a constant text."""
    return notation.parse_cards(text)


def parse_card(text: str) -> int:
    """The card that a text such as `Td` names. Compiled code needs a constant text."""
    return notation.parse_card(text)


def _parse_while_compiling(parser: Callable[[str], int]) -> None:
    def choose(text: Any) -> Any:
        if not isinstance(text, types.StringLiteral):
            return lambda text: literally(text)
        parsed = parser(text.literal_value)
        return lambda text: parsed

    overload(parser, strict=False, prefer_literal=True)(choose)


_parse_while_compiling(parse)
_parse_while_compiling(parse_card)
