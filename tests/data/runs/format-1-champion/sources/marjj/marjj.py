"""Discards with one draw of look-ahead and an eye on danger, and knocks only in its first turns.

After MARJJ v5, the public policy of the team that won the EAAI-21 challenge (Ahmed et al.), quirks
included. Arrangements that are equally exposed go by the kit's order, and long runs stay whole.
"""

from typing import NamedTuple

import numpy as np

from ginsim import kit

_SUIT_ORDER = (0, 3, 1, 2)  # clubs, hearts, spades, diamonds
_NEXT_SUIT = (kit.HEARTS, kit.CLUBS, kit.SPADES, kit.DIAMONDS)
_MARGIN = 5
_LAST_TURN_TO_KNOCK = 3
_MOST_DEADWOOD = 100
_QUEEN = 12


class Params(NamedTuple):
    future_weight: float = 18.0  # how much the look-ahead counts on the first turn
    future_decay: float = 0.9  # the share of that weight that is left a turn later
    future_cards: int = 7  # how many of the best draws the look-ahead averages


def draw(view: kit.View, params: Params) -> bool:
    if not (kit.makes_meld(view.hand, view.upcard) and kit.improves(view.hand, view.upcard)):
        return False
    runs, sets = arrangement(view.hand | kit.mask(view.upcard), view)
    return kit.has(runs | sets, view.upcard)


def discard(view: kit.View, params: Params) -> int:
    hand, known = view.hand, seen(view)
    among = candidates(hand, view.legal_discards)
    if kit.count(among) == 1 or kit.deadwood_after(hand, kit.first(among)) == 0:
        return kit.best_by(among, index)
    weight = params.future_weight * params.future_decay ** float(own_turn(view) - 1)
    least, best = np.inf, 0
    for card in kit.cards(among):
        kept = hand & ~kit.mask(card)
        cost = kit.deadwood(kept) + weight * future(kept, known, params.future_cards)
        cost += risk(card, known & ~view.opponent_taken, view.opponent_taken)
        if cost <= least:
            least, best = cost, kit.mask(card) | (best if cost == least else 0)
    return kit.random_card(view, best or among)


def knock(view: kit.View, params: Params) -> bool:
    return own_turn(view) <= _LAST_TURN_TO_KNOCK


def melds(view: kit.View, params: Params) -> list[int]:
    runs, sets = arrangement(view.hand, view)
    # Nine cards can lie as three runs or as three sets, so the sets are taken rank by rank.
    found = [sets & kit.of_rank(rank) for rank in range(1, 14) if sets & kit.of_rank(rank)]
    for low in kit.cards(runs & ~(runs << 1)):
        found.append(runs & ~(runs + kit.mask(low)))
    return found


def own_turn(view: kit.View) -> int:
    return (view.turn + 1) // 2


def index(card: int) -> tuple[int, int]:
    return _SUIT_ORDER[kit.suit(card)], card


def seen(view: kit.View) -> int:
    """All that it has held or been offered. It misses a first upcard that the opponent took."""
    offered = not view.i_dealt or view.opponent_passed != 0
    first = kit.mask(view.first_upcard) if offered else 0
    return view.hand | view.my_discarded | view.opponent_discarded | first


def arrangement(hand: int, view: kit.View) -> tuple[int, int]:
    """The runs and sets of the least-deadwood arrangement that is least open to layoffs."""
    live = view.opponent_taken | kit.DECK & ~seen(view)
    least, best = np.inf, (0, 0)
    for runs, sets in kit.arrangements(hand):
        exposure = kit.points(runs & ~(runs << 1) & live << 1)
        exposure += kit.points(runs & ~(runs >> 1) & live >> 1)
        for card in kit.cards(sets):
            if kit.has(live, kit.card(kit.rank(card), _NEXT_SUIT[kit.suit(card)])):
                exposure += kit.value(card)
        if exposure < least:
            least, best = exposure, (runs, sets)
    return best


def candidates(hand: int, legal: int) -> int:
    """The high loose cards whose discard leaves nearly the least deadwood, or those for gin."""
    loose = 0
    for runs, sets in kit.arrangements(hand):
        loose |= legal & ~(runs | sets)
    high = 0
    for card in kit.cards(loose):
        if kit.value(card) >= kit.value(kit.first(kit.highest(loose))) - _MARGIN:
            high |= kit.mask(card)
    high = high or legal
    best = kit.best_discards(hand, high)
    least = kit.deadwood_after(hand, kit.first(best))
    if least > 0:
        for card in kit.cards(high):
            if kit.deadwood_after(hand, card) <= least + _MARGIN:
                best |= kit.mask(card)
    return best


def future(kept: int, known: int, draws: int) -> float:
    """The mean deadwood after the best few draws among the cards that it has not seen."""
    ways = np.zeros(_MOST_DEADWOOD + 1, np.int8)
    for card in kit.cards(kit.DECK & ~known):
        ways[kit.deadwood_with(kept, card)] += 1
    total = counted = 0
    for deadwood in range(_MOST_DEADWOOD + 1):
        if counted >= draws:
            break
        more = min(int(ways[deadwood]), draws - counted)
        total, counted = total + more * deadwood, counted + more
    return total / max(counted, 1)


def risk(card: int, dead: int, held: int) -> int:
    """How useful the card looks to an opponent who took `held` and can't have `dead`."""
    rank = kit.rank(card)
    dead_in_rank = kit.count(dead & kit.of_rank(rank))
    total = -10 if dead_in_rank >= 3 else -4 if dead_in_rank == 2 else 0
    if kit.count(held & kit.of_rank(rank)) >= 2:
        total += 20
    elif dead_in_rank == 1:  # The original tests the dead cards here, not the held ones.
        total += 4
    # In the original, the card above a queen is dead and none lies two above it.
    own = kit.mask(card)
    two_up = own << 2 if rank < _QUEEN else 0
    total -= _in_suit(
        rank <= 2 or dead & own >> 2 != 0,
        rank == 1 or dead & own >> 1 != 0,
        rank >= _QUEEN or dead & own << 1 != 0,
        dead & two_up != 0,
        10,
    )
    return total + _in_suit(
        held & own >> 2 != 0, held & own >> 1 != 0, held & own << 1 != 0, held & two_up != 0, 20
    )


def _in_suit(two_down: bool, down: bool, up: bool, two_up: bool, spanned: int) -> int:
    if (up and (down or two_down)) or (down and two_up):
        return spanned
    return 5 * (down + up) + 3 * (two_down + two_up)
