"""A truncated SVD of the item × term matrix: PureSVD, Cremonesi et al., RecSys 2010."""

from collections.abc import Sequence

import numpy as np

from propsuggest.core.arrays import Array
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.errors import UsageError
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.vocabulary import Vocabulary, sum_rows
from propsuggest.core.ranking import Scores
from propsuggest.core.terms import Item

_MOST_FACTORS = 1024
_ITERATIONS = 4
_SPARE_FACTORS = 10
_TERM_DAMPING = 0.35
_STRENGTH_POWER = 0.25


class Factorization(Ranker):
    """score = x V Vᵀ, where x marks the item's properties and classes and V holds the leading factors.

    Large items and frequent terms are scaled down before factorizing. Each factor counts by a power of its
    strength: with equal weights, as many factors as terms would give back x and suggest nothing.
    """

    needs = frozenset({Part.SAMPLE})

    def __init__(self, factors: int = 128) -> None:
        if not 1 <= factors <= _MOST_FACTORS:
            raise UsageError(f"factorization takes 1 to {_MOST_FACTORS} factors, not {factors}.")
        self.factors = factors

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        from scipy.sparse import csr_array

        sample, vocabulary = corpus.sample, Vocabulary.of(corpus)
        positions = vocabulary.positions(sample.terms)
        known = sample.matrix[:, positions >= 0]
        columns, sizes = positions[positions >= 0][known.indices], np.diff(known.indptr)
        weights = np.bincount(columns, minlength=len(vocabulary)).clip(min=1) ** -_TERM_DAMPING
        cells = weights[columns] * np.repeat(sizes**-0.5, sizes)
        matrix = csr_array((cells, columns, known.indptr), shape=(len(sample), len(vocabulary)))

        basis = np.random.default_rng(seed).normal(size=(len(vocabulary), self.factors + _SPARE_FACTORS))
        for iteration in range(_ITERATIONS):
            progress(Update("Factorizing", iteration, _ITERATIONS, "passes"))
            basis, strengths, _ = np.linalg.svd(matrix.T @ (matrix @ basis), full_matrices=False)
        factors = (basis * (strengths / strengths[0]) ** (_STRENGTH_POWER / 2))[:, : self.factors]
        inputs, outputs = factors * weights[:, None], (factors / weights[:, None])[: vocabulary.properties]
        state = {"inputs": inputs.astype(np.float32), "outputs": outputs.astype(np.float32)}
        self.restore(corpus, state | {"terms": vocabulary.terms})

    def score(self, items: Sequence[Item]) -> Scores:
        folded = sum_rows(self._inputs, [self._vocabulary.known(item) for item in items])
        return Scores(folded @ self._outputs)

    def state(self) -> dict[str, Array]:
        return self._state

    def restore(self, corpus: Corpus, state: dict[str, Array]) -> None:
        self._state, self._vocabulary = state, Vocabulary(state["terms"])
        self._inputs, self._outputs = state["inputs"].astype(float), state["outputs"].T.astype(float)
