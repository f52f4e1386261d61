"""Keep a 4x13 heat map of what the opponent wants and discard into the cold spots."""
from typing import NamedTuple

import numpy as np

from ginsim import kit


class Params(NamedTuple):
    take_heat: float = 2.0
    discard_heat: float = -0.7
    decay: float = 0.92
    caution: float = 1.5


def kernel(card):
    suit, col = kit.suit(card), kit.rank(card) - 1
    k = np.zeros((4, 13))
    k[:, col] = 1.0
    k[suit] = np.clip(1.5 - 0.5 * np.abs(np.arange(13) - col), 0, 1)
    return k


def heatmap(view, params):
    heat = np.zeros((4, 13))
    for move in view.moves:
        if move.mine:
            continue
        if move.action == kit.TAKE:
            heat += params.take_heat * kernel(move.card)
        elif move.action == kit.DISCARD:
            heat *= params.decay
            heat += params.discard_heat * kernel(move.card)
    return heat


def draw(view, params):
    return kit.has(kit.outs(view.hand, kit.mask(view.upcard)), view.upcard)


def discard(view, params):
    options = list(kit.cards(view.legal_discards))
    deadwood = np.array([kit.deadwood_after(view.hand, c) for c in options])
    if deadwood.min() <= view.knock_limit:
        return options[deadwood.argmin()]
    rows = [kit.suit(c) for c in options]
    cols = [kit.rank(c) - 1 for c in options]
    cost = deadwood + params.caution * heatmap(view, params)[rows, cols]
    return options[np.argmin(cost)]


def knock(view, params):
    return True
