"""Which plays a turn allows, and the best of them.

A play is the meld as it will lie on the table: three or more cards of the hand, or a meld that is
there already and one card of the hand. So a layoff always names its meld.
"""

from enum import IntEnum
from typing import NamedTuple

from ginsim.cards.melds import set_cards
from ginsim.cards.sets import DECK, EACH_SUIT, NO_CARD, ranks_in
from ginsim.games.rummy.layout import (
    Layout,
    fitting,
    is_meld,
    lowered,
    meld_holding,
    places_of,
    table_cards,
    table_melds,
    value_in,
    with_meld,
)
from ginsim.games.rummy.rules import MeldsPerTurn
from ginsim.games.rummy.solver import (
    DONE,
    THREE_IN_A_ROW,
    Plan,
    best_keeping,
    best_plan,
    first_play,
    planned,
    way_out,
)
from ginsim.games.rummy.state import Phase, Public, Rules
from ginsim.jit.bits import count_bits, each_bit, each_subset, lowest_bit
from ginsim.jit.kernels import jitable, kernel


class Turn(NamedTuple):
    """All that decides whether a play is legal."""

    hand: int
    layout: Layout
    to_place: int
    """The card that the play must put down, as a set, or 0."""
    must_discard: bool
    may_meld: bool
    may_go_rummy: bool
    must_go_out: bool
    """Whether `melds_per_turn` has been passed, which only going rummy excuses."""


class Flaw(IntEnum):
    """Why a play is illegal."""

    NONE = 0
    NOT_CARDS = 1
    LEAVES_OUT_CARD = 2
    NOT_HELD = 3
    NOT_A_LAYOFF = 4
    NOT_A_MELD = 5
    LEAVES_NO_DISCARD = 6
    SECOND_MELD = 7
    MUST_GO_OUT = 8


@jitable
def layout_of(public: Public, rules: Rules) -> Layout:
    """The melds on the table."""
    return Layout(public.runs, public.starts, public.sets, rules.aces_high)


@jitable
def pick_up_of(public: Public, card: int) -> int:
    """A card of the pile with all above it."""
    return public.pile_cards & ~public.under[card]


@jitable
def turn_of(public: Public, rules: Rules, hand: int) -> Turn:
    """The turn of the player who holds `hand`, with any cards that it is about to pick up."""
    layout, card = layout_of(public, rules), public.to_place
    to_place = 0 if card == NO_CARD else 1 << card
    if public.phase == Phase.CALL:
        return Turn(to_place, layout, to_place, False, True, False, False)
    if to_place:
        hand |= pick_up_of(public, card)
    counted = public.turn_melds if rules.melds_per_turn == MeldsPerTurn.ONE else 0
    return Turn(
        hand, layout, to_place, rules.must_discard, counted == 0, public.may_go_rummy, counted > 1
    )


@kernel
def flaw_in(turn: Turn, play: int) -> Flaw:
    """What is wrong with a play, or with stopping if it is DONE."""
    layout, own, left = turn.layout, play & turn.hand, turn.hand & ~play
    down = play & table_cards(layout)
    if play & ~DECK:
        return Flaw.NOT_CARDS
    if turn.to_place & ~play:
        return Flaw.LEAVES_OUT_CARD
    if play == DONE:
        return Flaw.MUST_GO_OUT if turn.must_go_out and count_bits(left) > 1 else Flaw.NONE
    if play != own | down:
        return Flaw.NOT_HELD
    if down and (count_bits(own) != 1 or down != meld_holding(layout, lowest_bit(down))):
        return Flaw.NOT_A_LAYOFF
    if not is_meld(play, layout.aces_high):
        return Flaw.NOT_A_MELD
    if turn.must_discard and not left:
        return Flaw.LEAVES_NO_DISCARD
    if turn.must_go_out or not (down or turn.may_meld):
        if not turn.may_go_rummy:
            return Flaw.SECOND_MELD
        if way_out(left, with_meld(layout, play), turn.must_discard).points < 0:
            return Flaw.MUST_GO_OUT if turn.must_go_out else Flaw.SECOND_MELD
    return Flaw.NONE


@kernel
def candidates(hand: int, layout: Layout, using: int) -> list[int]:
    """Each layoff, set and run that the hand offers with all of `using`, whatever the turn."""
    found = [DONE for _ in range(0)]
    for card in each_bit((using or hand) & fitting(layout)):
        for meld in table_melds(layout):
            if is_meld(meld | 1 << card, layout.aces_high):
                found.append(meld | 1 << card)
    for rank in each_bit(ranks_in(set_cards(hand))):
        for cards in each_subset(hand & EACH_SUIT << rank):
            if count_bits(cards) >= 3 and not using & ~cards:
                found.append(cards)
    places = places_of(hand, layout.aces_high)
    for start in each_bit(places & places >> 1 & places >> 2):
        run = THREE_IN_A_ROW << start
        while not run & ~places:
            # A whole suit comes up more than once, with its ace at either end.
            if not using & ~lowered(run) and lowered(run) not in found:
                found.append(lowered(run))
            run |= run << 1
    return found


@kernel
def legal_plays(turn: Turn) -> list[int]:
    """Every legal play but DONE: the layoffs, and then the new melds."""
    offered = candidates(turn.hand, turn.layout, turn.to_place)
    return [play for play in offered if flaw_in(turn, play) == Flaw.NONE]


@kernel
def best_placing(turn: Turn) -> int:
    """The play of `to_place` after which the most points can be down; the longest on a tie."""
    layout = turn.layout
    offered = candidates(turn.hand, layout, turn.to_place)
    best, most = DONE, (-1, 0)
    for play in offered:
        own, left = play & turn.hand, turn.hand & ~play
        if left or not turn.must_discard:
            rest = best_plan(left, with_meld(layout, play), 0).points if len(offered) > 1 else 0
            merit = value_in(own, play, layout.aces_high) + rest, count_bits(own)
            if merit > most:
                best, most = play, merit
    return best


@kernel
def fullest_plan(hand: int, layout: Layout, must_discard: bool) -> Plan:
    """A plan that goes out if there is one, and otherwise that with the most points."""
    plan = way_out(hand, layout, must_discard)
    if plan.points < 0:
        plan = best_plan(hand, layout, 0)
    if must_discard and planned(plan) == hand:
        return best_keeping(hand, layout, hand, 0)
    return plan


@kernel
def best_play(turn: Turn) -> int:
    """The next play of the fullest plan, as far as `melds_per_turn` allows."""
    if turn.to_place:
        return best_placing(turn)
    play = first_play(fullest_plan(turn.hand, turn.layout, turn.must_discard), turn.layout)
    if turn.may_meld or flaw_in(turn, play) == Flaw.NONE:
        return play
    for other in candidates(turn.hand, turn.layout, 0):
        if other & ~turn.hand:
            return other
    return DONE
