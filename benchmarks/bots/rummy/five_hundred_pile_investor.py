"""500 Rum: dig into the pile when the points gained outweigh the risk of the extra cards."""
from typing import NamedTuple

import numpy as np

from ginsim.kit import rummy


class Params(NamedTuple):
    base_risk: float = 0.1
    endgame_risk: float = 1.5
    stock_value: float = 2.0


class Strategy:
    def __init__(self, params):
        self.params = params

    def risk(self, view):
        sizes = np.array([view.player(n).hand_size for n in range(1, view.players)])
        horizon = max(1, min(sizes.min(), view.stock_size))
        return self.params.base_risk + self.params.endgame_risk / horizon

    def draw(self, view):
        takes = list(rummy.cards(view.legal_takes))
        if not takes:
            return rummy.STOCK
        hands = [view.hand] + [view.hand | view.pick_up(card) for card in takes]
        table = np.array([
            (rummy.playable_points(view, h), rummy.held_points(view, rummy.loose(view, h)))
            for h in hands
        ])
        worth = table @ np.array([1.0, -self.risk(view)])
        worth[0] += self.params.stock_value
        return [rummy.STOCK, *takes][int(worth.argmax())]

    def play(self, view):
        return rummy.best_play(view)

    def discard(self, view):
        return rummy.best_discard(view)
