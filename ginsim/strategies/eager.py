"""Takes any upcard that lowers its deadwood, and knocks at once.

After the reference policy of Nikelroid/adversarial-coevolution.
"""

from ginsim import kit


def draw(view: kit.View) -> bool:
    return kit.improves(view.hand, view.upcard)


def discard(view: kit.View) -> int:
    best = kit.best_discards(view.hand, view.legal_discards)
    if kit.deadwood_after(view.hand, kit.first(best)) > 10:
        best = kit.highest(best)
    return kit.best_by(best, spades_first)


def spades_first(card: int) -> tuple[int, int]:
    return -kit.suit(card), kit.rank(card)


def knock(view: kit.View) -> bool:
    return True
