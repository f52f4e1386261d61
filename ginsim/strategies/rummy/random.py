"""Makes any legal move."""

from ginsim.kit import rummy


def draw(view: rummy.View) -> int:
    if view.legal_takes and view.random_below(2):
        return rummy.random_card(view, view.legal_takes)
    return rummy.STOCK


def play(view: rummy.View) -> int:
    plays = rummy.legal_plays(view)
    if rummy.is_legal(view, rummy.DONE):
        plays.append(rummy.DONE)
    return plays[view.random_below(len(plays))]


def place(view: rummy.View) -> int:
    return play(view)


def discard(view: rummy.View) -> int:
    return rummy.random_card(view, view.legal_discards)


def call(view: rummy.View) -> bool:
    return view.random_below(2) == 1
