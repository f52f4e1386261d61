"""Cards as ints and sets of cards as bit masks: 16 bits a suit, the ace lowest in each."""

from typing import Annotated

from ginsim.jit.bits import count_bits, highest_bit
from ginsim.jit.kernels import jitable, kernel

Card = Annotated[int, "a card"]
"""A parameter of the kit for which a bot may also give a card's name."""
Cards = Annotated[int, "a set of cards"]
"""A parameter of the kit for which a bot may also give names, or any collection of cards."""

NO_CARD = -1
SUIT_BITS = 16
ONE_SUIT = 0x1FFF
EACH_SUIT = 0x0001_0001_0001_0001
"""The four aces. Multiplying ranks by it gives those ranks in every suit."""
DECK = ONE_SUIT * EACH_SUIT
TEN_POINT_RANKS = 0x1E00


def _ranks_whose_value_has(bit: int) -> int:
    return sum(EACH_SUIT << rank for rank in range(13) if min(rank + 1, 10) & bit)


_ONES, _TWOS, _FOURS, _EIGHTS = (_ranks_whose_value_has(bit) for bit in (1, 2, 4, 8))


@jitable
def is_card(card: int) -> bool:
    """Whether this int stands for a card."""
    return 0 <= card < 64 and DECK >> card & 1 == 1


@kernel
def points(cards: int) -> int:
    """The cards' total value: ace 1, pictures 10."""
    return (
        count_bits(cards & _ONES)
        + 2 * count_bits(cards & _TWOS)
        + 4 * count_bits(cards & _FOURS)
        + 8 * count_bits(cards & _EIGHTS)
    )


@kernel
def nth_card(cards: int, index: int) -> int:
    """Card number `index` of a set that has more, from 0. Halving needs no branch to guess."""
    card = 0
    for half in (32, 16, 8, 4, 2, 1):
        card += half * (count_bits(cards & (1 << card + half) - 1) <= index)
    return card


@kernel
def ranks_in(cards: int) -> int:
    """The ranks that occur, as 13 bits."""
    cards |= cards >> 2 * SUIT_BITS
    return (cards | cards >> SUIT_BITS) & ONE_SUIT


@kernel
def most_valuable(cards: int) -> tuple[int, int]:
    """The highest value among the cards (0 if there are none), and the cards that have it."""
    value = min(highest_bit(ranks_in(cards)) + 1, 10)
    ranks = TEN_POINT_RANKS if value == 10 else 1 << value >> 1
    return value, cards & ranks * EACH_SUIT
