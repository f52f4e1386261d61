"""Choose the move with the lowest average deadwood after one more unseen card."""
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from ginsim import kit


class Params(NamedTuple):
    secrecy_bonus: float = 1.0
    shortlist: int = 5


@lru_cache(maxsize=50_000)
def expected_deadwood(hand, unseen):
    now = kit.deadwood(hand)
    return fmean(min(now, kit.deadwood_with(hand, card)) for card in kit.cards(unseen))


def draw(view, params):
    face_up = kit.deadwood_with(view.hand, view.upcard)
    face_down = expected_deadwood(view.hand, view.unseen)
    return face_up + params.secrecy_bonus < face_down


def discard(view, params):
    hand = view.hand
    ranked = sorted(kit.cards(view.legal_discards), key=lambda c: kit.deadwood_after(hand, c))
    if kit.deadwood_after(hand, ranked[0]) <= view.knock_limit:
        return ranked[0]
    outlook = {
        card: expected_deadwood(hand & ~kit.mask(card), view.unseen)
        for card in ranked[:params.shortlist]
    }
    return min(outlook, key=outlook.get)


def knock(view, params):
    return True
