"""The melds on the table: what is a meld, what fits one, and what cards count.

Within runs, a high ace moves up to the spare bit above its king, so that shifts find Q-K-A as they
find any other run.
"""

from typing import NamedTuple

from ginsim.cards.melds import Melds, fourth_cards, is_run, is_set, run_cards, set_cards
from ginsim.cards.sets import DECK, EACH_SUIT, SUIT_BITS, points
from ginsim.jit.bits import count_bits, each_bit, highest_bit, lowest_bit
from ginsim.jit.kernels import kernel

ACES = EACH_SUIT
ACE_RISE = 13
HIGH_ACES = ACES << ACE_RISE
_HIGH_ACE_EXTRA = 14


class Layout(NamedTuple):
    """The cards in runs, the lowest of each run (since two may touch), and the cards in sets."""

    runs: int
    starts: int
    sets: int
    aces_high: bool


@kernel
def raised(cards: int, aces: int) -> int:
    """The cards, with those among `aces` moved above their kings."""
    return cards & ~aces | (cards & aces) << ACE_RISE


@kernel
def lowered(places: int) -> int:
    """The cards at these places in runs."""
    return (places | (places & HIGH_ACES) >> ACE_RISE) & DECK


@kernel
def places_of(cards: int, aces_high: bool) -> int:
    """Every place in a run that the cards could take."""
    return cards | (cards & ACES * aces_high) << ACE_RISE


@kernel
def as_run(cards: int, aces_high: bool) -> int:
    """The places of the cards in one run: an ace is high if its king is there."""
    return raised(cards, cards << 1 >> ACE_RISE & ACES * aces_high)


@kernel
def is_meld(cards: int, aces_high: bool) -> bool:
    """Whether the cards are exactly one set or run."""
    return is_set(cards) or is_run(as_run(cards, aces_high))


@kernel
def held_value(cards: int, aces_high: bool) -> int:
    """What cards count in a hand or in sets."""
    return points(cards) + _HIGH_ACE_EXTRA * count_bits(cards & ACES * aces_high)


@kernel
def run_value(places: int) -> int:
    """What cards count at these places in runs."""
    return points(lowered(places)) + _HIGH_ACE_EXTRA * count_bits(places & HIGH_ACES)


@kernel
def value_in(cards: int, meld: int, aces_high: bool) -> int:
    """What cards count as part of this meld."""
    if is_set(meld):
        return held_value(cards, aces_high)
    return run_value(as_run(meld, aces_high) & places_of(cards, aces_high))


@kernel
def table_cards(layout: Layout) -> int:
    """Every card on the table."""
    return lowered(layout.runs) | layout.sets


@kernel
def with_meld(layout: Layout, meld: int) -> Layout:
    """The table once this meld lies on it, new or grown."""
    if is_set(meld):
        return Layout(layout.runs, layout.starts, layout.sets | meld, layout.aces_high)
    run = as_run(meld, layout.aces_high)
    starts = layout.starts & ~(run | meld) | run & -run
    return Layout(layout.runs & ~meld | run, starts, layout.sets, layout.aces_high)


@kernel
def run_from(places: int, start: int) -> int:
    """The unbroken row of places that begins at `start`."""
    return places & ~(places + (1 << start))


@kernel
def run_at(layout: Layout, place: int) -> int:
    """The cards of the run on the table that covers this place."""
    start = highest_bit(layout.starts & (2 << place) - 1)
    return lowered(run_from(layout.runs & ~layout.starts | 1 << start, start))


@kernel
def meld_holding(layout: Layout, card: int) -> int:
    """The meld in which a card of the table lies."""
    if layout.sets >> card & 1:
        return layout.sets & EACH_SUIT << card % SUIT_BITS
    return run_at(layout, lowest_bit(layout.runs & places_of(1 << card, layout.aces_high)))


@kernel
def table_melds(layout: Layout) -> list[int]:
    """Each run on the table, and then each set."""
    found = [run_at(layout, start) for start in each_bit(layout.starts)]
    rest = layout.sets
    while rest:
        found.append(meld_holding(layout, lowest_bit(rest)))
        rest &= ~found[-1]
    return found


@kernel
def fitting(layout: Layout) -> int:
    """The cards that could be laid off as the table stands."""
    ends = (layout.runs << 1 | layout.runs >> 1) & places_of(DECK, layout.aces_high)
    return (lowered(ends) | fourth_cards(Melds(0, layout.sets))) & ~table_cards(layout)


@kernel
def meldable(hand: int, aces_high: bool) -> int:
    """The cards that form a meld with two others of the hand."""
    return lowered(run_cards(places_of(hand, aces_high))) | set_cards(hand)


@kernel
def playable(hand: int, layout: Layout) -> int:
    """The cards that could each reach the table, in a meld or at the end of a chain of layoffs."""
    in_runs = lowered(run_cards(places_of(hand, layout.aces_high) | layout.runs))
    return hand & (in_runs | set_cards(hand | layout.sets))
