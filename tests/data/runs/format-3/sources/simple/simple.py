"""Takes an upcard that makes a meld, discards for least deadwood, and knocks at once.

After the baseline of the EAAI-21 Gin Rummy challenge, by Todd Neller.
"""

from typing import NamedTuple

from ginsim import kit


class Params(NamedTuple):
    knock_at: int = 100  # any legal knock


def draw(view: kit.View, params: Params) -> bool:
    return kit.makes_meld(view.hand, view.upcard)


def discard(view: kit.View, params: Params) -> int:
    # Never swapping the same two cards twice in a hand keeps two such bots from looping.
    swapped_with, drawn = view.hand_memory, view.drawn
    allowed = view.legal_discards & ~swapped_with[drawn]
    card = kit.random_card(view, kit.best_discards(view.hand, allowed or view.legal_discards))
    swapped_with[drawn] |= 1 << card
    swapped_with[card] |= 1 << drawn
    return card


def knock(view: kit.View, params: Params) -> bool:
    return kit.deadwood(view.hand) <= params.knock_at
