"""The kit's calls that judge a gin rummy hand: deadwood, melds, discards and outs."""

from ginsim.cards import melds as solver
from ginsim.cards.sets import points
from ginsim.games.gin.view import View
from ginsim.jit.bits import each_bit, each_subset
from ginsim.jit.kernels import jitable, kernel
from ginsim.kit.basics import checked, count, first, highest, mask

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


@kernel
def deadwood(hand: int) -> int:
    """The least total value that any arrangement of these cards leaves loose."""
    return solver.deadwood(_hand(hand))


@kernel
def melds(hand: int) -> list[int]:
    """The melds of a least-deadwood arrangement, each a set of cards."""
    return solver.separate(solver.safest_melds(_hand(hand), 0))


@kernel
def loose(hand: int) -> int:
    """The cards that `melds` leaves out."""
    return solver.unmelded(hand, solver.safest_melds(_hand(hand), 0))


@kernel
def arrangements(hand: int) -> list[solver.Melds]:
    """Every least-deadwood arrangement, as the cards in its `runs` and those in its `sets`."""
    least = deadwood(hand)
    found = [solver.Melds(0, 0) for _ in range(0)]
    for for_runs in each_subset(solver.contested(hand)):
        option = solver.arrange(hand, for_runs)
        if points(solver.unmelded(hand, option)) == least and option not in found:
            found.append(option)
    return found


@kernel
def deadwood_after(hand: int, discard: int) -> int:
    """The deadwood that is left after discarding this card."""
    if not hand & mask(discard):
        raise ValueError("the card to discard is not in the hand")
    return deadwood(hand & ~(1 << discard))


@kernel
def deadwood_with(hand: int, card: int) -> int:
    """The deadwood after drawing this card and making the best discard, which may be the card."""
    held = _with(hand, card)
    return solver.best_discards(held, held)[0]


@kernel
def improves(hand: int, card: int) -> bool:
    """Whether drawing this card and making the best discard lowers the deadwood."""
    return deadwood_with(hand, card) < solver.deadwood(hand)


@kernel
def makes_meld(hand: int, card: int) -> bool:
    """Whether the card forms a run or set with two of the hand, even if that gains nothing."""
    held = _with(hand, card)
    return (solver.run_cards(held) | solver.set_cards(held)) >> card & 1 == 1


@kernel
def outs(hand: int, among: int) -> int:
    """The cards of `among` that would make a meld and lower the deadwood."""
    found = 0
    for card in each_bit(checked(among) & ~hand):
        if makes_meld(hand, card) and improves(hand, card):
            found |= 1 << card
    return found


@kernel
def best_discards(hand: int, among: int) -> int:
    """Every card of `among` whose discard leaves the least deadwood."""
    return solver.best_discards(_hand(hand), checked(among))[1]


@kernel
def _best_discard(hand: int, among: int) -> int:
    return first(highest(best_discards(hand, among)))


@jitable
def best_discard(view: View) -> int:
    """A legal discard that leaves the least deadwood: the most valuable such card."""
    return _best_discard(view.hand, view.legal_discards)
