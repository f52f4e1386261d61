"""Makes any legal move, and knocks when it may."""

from ginsim import kit


def draw(view: kit.View) -> bool:
    return view.random_below(2) == 1


def discard(view: kit.View) -> int:
    return kit.random_card(view, view.legal_discards)


def knock(view: kit.View) -> bool:
    return True
