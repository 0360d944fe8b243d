"""Rankers that have not learned from the item that they are asked about."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.corpus import Corpus
from propsuggest.core.items import positions, scramble
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.store.experiments.models import Models
from propsuggest.store.lookup.contents import Contents

FOLDS = 4
"""More would each learn from more of the store, but each must be trained once and restored every time."""
STRANGER = -1
_SALT = 13
"""Sampling and splitting hash ids too, and the folds must not follow them."""


class Folds:
    """A model that had seen an item would think it whole. So the sample is dealt into folds by id, and each
    fold's items are put to a model that learned from the others. Strangers get the whole store's."""

    def __init__(self, store: Contents, models: Models, whole: Callable[[Choice, Progress], Fitted]) -> None:
        self._corpus, self._models, self._whole = store.corpus, models, whole
        self._fitted: dict[tuple[Choice, int], Fitted] = {}

    def of(self, numbers: Ints) -> Ints:
        stored = positions(self._corpus.sample.ids, numbers) >= 0
        return np.where(stored, (scramble(numbers, _SALT) % np.uint64(FOLDS)).astype(np.int64), STRANGER)

    def needs_training(self, choice: Choice, fold: int) -> bool:
        return self._models.needs_training(choice, self._without(fold), 0)

    def ranker(self, choice: Choice, fold: int, progress: Progress) -> Fitted:
        if (choice, fold) not in self._fitted:
            if (corpus := self._without(fold)) is self._corpus:
                return self._whole(choice, progress)
            self._fitted[choice, fold] = self._models.fit(
                choice,
                corpus,
                0,
                lambda update: progress(replace(update, stage=f"{update.stage} (fold {fold + 1}/{FOLDS})")),
                lasting=True,
            )
        return self._fitted[choice, fold]

    def _without(self, fold: int) -> Corpus:
        sample = self._corpus.sample
        held = self.of(sample.ids) == fold
        return self._corpus if fold == STRANGER or held.all() else self._corpus.without(sample.select(held))
