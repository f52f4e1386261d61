"""Samples the hands that an opponent could plausibly hold, given its habits.

Habits are weights on traits of a hand, such as its deadwood at this stage. A sample starts as a
uniform one, and then swaps cards with the stock, keeping the swaps that the weights favour.
"""

from math import exp
from typing import Any

import numpy as np

from ginsim.advice.messages import Habits
from ginsim.cards.melds import (
    best_discards,
    fitting_cards,
    paired_ranks,
    run_gaps,
    safest_melds,
    unmelded,
)
from ginsim.cards.sets import DECK, most_valuable, points
from ginsim.engine.rng import below, subkey
from ginsim.games.gin.playouts import World, stack_stock
from ginsim.games.gin.state import HAND_SIZE, STOCK_SIZE, Phase, Public, Seat
from ginsim.games.gin.view import View
from ginsim.jit.bits import count_bits, highest_bit
from ginsim.jit.kernels import inlined, kernel
from ginsim.jit.records import Record, record

_SWAPS = 400
_LEVELS = 32
_ODDS = 1 << 30
_GIN_PENALTY = 1e6
_TRAITS = 21
"""How many `traits` gives. The first is the deadwood."""
HABITS_SHAPE = _TRAITS, _LEVELS, _LEVELS


@record
class Evidence(Record):
    """What a player can tell about the opponent's hand."""

    known: int
    unseen: int
    refused: int
    """The cards of the pile that the opponent discarded or left there."""
    my_fits: int
    """The cards that fit my melds."""
    my_deadwood: int
    """After my best discard."""
    stage: int
    """About how many turns the opponent has had; 0 before its first."""
    last_discard: int
    earlier_discard: int
    """The values of the upcard that it left me, and of the card two below that."""
    lead: int
    """The opponent's lead in the game, in steps from 0."""
    knock_limit: int
    knocking: int
    """1 if the bot on my side would knock now. It may have read more from the moves than this."""


@kernel
def gather(evidence: Evidence, public: Public, seat: Seat) -> None:
    """Fills in the evidence but for `knocking`, from only what a typed position gives too."""
    view = View(public, seat)
    evidence.known, evidence.unseen = view.opponent_known, view.unseen
    evidence.refused = (view.opponent_discarded | view.opponent_declined) & view.pile_cards
    kept = view.hand
    if public.phase == Phase.DISCARD:
        kept ^= 1 << highest_bit(best_discards(kept, view.legal_discards)[1])
    mine = safest_melds(kept, 0)
    evidence.my_fits, evidence.my_deadwood = fitting_cards(mine), points(unmelded(kept, mine))
    evidence.knock_limit = view.knock_limit
    lead = (view.opponent_score - view.score) / view.rules.target
    evidence.lead = min(max(4 + round(4 * lead), 0), 8)
    evidence.stage = evidence.last_discard = evidence.earlier_discard = 0
    if view.opponent_discarded:
        took = public.phase >= Phase.DISCARD and public.just_taken != 0
        my_draw = public.phase >= Phase.DISCARD and not took
        top = public.pile_size - 1 + took - (public.phase == Phase.KNOCK)
        evidence.last_discard = points(public.just_taken if took else 1 << public.pile[top])
        evidence.earlier_discard = points(1 << public.pile[top - 2]) if top >= 2 else 0
        turns = STOCK_SIZE - view.stock_size - my_draw + count_bits(evidence.known)
        evidence.stage = max((turns + 1) // 2, 1)


@kernel
def traits(hand: int, evidence: Evidence) -> tuple[tuple[int, int], ...]:
    """Things about a hand, each as the evidence that it is weighed with, and then its value."""
    melds = safest_melds(hand, 0)
    loose = unmelded(hand, melds)
    deadwood, stage = points(loose), evidence.stage
    fine = min(12 + (deadwood - 10) // 3, _LEVELS - 1) if deadwood > 12 else deadwood
    coarse = (fine + 1) // 2
    known, (highest, _) = count_bits(evidence.known), most_valuable(loose)
    i_may_knock = evidence.my_deadwood <= evidence.knock_limit
    undercuts = i_may_knock * (1 + (points(loose & ~evidence.my_fits) <= evidence.my_deadwood))
    return (
        (0, fine),
        (stage, coarse),
        (known, coarse),
        (evidence.last_discard, coarse),
        (evidence.lead, min(deadwood, 11) if deadwood <= evidence.knock_limit else 12),
        (0, count_bits(loose)),
        (stage // 2, count_bits(loose)),
        (evidence.last_discard, highest),
        # Loose cards that are two thirds of a meld.
        (stage // 3, count_bits(loose & (loose << 1 | loose >> 1 | paired_ranks(loose)))),
        (0, count_bits(loose & evidence.known)),
        (0, count_bits(_completing(loose) & evidence.refused)),  # Melds that it let go.
        (0, count_bits(fitting_cards(melds) & evidence.refused)),  # Extensions that it let go.
        (stage // 3, count_bits(loose & evidence.my_fits)),  # Its layoffs.
        (stage // 2, undercuts),
        (stage // 3 * 2 + i_may_knock, coarse),
        (min(stage // 3, 3) * 4 + min(known, 3), coarse),
        (evidence.earlier_discard, coarse),
        (evidence.earlier_discard, highest),
        (evidence.lead * 3 + min(stage // 5, 2), undercuts),
        (min(evidence.my_deadwood, 10), undercuts),
        (stage // 3 * 2 + evidence.knocking, undercuts),
    )


@inlined
def _completing(cards: int) -> int:
    """The cards that would make a meld with two of these."""
    return (run_gaps(cards) | paired_ranks(cards)) & DECK


@kernel
def _plausibility(hand: int, evidence: Evidence, habits: Habits) -> float:
    found = traits(hand, evidence)
    _, deadwood = found[0]
    total = -_GIN_PENALTY if deadwood == 0 else 0.0
    for trait, (context, value) in enumerate(found):
        total += habits[trait, context, value]
    return total


@kernel
def plausible_world(evidence: Evidence, habits: Habits, key: int) -> World:
    """One world for each key, independent of the others."""
    unseen, hidden = count_bits(evidence.unseen), HAND_SIZE - count_bits(evidence.known)
    cards: Any = np.empty(unseen, np.int64)
    stack_stock(cards, evidence.unseen, subkey(key, 0))
    hand = evidence.known
    for card in cards[:hidden]:
        hand |= 1 << card
    chances, picks = subkey(key, 1), subkey(key, 2)
    current = _plausibility(hand, evidence, habits)
    for swap in range(_SWAPS if hidden and evidence.stage else 0):
        held, spare = swap % hidden, hidden + below(picks, swap, unseen - hidden)
        other = hand ^ 1 << cards[held] ^ 1 << cards[spare]
        proposed = _plausibility(other, evidence, habits)
        if proposed >= current or below(chances, swap, _ODDS) < _ODDS * exp(proposed - current):
            hand, current = other, proposed
            cards[held], cards[spare] = cards[spare], cards[held]
    return World(hand, subkey(key, 3))
