"""Makes any legal move, and puts cards down while it can."""

from ginsim.kit import rummy


def draw(view: rummy.View) -> int:
    if view.legal_takes and view.random_below(2):
        return rummy.random_card(view, view.legal_takes)
    return rummy.STOCK


def play(view: rummy.View) -> int:
    plays = rummy.legal_plays(view)
    return plays[view.random_below(len(plays))] if plays else rummy.DONE


def place(view: rummy.View) -> int:
    return play(view)


def discard(view: rummy.View) -> int:
    return rummy.random_card(view, view.legal_discards)


def call(view: rummy.View) -> bool:
    return view.random_below(2) == 1
