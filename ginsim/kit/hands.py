"""The kit's calls that judge a gin rummy hand: deadwood, melds, discards and outs."""

from ginsim.cards import melds as solver
from ginsim.cards.sets import Card, Cards, points
from ginsim.games.gin.view import View
from ginsim.jit.bits import each_bit, each_subset, lowest_bit
from ginsim.jit.kernels import jitable, kernel
from ginsim.kit.basics import checked, count, first, highest, mask
from ginsim.kit.calls import kit_call

_MAX_CARDS = 16


@kernel
def _hand(hand: int) -> int:
    if count(hand) > _MAX_CARDS:
        raise ValueError("a hand to arrange may have at most 16 cards")
    return hand


@kernel
def _with(hand: int, card: int) -> int:
    if hand & mask(card):
        raise ValueError("the card to add is already in the hand")
    return _hand(hand | 1 << card)


@kit_call
@kernel
def deadwood(hand: Cards) -> int:
    """The least total value that any arrangement of these cards leaves loose."""
    return solver.deadwood(_hand(hand))


@kit_call
@kernel
def melds(hand: Cards) -> list[int]:
    """The melds of a least-deadwood arrangement, each a set of cards."""
    return solver.separate(solver.safest_melds(_hand(hand), 0))


@kit_call
@kernel
def loose(hand: Cards) -> int:
    """The cards that `melds` leaves out."""
    return solver.unmelded(hand, solver.safest_melds(_hand(hand), 0))


@kit_call
@kernel
def arrangements(hand: Cards) -> list[solver.Melds]:
    """Every least-deadwood arrangement, as the cards in its `runs` and those in its `sets`."""
    least = deadwood(hand)
    found = [solver.Melds(0, 0) for _ in range(0)]
    for for_runs in each_subset(solver.contested(hand)):
        option = solver.arrange(hand, for_runs)
        if points(solver.unmelded(hand, option)) == least and option not in found:
            found.append(option)
    return found


@kit_call
@kernel
def deadwood_after(hand: Cards, discard: Card) -> int:
    """The deadwood that is left after discarding this card."""
    if not hand & mask(discard):
        raise ValueError("the card to discard is not in the hand")
    return deadwood(hand & ~(1 << discard))


@kit_call
@kernel
def deadwood_with(hand: Cards, card: Card) -> int:
    """The deadwood after drawing this card and making the best discard, which may be the card."""
    held = _with(hand, card)
    return solver.best_discards(held, held)[0]


@kit_call
@kernel
def improves(hand: Cards, card: Card) -> bool:
    """Whether drawing this card and making the best discard lowers the deadwood."""
    return deadwood_with(hand, card) < solver.deadwood(hand)


@kit_call
@kernel
def makes_meld(hand: Cards, card: Card) -> bool:
    """Whether the card forms a run or set with two of the hand, even if that gains nothing."""
    held = _with(hand, card)
    return (solver.run_cards(held) | solver.set_cards(held)) >> card & 1 == 1


@kit_call
@kernel
def outs(hand: Cards, among: Cards) -> int:
    """The cards of `among` that would make a meld and lower the deadwood."""
    others = checked(among) & ~hand
    if others:
        _with(hand, lowest_bit(others))  # The checks are the same for every card.
    melding = others & (solver.run_gaps(hand) | solver.paired_ranks(hand))
    # A meld with two cards that fit no other is a sure gain, if a third is left to discard.
    free = hand & ~(solver.run_cards(hand) | solver.set_cards(hand))
    found = others & (solver.run_gaps(free) | solver.paired_ranks(free)) if count(free) > 2 else 0
    now = solver.deadwood(hand) if melding & ~found else 0
    for card in each_bit(melding & ~found):
        if solver.best_discards(hand | 1 << card, hand | 1 << card)[0] < now:
            found |= 1 << card
    return found


@kit_call
@kernel
def best_discards(hand: Cards, among: Cards) -> int:
    """Every card of `among` whose discard leaves the least deadwood."""
    return solver.best_discards(_hand(hand), checked(among))[1]


@kernel
def _best_discard(hand: int, among: int) -> int:
    return first(highest(best_discards(hand, among)))


@kit_call
@jitable
def best_discard(view: View) -> int:
    """A legal discard that leaves the least deadwood: the most valuable such card."""
    return _best_discard(view.hand, view.legal_discards)
