"""The second stage: similar items vote on the network's best candidates.

Each of a few heads learns how much a neighbour counts, given how it differs from the query. A head's votes
for and against a candidate update the network's odds, and a small network weighs those updates.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log1p
from typing import Self

import numpy as np

from propsuggest.core.arrays import Bools, Floats
from propsuggest.core.rankers.neural.neighbours import Neighbourhood
from propsuggest.core.rankers.neural.network import Weights, sigmoid

_HEADS = 6
_UNITS = 32


@dataclass(frozen=True, eq=False)
class Evidence:
    """A row for each query. Neighbours are padded with rows that stand for no items."""

    odds: Floats
    """Queries × candidates × the network's answers, as probabilities. Votes update the last answer."""
    context: Floats
    """Queries × candidates × what is known of them without neighbours."""
    differences: Floats
    votes: Bools

    @classmethod
    def of(cls, logits: Floats, log_shares: Floats, sizes: list[int], found: Sequence[Neighbourhood]) -> Self:
        logits, answers = np.minimum(np.maximum(logits, -15), 10), logits.shape[2]
        if len(found) == 1:
            differences, votes = found[0].differences[None], found[0].votes[None]
        else:
            most = max(len(each.rows) for each in found)
            differences = np.zeros((len(found), most, found[0].differences.shape[1]), np.float32)
            votes = np.zeros((len(found), most, found[0].votes.shape[1]), bool)
            for row, each in enumerate(found):
                differences[row, : len(each.rows)], votes[row, : len(each.rows)] = (
                    each.differences,
                    each.votes,
                )
        odds, context = sigmoid(logits.copy()), np.empty((*log_shares.shape, 3 * answers + 4), np.float32)
        logits /= 3
        context[..., :answers] = logits
        context[..., answers : 2 * answers] = logits.max(axis=1, keepdims=True)
        context[..., 2 * answers : 3 * answers] = np.log(odds.sum(axis=1, keepdims=True))
        context[..., -4] = log_shares / 3 + 1
        context[..., -3:] = [
            [(log1p(size) / 2 - 1, log1p(each.supersets) / 2 - 1, 1)]
            for size, each in zip(sizes, found, strict=True)
        ]
        return cls(odds, context, differences, votes)

    def first_answer(self) -> Self:
        """As if the network had given no other."""
        answers = self.odds.shape[2]
        context = self.context[..., [0, answers, 2 * answers, -4, -3, -2, -1]]
        return replace(self, odds=self.odds[..., :1], context=context)


def initial_weights(like: Evidence, rng: np.random.Generator) -> Weights:
    """Untrained, it leaves the network's logits as they are."""
    features = 2 * _HEADS * (like.votes.shape[2] // like.odds.shape[1]) + like.context.shape[2]
    heads = rng.normal(0, 0.2, (2 * like.differences.shape[2] + 1, _HEADS))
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
        self._weights, self._votes = weights, evidence.votes.astype(np.float32)
        differences, counts = evidence.differences, evidence.differences[..., :1]
        self._traits = np.concatenate([np.log1p(differences), (1 + differences) ** -2, counts > 0], axis=2)
        self._say = np.exp(np.minimum(self._traits @ weights["heads"], 10)) * counts
        yes = evidence.odds[..., -1:]
        by_candidate = *yes.shape[:2], -1
        self._for = (self._votes.mT @ self._say).reshape(by_candidate) + yes
        self._against = ((1 - self._votes).mT @ self._say).reshape(by_candidate) + (1 - yes)
        updates = np.log(self._for / yes), np.log(self._against / (1 - yes))
        self._features = np.concatenate([*updates, evidence.context], axis=2).reshape(yes.size, -1)
        self._units = np.maximum(self._features @ weights["units"], 0)
        changes = self._units @ weights["returns"] + self._features @ weights["direct"]
        self.changes: Floats = changes.reshape(yes.shape[:2])
        """To the last answer's logit for each candidate."""

    def gradients(self, slope: Floats) -> Weights:
        """Of the weights, given that of `changes`."""
        weights, flat, updates = self._weights, slope.reshape(-1, 1), self._for.shape[2]
        units = flat * weights["returns"] * (self._units > 0)
        features = (units @ weights["units"].T + flat * weights["direct"]).reshape(*slope.shape, -1)
        by_vote = len(slope), -1, self._say.shape[2]
        pro = (features[..., :updates] / self._for).reshape(by_vote)
        contra = (features[..., updates : 2 * updates] / self._against).reshape(by_vote)
        say = (self._votes @ (pro - contra) + contra.sum(axis=1, keepdims=True)) * self._say
        return {
            "heads": np.tensordot(self._traits, say, ((0, 1), (0, 1))),
            "units": self._features.T @ units,
            "returns": flat[:, 0] @ self._units,
            "direct": flat[:, 0] @ self._features,
        }
