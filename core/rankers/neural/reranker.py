"""The second stage: similar items vote on the network's best candidates.

Each of a few heads learns how much a neighbour counts, given how it differs from the query. A head's votes
for and against a candidate update the network's odds, and a small network weighs those updates.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from propsuggest.core.arrays import Bools, Floats
from propsuggest.core.rankers.neural.neighbours import DIFFERENCES, Neighbourhood
from propsuggest.core.rankers.neural.network import Weights, sigmoid

_HEADS = 6
_UNITS = 32
_CONTEXT = 7


@dataclass(frozen=True, eq=False)
class Evidence:
    """A row for each query. Neighbours are padded with rows that stand for no items."""

    logits: Floats
    context: Floats
    """Queries × candidates × what is known of them without neighbours."""
    differences: Floats
    has: Bools

    @classmethod
    def of(cls, logits: Floats, log_shares: Floats, sizes: list[int], found: Sequence[Neighbourhood]) -> Self:
        logits = np.minimum(np.maximum(logits, -15), 10)
        most = max(len(comparison.rows) for comparison in found)
        differences = np.zeros((len(found), most, DIFFERENCES), np.float32)
        has = np.zeros((len(found), most, logits.shape[1]), bool)
        for row, comparison in enumerate(found):
            differences[row, : len(comparison.rows)] = comparison.differences
            has[row, : len(comparison.rows)] = comparison.has
        context = np.ones((*logits.shape, _CONTEXT), np.float32)
        context[..., 0], context[..., 1] = logits / 3, logits.max(axis=1, keepdims=True) / 3
        context[..., 2] = log_shares / 3 + 1
        context[..., 3] = np.log(sigmoid(logits.copy()).sum(axis=1, keepdims=True))
        context[..., 4:6] = np.log1p([[(n, c.supersets)] for n, c in zip(sizes, found, strict=True)]) / 2 - 1
        return cls(logits, context, differences, has)


def initial_weights(rng: np.random.Generator) -> Weights:
    """Untrained, it leaves the network's logits as they are."""
    features = 2 * _HEADS + _CONTEXT
    heads = rng.normal(0, 0.2, (2 * DIFFERENCES + 1, _HEADS))
    # Heads start out preferring close neighbours, some more strictly than others.
    heads[1] -= np.linspace(0, 1.5, _HEADS)
    heads[4] -= 1
    heads[5] += 0.5
    weights = {
        "heads": heads,
        "units": rng.normal(0, 0.2, (features, _UNITS)),
        "returns": np.zeros(_UNITS),
        "direct": np.zeros(features),
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}


class Reranking:
    """One pass over some evidence. It keeps what its gradients need."""

    def __init__(self, weights: Weights, evidence: Evidence) -> None:
        self._weights, self._has = weights, evidence.has.astype(np.float32)
        differences, counts = evidence.differences, evidence.differences[..., :1]
        self._traits = np.concatenate([np.log1p(differences), (1 + differences) ** -2, counts > 0], axis=2)
        self._say = np.exp(np.minimum(self._traits @ weights["heads"], 10)) * counts
        yes = sigmoid(evidence.logits.copy())[..., None]
        self._for = self._has.mT @ self._say + yes
        self._against = (1 - self._has).mT @ self._say + (1 - yes)
        updates = np.log(self._for / yes), np.log(self._against / (1 - yes))
        self._features = np.concatenate([*updates, evidence.context], axis=2).reshape(yes.size, -1)
        self._units = np.maximum(self._features @ weights["units"], 0)
        change = self._units @ weights["returns"] + self._features @ weights["direct"]
        self.logits: Floats = evidence.logits + change.reshape(evidence.logits.shape)

    def gradients(self, slope: Floats) -> Weights:
        """Of the weights, given that of `logits`."""
        weights, flat = self._weights, slope.reshape(-1, 1)
        units = flat * weights["returns"] * (self._units > 0)
        features = (units @ weights["units"].T + flat * weights["direct"]).reshape(*slope.shape, -1)
        pro, contra = features[..., :_HEADS] / self._for, features[..., _HEADS : 2 * _HEADS] / self._against
        say = (self._has @ (pro - contra) + contra.sum(axis=1, keepdims=True)) * self._say
        return {
            "heads": np.tensordot(self._traits, say, ((0, 1), (0, 1))),
            "units": self._features.T @ units,
            "returns": flat[:, 0] @ self._units,
            "direct": flat[:, 0] @ self._features,
        }
