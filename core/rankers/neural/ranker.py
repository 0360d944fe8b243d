"""The ranker `neural`."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from propsuggest.core.arrays import Array
from propsuggest.core.classifiers import discover
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.neural.network import SIZES, forward, input_scale, sigmoid
from propsuggest.core.rankers.vocabulary import Vocabulary, sum_rows
from propsuggest.core.ranking import Scores
from propsuggest.core.terms import Item


class Neural(Ranker):
    """score(b) = the probability that an item of which these terms are shown has b too."""

    needs = frozenset({Part.SAMPLE})
    calibrated = True

    def __init__(self, discovered: bool = True) -> None:
        self.discovered = discovered

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        from threadpoolctl import threadpool_limits

        from propsuggest.core.rankers.neural.training import train

        classifiers = discover(corpus) if self.discovered else []
        vocabulary = Vocabulary.of(corpus, [value for found in classifiers for value in found.values])
        with threadpool_limits(1, "blas"):
            self.restore(
                corpus, {"terms": vocabulary.terms, **train(corpus.sample, vocabulary, seed, progress)}
            )

    def score(self, items: Sequence[Item]) -> Scores:
        vocabulary, weights = self._vocabulary, self._state
        bags = [vocabulary.known(item) for item in items]
        for bag in bags:
            bag.append(len(vocabulary) + min(bisect_left(bag, vocabulary.properties), SIZES - 1))
        hidden = sum_rows(weights["inputs"], bags) * input_scale(np.array([[len(bag)] for bag in bags]))
        forward(weights, hidden)
        return Scores(sigmoid(hidden @ weights["outputs"].T + weights["outputs_bias"]))

    def state(self) -> dict[str, Array]:
        return self._state

    def restore(self, corpus: Corpus, state: dict[str, Array]) -> None:
        self._state, self._vocabulary = state, Vocabulary(state["terms"])
