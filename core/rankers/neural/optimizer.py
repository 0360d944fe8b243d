"""Gradient steps that cost little and go far: whitened across columns, and scaled row by row."""

import numpy as np

from propsuggest.core.arrays import Floats, Ints

_MEMORY = 0.99
_REFRESH_STEPS = 10
_DAMPING = 0.03


class Optimizer:
    """Moves one array. Rows outside a step's gradient cost nothing, however many there are.

    The whitening is one side of Shampoo (Gupta et al., ICML 2018). The scaling is RMSProp's.
    """

    def __init__(self, weights: Floats, rate: float, decay: float) -> None:
        self._weights, self._rate = weights.reshape(len(weights), -1), rate
        self._decay = decay if weights.ndim > 1 else 0.0
        self._squares, self._visits = np.zeros((2, len(weights)), np.float32)
        self._covariance = np.zeros((self._weights.shape[1],) * 2, np.float32)
        self._steps = 0

    def step(self, gradient: Floats, pace: float, rows: Ints | slice = slice(None)) -> None:
        gradient = gradient.reshape(len(gradient), -1)
        if self._steps % _REFRESH_STEPS == 0:
            self._refresh(gradient)
        self._steps += 1
        update = gradient @ self._whitening
        squares = self._squares[rows] = _MEMORY * self._squares[rows] + (1 - _MEMORY) * (
            np.vecdot(update, update) / update.shape[1]
        )
        visits = self._visits[rows] = _MEMORY * self._visits[rows] + (1 - _MEMORY)
        update *= (-self._rate * pace / (np.sqrt(squares / visits) + 1e-3))[:, None]
        update += self._weights[rows] * (1 - self._rate * pace * self._decay)
        self._weights[rows] = update

    def _refresh(self, gradient: Floats) -> None:
        covariance = gradient.T @ gradient
        self._covariance += 0.3 * (covariance / (covariance.diagonal().mean() + 1e-20) - self._covariance)
        strengths, directions = np.linalg.eigh(self._covariance)
        self._whitening = (directions * (strengths + _DAMPING) ** -0.5) @ directions.T
