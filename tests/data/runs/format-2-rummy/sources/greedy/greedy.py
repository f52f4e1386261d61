"""Takes whatever puts the most points on the table, and puts everything down at once."""

from ginsim.kit import rummy


def draw(view: rummy.View) -> int:
    return rummy.best_draw(view)


def play(view: rummy.View) -> int:
    return rummy.best_play(view)


def discard(view: rummy.View) -> int:
    return rummy.best_discard(view)
