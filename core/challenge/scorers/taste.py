"""How near an item lies to the centre of a user's items, in a space of few dimensions."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.scorers.base import Signal, TrainingData


@dataclass
class Taste(Signal):
    """Cosines in the leading directions of who rated each item and what it is about, and of content alone."""

    sizes: tuple[int, ...] = (16, 96)

    def fit(self, training: TrainingData) -> None:
        catalogue = training.catalogue
        raters = mx.unit_rows(mx.transposed(training.train.rated), 0.3)
        authors = mx.unit_rows(catalogue.values("author")) * 0.5
        space = mx.embed(mx.beside([raters, catalogue.content, authors]), max(self.sizes))
        self._spaces = [mx.unit(space[:, :size]) for size in self.sizes] + [catalogue.embedding]

    def columns(self, profiles: Feedback, pairs: Pairs) -> list[Floats]:
        weights = profiles.weighted(1, 0.5)
        return [
            np.einsum("pk,pk->p", mx.unit(weights @ space)[pairs.user], space[pairs.item])
            for space in self._spaces
        ]
