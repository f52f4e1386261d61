from pathlib import Path

from ginsim import kit

LAST_TURN = int((Path(__file__).parent / "last_turn.txt").read_text())


def draw(view):
    return kit.improves(view.hand, view.upcard)


def discard(view):
    return kit.best_discard(view)


def knock(view):
    return 1 / (LAST_TURN - view.turn) > 0
