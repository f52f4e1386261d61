"""The kit's calls that judge a hand of Rummy or 500 Rum: draws, plays, discards and outs."""

from ginsim.cards.melds import paired_ranks, run_gaps
from ginsim.cards.sets import DECK, Card, Cards, most_valuable
from ginsim.games.rummy import layout as geometry
from ginsim.games.rummy import legality, solver
from ginsim.games.rummy.layout import ACES, Layout, lowered, places_of, table_cards
from ginsim.games.rummy.legality import Turn
from ginsim.games.rummy.state import STOCK
from ginsim.games.rummy.view import View
from ginsim.jit.kernels import jitable, kernel
from ginsim.kit.basics import cards, checked, first, mask
from ginsim.kit.calls import kit_call


@kernel
def _off_table(hand: int, layout: Layout) -> int:
    if checked(hand) & table_cards(layout):
        raise ValueError("a hand can't hold a card that is on the table")
    return hand


@kernel
def _plan(hand: int, layout: Layout) -> solver.Plan:
    return solver.best_plan(_off_table(hand, layout), layout, 0)


@kernel
def _playable(hand: int, layout: Layout) -> int:
    return solver.planned(_plan(hand, layout))


@kernel
def _playable_points(hand: int, layout: Layout) -> int:
    return _plan(hand, layout).points


@kit_call
@jitable
def playable(view: View, hand: Cards) -> int:
    """The cards of a hand that put the most points on the table, in melds and layoffs."""
    return _playable(hand, view.layout)


@kit_call
@jitable
def playable_points(view: View, hand: Cards) -> int:
    """What the `playable` cards would count on the table."""
    return _playable_points(hand, view.layout)


@kit_call
@jitable
def loose(view: View, hand: Cards) -> int:
    """The cards of a hand that are not `playable`."""
    return ~playable(view, hand) & int(hand)


@kit_call
@jitable
def held_points(view: View, hand: Cards) -> int:
    """What cards count if they are still held at the end: an ace is 15 where aces may be high."""
    return geometry.held_value(checked(hand), view.rules.aces_high)


@kernel
def _can_go_out(hand: int, layout: Layout, must_discard: bool) -> bool:
    return solver.way_out(_off_table(hand, layout), layout, must_discard).points >= 0


@kit_call
@jitable
def can_go_out(view: View, hand: Cards) -> bool:
    """Whether melds, layoffs and a discard could empty a hand, `melds_per_turn` aside."""
    return _can_go_out(hand, view.layout, view.rules.must_discard)


@kit_call
@jitable
def best_draw(view: View) -> int:
    """The card of the pile that makes the most points playable, or STOCK if none adds any."""
    hand, layout = view.hand, view.layout
    best, most = STOCK, (_playable_points(hand, layout), 0)
    for card in cards(view.legal_takes):
        taken = view.pick_up(card)
        # Each pick-up includes the shallower ones, so the lesser set is the shallower.
        merit = _playable_points(hand | taken, layout), -taken
        if merit > most:
            best, most = card, merit
    return best


@kit_call
@jitable
def best_play(view: View) -> int:
    """The next play towards going out, or else towards the most points down; then DONE."""
    return legality.best_play(view.options)


@kit_call
@jitable
def legal_plays(view: View) -> list[int]:
    """Every meld and layoff that is legal now."""
    return legality.legal_plays(view.options)


@kernel
def _is_legal(turn: Turn, play: int) -> bool:
    return legality.flaw_in(turn, play) == legality.Flaw.NONE


@kit_call
@jitable
def is_legal(view: View, play: Cards) -> bool:
    """Whether a play, or DONE, is legal now."""
    return _is_legal(view.options, play)


@kit_call
@kernel
def layoff(card: Card, meld: Cards) -> int:
    """The play that lays a card off on one of `view.melds`."""
    return checked(meld) | mask(card)


@kernel
def _outs(hand: int, layout: Layout) -> int:
    row = places_of(_off_table(hand, layout), layout.aces_high) | layout.runs
    gaps = run_gaps(row)
    found = lowered(gaps & places_of(DECK, layout.aces_high)) | paired_ranks(hand | layout.sets)
    return found & ~hand & ~table_cards(layout)


@kit_call
@jitable
def outs(view: View, hand: Cards) -> int:
    """The cards, wherever they are, that could go on the table if they joined this hand."""
    return _outs(hand, view.layout)


@kernel
def _best_discard(hand: int, among: int, layout: Layout) -> int:
    spare = hand & ~_playable(hand, layout)
    row = places_of(spare, layout.aces_high)
    near = (row << 1 | row << 2 | row >> 1 | row >> 2) & row
    lone = spare & ~lowered(near) & ~paired_ranks(spare)
    choice = among & lone or among & spare or among
    return first(choice & ACES * layout.aces_high or most_valuable(choice)[1])


@kit_call
@jitable
def best_discard(view: View) -> int:
    """The dearest legal discard that is loose and, if possible, not two thirds of a meld."""
    return _best_discard(view.hand, view.legal_discards, view.layout)
