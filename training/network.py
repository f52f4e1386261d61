"""A stack of dense layers in NumPy, with its gradients and its export to the bot's records."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Network:
    """The net that one of the bot's records holds. The bot splits its first layer by input."""

    def __init__(self, layout: np.dtype[Any], random: np.random.Generator) -> None:
        assert layout.names
        self._first_parts, self._later = layout.names[:-2], layout.names[-2:]
        inputs = sum(layout[name]["weights"].shape[0] for name in self._first_parts)
        sizes = [inputs, *(layout[name]["bias"].shape[0] for name in layout.names[-3:])]
        self.weights = [
            (random.standard_normal(shape) / np.sqrt(shape[0])).astype(np.float32)
            for shape in pairwise(sizes)
        ]
        self.biases = [np.zeros((1, width), np.float32) for width in sizes[1:]]
        self._inputs: list[Floats] = []

    @property
    def parameters(self) -> list[Floats]:
        """The arrays to adjust in place, in the order of `gradients`."""
        return self.weights + self.biases

    def forward(self, inputs: Floats) -> Floats:
        """The last layer's sums for a batch of rows."""
        self._inputs, sums = [], inputs
        for index, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            self._inputs.append(np.maximum(sums, 0, out=sums) if index else sums)
            sums = sums @ weights
            sums += bias
        return sums

    def gradients(self, slopes: Floats) -> list[Floats]:
        """The loss's gradients, given its slope at each sum that `forward` last returned."""
        weights: list[Floats] = []
        biases: list[Floats] = []
        every_row = np.ones((1, len(slopes)), np.float32)
        for index, inputs in reversed(list(enumerate(self._inputs))):
            weights.insert(0, inputs.T @ slopes)
            biases.insert(0, every_row @ slopes)
            if index:
                slopes = slopes @ self.weights[index].T
                slopes *= inputs > 0
        return weights + biases

    def export(self, net: Any) -> None:
        """Writes the weights into the bot's record."""
        rest = self.weights[0]
        for name in self._first_parts:
            net[name]["weights"], rest = np.split(rest, [len(net[name]["weights"])])
        net[self._first_parts[0]]["bias"] = self.biases[0][0]
        for index, name in enumerate(self._later, 1):
            net[name]["weights"], net[name]["bias"] = self.weights[index], self.biases[index][0]
