"""SOAP (Vyas et al., 2024): Adam in the eigenbasis of each matrix's gradient covariances.

The inputs are strongly correlated, which plain Adam is slow to untangle.
"""

import numpy as np

from training.network import Floats

_MOMENTUM, _MEMORY = 0.9, 0.99
_STEPS_A_BASIS = 40
_DECAY = 0.01


class Soap:
    """Adjusts one matrix in place."""

    def __init__(self, matrix: Floats) -> None:
        self._matrix, self._steps = matrix, 0
        self._mean, self._square = np.zeros_like(matrix), np.zeros_like(matrix)
        self._covariances = [np.zeros((size, size), np.float32) for size in matrix.shape]
        self._bases = [np.eye(size, dtype=np.float32) for size in matrix.shape]

    def step(self, gradient: Floats, rate: float) -> None:
        """Moves the matrix against the gradient."""
        if self._steps % 4 == 0:
            for covariance, side in zip(self._covariances, (gradient, gradient.T), strict=True):
                covariance += 4 * (1 - _MEMORY) * (side @ side.T - covariance)
        if self._steps % _STEPS_A_BASIS == 0:
            self._turn_bases()
        self._steps += 1
        left, right = self._bases
        turned = left.T @ gradient @ right
        self._mean += (1 - _MOMENTUM) * (turned - self._mean)
        self._square += (1 - _MEMORY) * (turned * turned - self._square)
        warmed_up = (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        change = left @ (self._mean / (np.sqrt(self._square) + 1e-6)) @ right.T
        self._matrix -= rate * (warmed_up * change + _DECAY * self._matrix)

    def _turn_bases(self) -> None:
        """Finds the eigenvectors afresh, and carries Adam's averages over to them."""
        bases = [np.linalg.eigh(c)[1].astype(np.float32) for c in self._covariances]
        left, right = (new.T @ old for new, old in zip(bases, self._bases, strict=True))
        self._mean = left @ self._mean @ right.T
        self._square = (left * left) @ self._square @ (right * right).T
        self._bases = bases
