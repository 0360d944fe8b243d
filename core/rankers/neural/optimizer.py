"""Gradient steps, in place."""

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.rankers.neural.network import Weights

_MOMENTUM = 0.9
_MEMORY = 0.99
_REFRESH_STEPS = 16
_DAMPING = 0.03


class Adam:
    """Kingma and Ba, ICLR 2015."""

    def __init__(self, weights: Weights, rate: float) -> None:
        self._weights, self._rate, self._steps = weights, rate, 0
        self._moments = {name: np.zeros((2, *array.shape), array.dtype) for name, array in weights.items()}

    def step(self, gradients: Weights, pace: float) -> None:
        self._steps += 1
        rate = self._rate * pace * (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        for name, gradient in gradients.items():
            mean, square = self._moments[name]
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (gradient * gradient + 1e-12 - square)
            self._weights[name] -= rate * mean / np.sqrt(square)


class RowOptimizer:
    """RMSProp with one scale a row, for tables of which a step touches few rows. The others cost nothing."""

    def __init__(self, table: Floats, rate: float, decay: float) -> None:
        self._table, self._rate, self._steps = table.reshape(len(table), -1), rate, 0
        self._decay = decay if table.ndim > 1 else 0.0
        self._squares, self._visits = np.zeros((2, len(table)), np.float32)
        self._covariance = np.zeros((self._table.shape[1],) * 2, np.float32)

    def step(self, rows: Ints, gradient: Floats, factors: Floats | None, pace: float) -> None:
        """The gradient's rows are sums of `factors`. Whitening by those lets weak directions learn too."""
        update = gradient[:, None] if factors is None else gradient @ self._whitening(factors)
        squares = np.vecdot(update, update) / update.shape[1]
        squares = self._squares[rows] = _MEMORY * self._squares[rows] + (1 - _MEMORY) * squares
        visits = self._visits[rows] = _MEMORY * self._visits[rows] + (1 - _MEMORY)
        update *= (-self._rate * pace / (np.sqrt(squares / visits) + 1e-3))[:, None]
        update += self._table[rows] * (1 - self._rate * pace * self._decay)
        self._table[rows] = update

    def _whitening(self, factors: Floats) -> Floats:
        if self._steps % _REFRESH_STEPS == 0:
            covariance = factors.T @ factors
            covariance /= covariance.diagonal().mean() + 1e-20
            self._covariance += (0.3 if self._steps else 1) * (covariance - self._covariance)
            strengths, directions = np.linalg.eigh(self._covariance)
            self._inverse_root: Floats = (directions * (strengths + _DAMPING) ** -0.5) @ directions.T
        self._steps += 1
        return self._inverse_root
