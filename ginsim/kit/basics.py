"""The kit's calls on single cards and sets of cards, for every game."""

from collections.abc import Callable, Iterable
from typing import Any

from numba import literally, types
from numba.extending import overload

from ginsim.cards import notation
from ginsim.cards import sets as card_sets
from ginsim.cards.sets import DECK, EACH_SUIT, NO_CARD, ONE_SUIT, SUIT_BITS, Card, Cards, is_card
from ginsim.jit.bits import count_bits, each_bit, listed_bits, lowest_bit
from ginsim.jit.kernels import jitable, kernel
from ginsim.kit.calls import kit_call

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
    "from_index",
    "has",
    "highest",
    "index",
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


@kit_call
@kernel
def mask(card: Card) -> int:
    """The set that holds just this card."""
    if not is_card(card):
        raise ValueError("expected a card, but got a set of cards, NO_CARD or another int")
    return 1 << card


@kit_call
@kernel
def checked(cards: Cards) -> int:
    """The same set, or a ValueError if the int is not a set of cards."""
    if cards & ~DECK:
        raise ValueError("expected a set of cards, but got an int with bits that are no card")
    return cards


def cards(cards: Cards) -> Iterable[int]:
    """Each card of a set: clubs, diamonds, hearts, spades, and ace to king within a suit."""
    return listed_bits(checked(cards))


overload(cards, strict=False, inline="always")(lambda cards: lambda cards: each_bit(checked(cards)))
cards = kit_call(cards)


@kit_call
@kernel
def count(cards: Cards) -> int:
    """How many cards a set has."""
    return count_bits(checked(cards))


@kit_call
@kernel
def has(cards: Cards, card: Card) -> bool:
    """Whether a set holds a card."""
    return checked(cards) & mask(card) != 0


@kit_call
@kernel
def card(rank: int, suit: int) -> int:
    """The card of a rank (ace 1 to king 13) and a suit (CLUBS, DIAMONDS, HEARTS or SPADES)."""
    if not (1 <= rank <= 13 and 0 <= suit <= 3):
        raise ValueError("card() needs a rank from 1 to 13 and a suit from 0 to 3")
    return suit * SUIT_BITS + rank - 1


@kit_call
@kernel
def rank(card: Card) -> int:
    """A card's rank, from 1 for an ace to 13 for a king."""
    return lowest_bit(mask(card)) % SUIT_BITS + 1


@kit_call
@kernel
def suit(card: Card) -> int:
    """A card's suit: CLUBS, DIAMONDS, HEARTS or SPADES, which are 0 to 3."""
    return lowest_bit(mask(card)) // SUIT_BITS


@kit_call
@kernel
def index(card: Card) -> int:
    """A card's number from 0 to 51, which is suit * 13 + rank - 1, for arrays with no gaps."""
    return suit(card) * 13 + rank(card) - 1


@kit_call
@kernel
def from_index(index: int) -> int:
    """The card that has this `index`."""
    if not 0 <= index < 52:
        raise ValueError("from_index() needs a number from 0 to 51")
    return card(index % 13 + 1, index // 13)


@kit_call
@kernel
def value(card: Card) -> int:
    """What a card counts: ace 1, pictures 10."""
    return min(rank(card), 10)


@kit_call
@kernel
def points(cards: Cards) -> int:
    """The total value of a set."""
    return card_sets.points(checked(cards))


@kit_call
@kernel
def of_rank(rank: int) -> int:
    """The four cards of a rank."""
    return EACH_SUIT << card(rank, 0)


@kit_call
@kernel
def of_suit(suit: int) -> int:
    """The thirteen cards of a suit."""
    return ONE_SUIT << card(1, suit)


@kit_call
@kernel
def neighbours(card: Card) -> int:
    """The cards that could share a three-card meld with it: its rank, and two ranks each way."""
    own = mask(card)
    nearby = own << 1 | own << 2 | own >> 1 | own >> 2
    return (nearby | EACH_SUIT << card % SUIT_BITS) & DECK & ~own


@kit_call
@kernel
def highest(cards: Cards) -> int:
    """The cards of a set that have its highest value."""
    return card_sets.most_valuable(checked(cards))[1]


@kit_call
@kernel
def nth(cards: Cards, index: int) -> int:
    """Card number `index` of a set, from 0, in the order of `cards`."""
    if not 0 <= index < count(cards):
        raise IndexError("the set has too few cards")
    return card_sets.nth_card(cards, index) if index else lowest_bit(cards)


@kit_call
@kernel
def first(cards: Cards) -> int:
    """The first card of a set, in the order of `cards`."""
    return nth(cards, 0)


@jitable
def random_card(view: Any, cards: Cards) -> int:
    """One card of a set, each as likely, by the view's random stream."""
    among = checked(cards)
    return nth(among, view.random_below(max(count(among), 1)))


@jitable
def best_by(among: Cards, cost: Callable[..., Any], *arguments: Any) -> int:
    """The card with the lowest `cost(card, *arguments)`, a number or tuple; the first on a tie."""
    choice = checked(among)
    best = first(choice)
    least = cost(best, *arguments)
    for other in cards(choice & choice - 1):
        price = cost(other, *arguments)
        if price < least:
            best, least = other, price
    return best


best_by.calls_back = True  # type: ignore[attr-defined]  # So it is compiled as a part of the bot.


@jitable
def show(cards: Cards) -> str:
    """A set as text, such as `As 9c Td`."""
    return notation.show_cards(checked(cards))


@jitable
def show_card(card: Card) -> str:
    """A card as text."""
    return notation.show_card(first(mask(card)))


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
