"""A small network that weighs the evidence for each of a question's candidates against the others'."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.neural.optimizer import Adam

Weights = dict[str, Floats]

_WIDE, _NARROW = 48, 24
_BATCH = 64
_RATE = 0.006
_EPOCHS = 8
_DECAY = 2.0
"""Divided by the number of queries, so that a small sample moves the network little from its start."""
_ABSENT = -1e4


class TrainingQuery(NamedTuple):
    evidence: Floats
    """Candidates × features. The first feature is a log-probability, which the network corrects."""
    group: int
    """The statement's property, as a small number."""
    answer: int
    """The right candidate, or -1 if it is not among them."""
    weight: float = 1.0


def chances(weights: Weights, evidence: Floats, group: int) -> Floats:
    """Each candidate's, and last the chance that none of them is right."""
    present = np.ones((1, len(evidence)), bool)
    return np.asarray(_Pass(weights, evidence[None], present, np.array([group])).chances[0], np.float64)


def learn(
    queries: Sequence[TrainingQuery], features: int, groups: int, seed: int, progress: Progress
) -> Weights:
    rng = np.random.default_rng(seed)
    weights = _untrained(features, groups, rng)
    # Queries with about as many candidates share a batch, so that little of it is padding.
    order = sorted(rng.permutation(len(queries)).tolist(), key=lambda n: len(queries[n].evidence) // 8)
    batches = [_batch([queries[n] for n in order[at : at + _BATCH]]) for at in range(0, len(order), _BATCH)]
    optimizer, mean = Adam(weights, _RATE), np.mean([query.weight for query in queries] or [1.0])
    for epoch in range(_EPOCHS):
        progress(Update("Weighing the evidence", epoch, _EPOCHS, "passes"))
        for step, number in enumerate(rng.permutation(len(batches))):
            evidence, present, group, answers, importance = batches[number]
            forward = _Pass(weights, evidence, present, group)
            slope = forward.chances.copy()
            slope[np.arange(len(slope)), answers] -= 1
            gradients = forward.gradients(slope * (importance / np.float32(mean * _BATCH))[:, None])
            for name, gradient in gradients.items():
                gradient += _DECAY / len(queries) * weights[name]
            optimizer.step(gradients, 1 - (epoch + step / len(batches)) / _EPOCHS)
    return weights


def _untrained(features: int, groups: int, rng: np.random.Generator) -> Weights:
    weights = {
        "own": rng.normal(0, features**-0.5, (features, _WIDE)),
        "rivals": rng.normal(0, 0.3 * features**-0.5, (features, _WIDE)),
        "groups": np.zeros((groups, _WIDE)),
        "bias": np.zeros(_WIDE),
        "second": rng.normal(0, _WIDE**-0.5, (_WIDE, _NARROW)),
        "out": np.zeros(_NARROW),
        "direct": np.zeros(features),
        "none": np.zeros(_WIDE),
    }
    return {name: array.astype(np.float32) for name, array in weights.items()}


def _batch(queries: Sequence[TrainingQuery]) -> tuple[Floats, Bools, Ints, Ints, Floats]:
    evidence, groups, answers, importance = zip(*queries, strict=True)
    sizes = np.array([len(each) for each in evidence])
    present = np.arange(sizes.max()) < sizes[:, None]
    # Padding repeats a real candidate, which leaves the rivals' best as it is.
    rows = (sizes.cumsum() - sizes)[:, None] + np.arange(sizes.max()) * present
    padded = np.concatenate(evidence)[rows]
    return padded, present, np.array(groups), np.array(answers), np.array(importance, np.float32)


class _Pass:
    """A candidate sees its own features, the best of each feature among its rivals, and the property."""

    def __init__(self, weights: Weights, evidence: Floats, present: Bools, groups: Ints) -> None:
        self._weights, self._groups = weights, groups
        questions, candidates, features = evidence.shape
        self._own, self._rivals = evidence.reshape(-1, features), evidence.max(axis=1)
        self._shared = self._rivals @ weights["rivals"] + weights["groups"][groups] + weights["bias"]
        first = (self._own @ weights["own"]).reshape(questions, candidates, _WIDE)
        first += self._shared[:, None]
        self._first = np.maximum(first, 0, out=first).reshape(-1, _WIDE)
        self._second = np.maximum(self._first @ weights["second"], 0)
        own = self._second @ weights["out"] + self._own @ weights["direct"] + self._own[:, 0]
        logits = np.empty((questions, candidates + 1), np.float32)
        logits[:, :-1] = np.where(present, own.reshape(questions, candidates), _ABSENT)
        logits[:, -1] = self._shared @ weights["none"] - 3
        odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -30))
        self.chances: Floats = odds / odds.sum(axis=1, keepdims=True)

    def gradients(self, slope: Floats) -> Weights:
        """Of the weights, given that of the logits."""
        weights, flat = self._weights, slope[:, :-1].ravel()
        second = flat[:, None] * weights["out"] * (self._second > 0)
        first = second @ weights["second"].T
        first *= self._first > 0
        shared = first.reshape(len(slope), -1, _WIDE).sum(axis=1) + slope[:, -1:] * weights["none"]
        groups = np.zeros_like(weights["groups"])
        np.add.at(groups, self._groups, shared)
        return {
            "own": self._own.T @ first,
            "rivals": self._rivals.T @ shared,
            "groups": groups,
            "bias": shared.sum(axis=0),
            "second": self._first.T @ second,
            "out": flat @ self._second,
            "direct": flat @ self._own,
            "none": slope[:, -1] @ self._shared,
        }
