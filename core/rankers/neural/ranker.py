"""The ranker `neural`. Restoring and scoring need NumPy alone."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from propsuggest.core.arrays import Array
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.errors import UsageError
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.base import Explanation, Ranker
from propsuggest.core.rankers.neural.model import Model
from propsuggest.core.rankers.neural.network import forward, pool, sigmoid, softmax
from propsuggest.core.rankers.vocabulary import Vocabulary
from propsuggest.core.ranking import Scores
from propsuggest.core.terms import Item

_CHUNK = 128
_EXAMPLES = 5
_EFFORTS = 0.01, 100.0


class Neural(Ranker):
    """score(b) = the probability that an item of which these terms are shown has b too.

    `discovered` adds the values of discovered classifiers to the classes. `effort` multiplies the training.
    """

    needs = frozenset({Part.SAMPLE})
    version = 7
    calibrated = True

    def __init__(self, discovered: bool = True, effort: float = 1.0) -> None:
        if not _EFFORTS[0] <= effort <= _EFFORTS[1]:
            raise UsageError(f"neural takes an effort from {_EFFORTS[0]} to {_EFFORTS[1]:g}, not {effort}.")
        self.discovered, self.effort = discovered, effort

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        from threadpoolctl import threadpool_limits

        from propsuggest.core.rankers.neural.fitting import fit_model

        # The order of a sum, and so the model, would depend on the number of threads.
        with threadpool_limits(1, "blas"):
            self._vocabulary, self._model = fit_model(corpus, self.discovered, self.effort, seed, progress)

    def score(self, items: Sequence[Item]) -> Scores:
        bags = list(map(self._vocabulary.known, items))
        value = np.empty((len(items), self._vocabulary.properties), np.float32)
        for start in range(0, len(items), _CHUNK):
            value[start : start + _CHUNK] = self._model.logits(bags[start : start + _CHUNK])
        return Scores(sigmoid(value))

    def explain(self, item: Item, prop: int) -> Explanation:
        """How far the probability falls without each term, and the closest items that have the property."""
        known = tuple(term for term in item if term in self._vocabulary)
        neighbours, column = self._model.neighbours, self.corpus.properties.column[prop]
        found = neighbours.compare(self._vocabulary.known(known), np.array([column]))
        _, further, lacking, lacking_values, _, shared_rarity = found.differences.T
        order = np.lexsort((found.rows, further, -shared_rarity, lacking + lacking_values))
        closest = found.rows[order[found.has[order, 0]][:_EXAMPLES]]
        return replace(super().explain(known, prop), examples=neighbours.index["ids"][closest].tolist())

    def state(self) -> dict[str, Array]:
        return {"terms": self._vocabulary.terms, **self._model.arrays()}

    def restore(self, corpus: Corpus, state: dict[str, Array]) -> None:
        self._vocabulary, self._model = Vocabulary(state["terms"]), Model.from_arrays(state)


class Next(Ranker):
    """score(b) = of the items that once had just these terms, the share to which b was added next."""

    needs = frozenset({Part.SAMPLE})
    calibrated = True
    predicts = "next"

    def __init__(self, effort: float = 1.0) -> None:
        if not _EFFORTS[0] <= effort <= _EFFORTS[1]:
            raise UsageError(f"next takes an effort from {_EFFORTS[0]} to {_EFFORTS[1]:g}, not {effort}.")
        self.effort = effort

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        from threadpoolctl import threadpool_limits

        from propsuggest.core.rankers.neural.fitting import fit_next

        with threadpool_limits(1, "blas"):
            self._vocabulary, self._weights = fit_next(corpus, self.effort, seed, progress)

    def score(self, items: Sequence[Item]) -> Scores:
        bags = list(map(self._vocabulary.known, items))
        sizes = [bisect_left(bag, self._vocabulary.properties) for bag in bags]
        hidden = pool(self._weights, bags, sizes)
        forward(self._weights, hidden)
        logits = hidden @ self._weights["outputs"].T + self._weights["outputs_bias"]
        for row, bag, size in zip(logits, bags, sizes, strict=True):
            row[bag[:size]] = -np.inf
        return Scores(softmax(logits)[:, :-1])

    def state(self) -> dict[str, Array]:
        return {"terms": self._vocabulary.terms, **self._weights}

    def restore(self, corpus: Corpus, state: dict[str, Array]) -> None:
        self._vocabulary, self._weights = Vocabulary(state["terms"]), state
