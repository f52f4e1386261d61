"""Runs, sets, least deadwood and layoffs.

A card matters to the search only if both a run and a set could use it. So every arrangement worth
having comes from one subset of those contested cards going to the runs, and most hands have none.
"""

from typing import NamedTuple

from ginsim.cards.sets import EACH_SUIT, ONE_SUIT, SUIT_BITS, most_valuable, points, ranks_in
from ginsim.jit.bits import count_bits, each_bit, each_subset
from ginsim.jit.kernels import kernel

_WORSE_THAN_ANY = 1 << 30


class Melds(NamedTuple):
    """An arrangement: the cards that lie in runs, and those that lie in sets."""

    runs: int
    sets: int


@kernel
def run_cards(cards: int) -> int:
    """The cards that are in a sequence of three or more."""
    starts = cards & cards >> 1 & cards >> 2
    return starts | starts << 1 | starts << 2


@kernel
def run_gaps(cards: int) -> int:
    """The places, on a card or not, that would make a sequence of three with two of these."""
    return cards << 1 & cards << 2 | cards << 1 & cards >> 1 | cards >> 1 & cards >> 2


@kernel
def set_cards(cards: int) -> int:
    """The cards whose rank occurs three or four times."""
    both, either = cards & cards >> 2 * SUIT_BITS, cards | cards >> 2 * SUIT_BITS
    ranks = (both & either >> SUIT_BITS | either & both >> SUIT_BITS) & ONE_SUIT
    return cards & ranks * EACH_SUIT


@kernel
def paired_ranks(cards: int) -> int:
    """Every card of the ranks that occur twice or more."""
    both, either = cards & cards >> 2 * SUIT_BITS, cards | cards >> 2 * SUIT_BITS
    return ((both | both >> SUIT_BITS | either & either >> SUIT_BITS) & ONE_SUIT) * EACH_SUIT


@kernel
def contested(hand: int) -> int:
    """The cards that could go in a run or in a set."""
    return run_cards(hand) & set_cards(hand)


@kernel
def arrange(hand: int, for_runs: int) -> Melds:
    """The fullest arrangement in which no set uses a card of `for_runs`."""
    sets = set_cards(hand & ~for_runs)
    return Melds(run_cards(hand & ~sets), sets)


@kernel
def unmelded(hand: int, melds: Melds) -> int:
    """The cards that the arrangement leaves loose."""
    return hand & ~(melds.runs | melds.sets)


@kernel
def deadwood(hand: int) -> int:
    """The least total value that any arrangement leaves loose."""
    least = _WORSE_THAN_ANY
    for for_runs in each_subset(contested(hand)):
        least = min(least, points(unmelded(hand, arrange(hand, for_runs))))
    return least


@kernel
def deadwood_floor(hand: int) -> int:
    """A quick lower bound on the deadwood: the value of the cards that fit no meld at all."""
    return points(hand & ~(run_cards(hand) | set_cards(hand)))


@kernel
def best_discards(hand: int, allowed: int) -> tuple[int, int]:
    """The least deadwood after discarding one of `allowed`, and every card that reaches it."""
    keeping_all, least, cards = _WORSE_THAN_ANY, _WORSE_THAN_ANY, 0
    for for_runs in each_subset(contested(hand)):
        loose = unmelded(hand, arrange(hand, for_runs))
        total = points(loose)
        value, highest = most_valuable(loose & allowed)
        keeping_all = min(keeping_all, total)
        if total - value <= least:
            cards = highest if total - value < least else cards | highest
            least = total - value
    if least < keeping_all:
        return least, cards
    # No loose card gains anything, so a card from a meld may be as good.
    least, cards = _WORSE_THAN_ANY, 0
    for card in each_bit(hand & allowed):
        left = deadwood(hand & ~(1 << card))
        if left <= least:
            cards = 1 << card if left < least else cards | 1 << card
            least = left
    return least, cards


@kernel
def fourth_cards(melds: Melds) -> int:
    """The cards that would make a set of three into a set of four."""
    return ranks_in(melds.sets) * EACH_SUIT & ~melds.sets


@kernel
def fitting_cards(melds: Melds) -> int:
    """A mask that, among cards outside the melds, picks those that could be laid off directly."""
    return melds.runs << 1 | melds.runs >> 1 | fourth_cards(melds)


@kernel
def safest_melds(hand: int, unseen: int) -> Melds:
    """A least-deadwood arrangement on which the fewest points of `unseen` fit directly."""
    best, least = Melds(0, 0), (_WORSE_THAN_ANY, 0)
    for for_runs in each_subset(contested(hand)):
        melds = arrange(hand, for_runs)
        cost = points(unmelded(hand, melds)), points(fitting_cards(melds) & unseen)
        if cost < least:
            best, least = melds, cost
    return best


@kernel
def layoffs(loose: int, on: Melds) -> int:
    """The loose cards that can be laid off on another player's melds, chains included."""
    return loose & (run_cards(loose | on.runs) | fourth_cards(on))


@kernel
def best_defence(hand: int, on: Melds) -> Melds:
    """The melds that leave the least deadwood once the rest is laid off, with fewest layoffs."""
    best, least = Melds(0, 0), (_WORSE_THAN_ANY, 0)
    for for_runs in each_subset(set_cards(hand) & run_cards(hand | on.runs)):
        melds = arrange(hand, for_runs)
        loose = unmelded(hand, melds)
        laid_off = layoffs(loose, on)
        cost = points(loose & ~laid_off), points(laid_off)
        if cost < least:
            best, least = melds, cost
    return best


@kernel
def is_run(cards: int) -> bool:
    """Whether the cards are exactly one sequence of three or more in a suit."""
    return count_bits(cards) >= 3 and count_bits(cards & ~(cards << 1)) == 1


@kernel
def is_set(cards: int) -> bool:
    """Whether the cards are three or four of one rank."""
    return count_bits(cards) >= 3 and count_bits(ranks_in(cards)) == 1


@kernel
def separate(melds: Melds) -> list[int]:
    """Each run, whole, and then each set."""
    found = []
    for start in each_bit(melds.runs & ~(melds.runs << 1)):
        # Adding its lowest card carries through the run, and clears it.
        found.append(melds.runs & ~(melds.runs + (1 << start)))
    for rank in each_bit(ranks_in(melds.sets)):
        found.append(melds.sets & EACH_SUIT << rank)
    return found
