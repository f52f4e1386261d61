"""Finds the most that a hand can put on the table, and whether it can go out.

A pick-up can make a hand too large to try every split between runs and sets. So the search starts
with every set made, and branches only on a card that this leaves out: into each run of three that
could hold it, or giving it up.
"""

from typing import NamedTuple

from ginsim.cards.melds import run_cards, set_cards
from ginsim.cards.sets import EACH_SUIT, SUIT_BITS
from ginsim.games.rummy.layout import (
    ACES,
    Layout,
    held_value,
    lowered,
    places_of,
    playable,
    raised,
    run_at,
    run_from,
    run_value,
)
from ginsim.jit.bits import count_bits, each_bit, lowest_bit
from ginsim.jit.kernels import kernel

DONE = 0
"""The play that puts nothing more down."""
THREE_IN_A_ROW = 0b111


class Plan(NamedTuple):
    """Cards to put down, by their places in runs and in sets. `points` is -1 if there is no way."""

    runs: int
    sets: int
    points: int


NO_WAY = Plan(0, 0, -1)


@kernel
def planned(plan: Plan) -> int:
    """The cards that a plan puts down."""
    return lowered(plan.runs) | plan.sets


@kernel
def best_plan(hand: int, layout: Layout, required: int) -> Plan:
    """The plan with the most points among those that put down all of `required`."""
    hopeful = playable(hand, layout)
    if required & ~hopeful:
        return NO_WAY
    return _search(hopeful, layout, required, 0, hopeful, NO_WAY) if hopeful else Plan(0, 0, 0)


@kernel
def way_out(hand: int, layout: Layout, must_discard: bool) -> Plan:
    """The best plan that leaves nothing, or else the best that leaves only a discard."""
    stuck = hand & ~playable(hand, layout)
    if count_bits(stuck) > 1:
        return NO_WAY
    best = NO_WAY if must_discard else best_plan(hand, layout, hand)
    return best if best.points >= 0 else best_keeping(hand, layout, stuck or hand, hand)


@kernel
def best_keeping(hand: int, layout: Layout, spare: int, required: int) -> Plan:
    """The best plan that keeps back one of `spare`, and puts down the rest of `required`."""
    best = NO_WAY
    for card in each_bit(spare):
        plan = best_plan(hand & ~(1 << card), layout, required & ~(1 << card))
        if plan.points > best.points:
            best = plan
    return best


@kernel
def first_play(plan: Plan, layout: Layout) -> int:
    """A play that begins the plan. A card that touches a run on the table is laid off on it."""
    above, below = plan.runs & layout.runs << 1, plan.runs & layout.runs >> 1
    if above:
        return run_at(layout, lowest_bit(above) - 1) | lowered(above & -above)
    if below:
        return run_at(layout, lowest_bit(below) + 1) | lowered(below & -below)
    if plan.sets:
        return (plan.sets | layout.sets) & EACH_SUIT << lowest_bit(plan.sets) % SUIT_BITS
    return lowered(run_from(plan.runs, lowest_bit(plan.runs))) if plan.runs else DONE


@kernel
def _arrange(hand: int, layout: Layout, for_runs: int) -> Plan:
    """The fullest plan with the places `for_runs` in runs. Other aces are high if they may be."""
    free = hand & ~lowered(for_runs)
    sets = free & set_cards(free | layout.sets)
    rest = raised(hand & ~sets, ACES * layout.aces_high & ~for_runs)
    runs = rest & run_cards(rest | layout.runs)
    return Plan(runs, sets, run_value(runs) + held_value(sets, layout.aces_high))


@kernel
def _search(
    hand: int, layout: Layout, required: int, for_runs: int, hopeful: int, best: Plan
) -> Plan:
    """The better of `best` and the best plan that adds to `for_runs`, hoping to place `hopeful`."""
    if held_value(hopeful, layout.aces_high) <= best.points:
        return best
    plan = _arrange(hand, layout, for_runs)
    missed = hopeful & ~planned(plan)
    if not missed:
        return plan if plan.points > best.points else best
    card = missed & -missed
    own = places_of(card, layout.aces_high)
    usable = places_of(hand & ~lowered(for_runs), layout.aces_high) | for_runs | layout.runs
    for start in each_bit(usable & usable >> 1 & usable >> 2 & (own | own >> 1 | own >> 2)):
        three = THREE_IN_A_ROW << start & ~layout.runs
        best = _search(hand, layout, required, for_runs | three, hopeful, best)
    if card & required:
        return best
    return _search(hand, layout, required, for_runs, hopeful & ~card, best)
