"""Learn within a game, by online logistic regression, which knocks tend to win."""
from typing import NamedTuple

import numpy as np

from ginsim import kit


class Params(NamedTuple):
    learning_rate: float = 0.5
    threshold: float = 0.65


def sigmoid(z):
    return 1.0 / (1.0 + np.exp(-z))


def features(view):
    return np.array([
        1.0,
        kit.deadwood(view.hand) / 10,
        view.turn / 20,
        kit.count(view.opponent_taken) / 3,
    ])


class Strategy:
    def __init__(self, params):
        self.params = params
        self.w = np.array([4.0, -1.8, -1.8, -0.8])
        self.x = None

    def draw(self, view):
        stock = [kit.deadwood_with(view.hand, c) for c in kit.cards(view.unseen)]
        return bool(kit.deadwood_with(view.hand, view.upcard) < np.percentile(stock, 30))

    def discard(self, view):
        return kit.best_discard(view)

    def knock(self, view):
        if kit.deadwood(view.hand) == 0:
            return True
        x = features(view)
        if sigmoid(self.w @ x) < self.params.threshold:
            return False
        self.x = x
        return True

    def hand_ended(self, view):
        if self.x is not None:
            error = float(view.last_hand.i_won) - sigmoid(self.w @ self.x)
            self.w += self.params.learning_rate * error * self.x
        self.x = None
