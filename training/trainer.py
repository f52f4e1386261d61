"""Fits the two nets to their recent examples."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ginsim.kit.nets import size
from ginsim.strategies._champion_stakes import COUNT_AFTER_KNOCK, ENDING_COUNT, FIRST_AFTER_KNOCK
from training.network import Floats, Network
from training.optimizer import Soap

Loss = Callable[[Floats, Floats], Floats]
"""From a net's sums and the rest of each example, `truth` first, to the slope at each sum."""

_BATCH = 2048
_REMEMBERED = 1 << 18

_WORTH_WEIGHT = 3.0


class Trainer:
    """One net, its optimizers and its latest examples."""

    def __init__(
        self, net: np.dtype[Any], example: np.dtype[Any], loss: Loss, random: np.random.Generator
    ) -> None:
        self.network = Network(net, random)
        self._optimizers = [Soap(matrix) for matrix in self.network.parameters]
        self._inputs = size(example["inputs"])
        self._examples = np.zeros((_REMEMBERED, size(example)), np.float32)
        self._loss, self._random, self._seen = loss, random, 0

    def fit(self, examples: NDArray[Any], passes: float, rate: float) -> None:
        """Adds the examples, and learns from `passes` times as many of the latest."""
        rows = np.arange(self._seen, self._seen + len(examples)) % _REMEMBERED
        self._examples[rows] = examples.view(np.float64).reshape(len(examples), -1)
        self._seen += len(examples)
        for _ in range(round(passes * len(examples) / _BATCH)):
            picked = self._random.integers(min(self._seen, _REMEMBERED), size=_BATCH)
            inputs, rest = np.hsplit(self._examples.take(picked, axis=0), [self._inputs])
            gradients = self.network.gradients(self._loss(self.network.forward(inputs), rest))
            for optimizer, gradient in zip(self._optimizers, gradients, strict=True):
                optimizer.step(gradient, rate)


def belief_loss(sums: Floats, rest: Floats) -> Floats:
    """The cross-entropy of each belief."""
    slopes: Floats = 1 / (1 + np.exp(-np.maximum(sums, -30))) - rest[:, : sums.shape[1]]
    return slopes


def value_loss(sums: Floats, rest: Floats) -> Floats:
    """The cross-entropy of the endings, plus the squared error of the worth that they add up to."""
    odds = np.exp(np.clip(sums, -30, 30, out=sums), out=sums)
    truth, stakes = np.hsplit(rest, [sums.shape[1]])
    slopes = np.zeros_like(odds)
    for outputs, endings in (
        (slice(ENDING_COUNT), slice(None)),
        (slice(ENDING_COUNT, ENDING_COUNT + COUNT_AFTER_KNOCK), slice(FIRST_AFTER_KNOCK, None)),
    ):
        _ending_slopes(odds[:, outputs], truth[:, outputs], stakes[:, endings], slopes[:, outputs])
    return slopes


@njit(error_model="numpy")  # type: ignore[untyped-decorator]
def _ending_slopes(odds: Floats, truth: Floats, stakes: Floats, slopes: Floats) -> None:
    for row in range(len(odds)):
        total = taught = worth = true_worth = spread = 0.0
        for index in range(odds.shape[1]):
            total += odds[row, index]
            taught += truth[row, index]
            worth += odds[row, index] * stakes[row, index]
            spread += odds[row, index] * stakes[row, index] ** 2
            true_worth += truth[row, index] * stakes[row, index]
        if taught < 0.5:
            continue
        scale = 1 / total
        worth *= scale
        # Dividing by the variance keeps a lopsided score from outweighing all others.
        error = _WORTH_WEIGHT * (worth - true_worth) / (0.5 + 0.5 * (spread * scale - worth**2))
        for index in range(odds.shape[1]):
            chance = odds[row, index] * scale
            slopes[row, index] = chance * (1 + error * (stakes[row, index] - worth))
            slopes[row, index] -= truth[row, index]
