"""Plays as greedy does, but tries close decisions out in sampled worlds, with greedy playing on.

Playouts are noisy, so it spends them where few are enough: on the knock, on an upcard that makes
no meld, and on the discard of a hand that is ready to knock.
"""

from typing import NamedTuple

from ginsim import kit

from . import greedy  # Outside this folder: from ginsim.strategies import greedy

DOUBT = 2.0  # the points by which a second move must look better than the first


class Params(NamedTuple):
    samples: int = 48  # the worlds in which each move is tried


def draw(view: kit.View, params: Params) -> bool:
    if not kit.improves(view.hand, view.upcard):
        return False
    return kit.makes_meld(view.hand, view.upcard) or prefers(view, params, True, False)


def discard(view: kit.View, params: Params) -> int:
    usual = greedy.discard(view, greedy.Params())
    other = kit.first(kit.best_discards(view.hand, view.legal_discards & ~kit.mask(usual)))
    least = kit.deadwood_after(view.hand, usual)
    close = 0 < least <= 10 and kit.deadwood_after(view.hand, other) <= least + 8
    return other if close and prefers(view, params, other, usual) else usual


def knock(view: kit.View, params: Params) -> bool:
    return prefers(view, params, True, False)


def prefers(view: kit.View, params: Params, move: int, to: int) -> bool:
    """Whether one move clearly scores more than another. Both are tried in the same worlds."""
    table = kit.playout_table(view, greedy, greedy)
    gain = 0
    for _ in range(params.samples):
        world = plausible_world(view)
        gain += kit.play_out(table, world, move).points - kit.play_out(table, world, to).points
    return gain > DOUBT * params.samples


def plausible_world(view: kit.View) -> kit.World:
    """The strongest of several samples, since the opponent's hand improves with each turn."""
    world = kit.sample(view)
    for _ in range(min(view.turn, 30) // 2):
        other = kit.sample(view)
        if kit.deadwood(other.opponent) < kit.deadwood(world.opponent):
            world = other
    return world
