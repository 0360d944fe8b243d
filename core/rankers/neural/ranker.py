"""The rankers `neural` and `next`. Restoring and scoring need NumPy alone."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from propsuggest.core.arrays import Array
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.errors import UsageError
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.base import Explanation, Ranker
from propsuggest.core.rankers.neural.model import LaterModel, Model, NextModel
from propsuggest.core.rankers.vocabulary import Vocabulary
from propsuggest.core.ranking import Scores
from propsuggest.core.terms import Item

_CHUNK = 128
_EXAMPLES = 5
_EFFORTS = 0.01, 100.0


class _Network(Ranker):
    needs = frozenset({Part.SAMPLE})
    version = 10
    calibrated = True
    _kind: ClassVar[type[Model]]

    def __init__(self, discovered: bool = True, effort: float = 1.0) -> None:
        if not _EFFORTS[0] <= effort <= _EFFORTS[1]:
            name = type(self).__name__.lower()
            raise UsageError(f"{name} takes an effort from {_EFFORTS[0]} to {_EFFORTS[1]:g}, not {effort}.")
        self.discovered, self.effort = discovered, effort

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        from threadpoolctl import threadpool_limits

        from propsuggest.core.rankers.neural.fitting import fit_model

        # The order of a sum, and so the model, would depend on the number of threads.
        with threadpool_limits(1, "blas"):
            fitted = fit_model(self._kind, corpus, self.discovered, self.effort, seed, progress)
        self._vocabulary, self._model = fitted

    def score(self, items: Sequence[Item]) -> Scores:
        bags = list(map(self._vocabulary.known, items))
        value = np.empty((len(items), self._vocabulary.properties), np.float32)
        for start in range(0, len(items), _CHUNK):
            value[start : start + _CHUNK] = self._model.probabilities(bags[start : start + _CHUNK])
        return Scores(value)

    def explain(self, item: Item, prop: int) -> Explanation:
        """How far the probability falls without each term, and the closest items that have the property."""
        known = tuple(term for term in item if term in self._vocabulary)
        column = self.corpus.properties.column[prop]
        found = self._model.neighbours.compare(self._vocabulary.known(known), np.array([column]))
        _, further, lacking, lacking_values, _, shared_rarity, *_ = found.differences.T
        order = np.lexsort((found.rows, further, -shared_rarity, lacking + lacking_values))
        closest = found.rows[order[found.votes[order, 0]][:_EXAMPLES]]
        return replace(super().explain(known, prop), examples=self._model.index["ids"][closest].tolist())

    def state(self) -> dict[str, Array]:
        return {"terms": self._vocabulary.terms, **self._model.arrays()}

    def restore(self, corpus: Corpus, state: dict[str, Array]) -> None:
        self._vocabulary, self._model = Vocabulary(state["terms"]), self._kind.from_arrays(state)


class Neural(_Network):
    """score(b) = of the items that once had just these terms, the share that went on to get b.

    `discovered` adds the values of discovered classifiers to the classes. `effort` multiplies the training.
    """

    _kind = LaterModel
    version = 11


class Next(_Network):
    """score(b) = of the items that once had just these terms, the share to which b was added next.

    `effort` multiplies the training.
    """

    _kind = NextModel
    predicts = "next"

    def __init__(self, effort: float = 1.0) -> None:
        super().__init__(effort=effort)
