from typing import NamedTuple

from ginsim import kit


class Params(NamedTuple):
    mood: str = "tired"


def draw(view):
    return kit.improves(view.hand, view.upcard)


def discard(view):
    return kit.best_discard(view)


def knock(view, params):
    assert view.turn != 15, params.mood
    return True
