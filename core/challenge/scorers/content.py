"""Scorers that model each user in terms of the items' features."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.matrices import Sparse
from propsuggest.core.challenge.scorers.base import BlockScorer, Scorer, TrainingData


@dataclass
class VectorSpace(Scorer):
    """The enhanced vector space model: random indexing, and negation by orthogonality.

    The profile is the sum of the liked items, less its projection on the sum of the disliked.
    """

    size: int = 256

    def fit(self, training: TrainingData) -> None:
        content = training.catalogue.content
        features, random = content.shape[1], np.random.default_rng(training.seed)
        rows = np.repeat(np.arange(features), 8)
        places, signs = random.integers(self.size, size=len(rows)), random.choice([-1, 1], len(rows))
        self.items = mx.unit((content @ mx.matrix(rows, places, (features, self.size), signs)).toarray())

    def users(self, profiles: Feedback) -> Floats:
        liked = profiles.liked @ self.items
        disliked = mx.unit(profiles.weighted(0, 1) @ self.items)
        return mx.unit(liked - np.sum(liked * disliked, axis=1, keepdims=True) * disliked)

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        return np.asarray(np.einsum("pk,pk->p", self.users(profiles)[pairs.user], self.items[pairs.item]))

    def score_all(self, profiles: Feedback) -> Floats:
        return self.users(profiles) @ self.items.T


@dataclass
class FeatureRules(BlockScorer):
    """A user's rules are "has this value, so is liked", kept where more than half of their cases agree.

    An item scores the sum, over the rules that it meets, of confidence × log(1 + support) × the value's
    rarity. Popularity breaks ties.
    """

    roles: tuple[str, ...] = ("author", "series", "genre", "subject")

    def fit(self, training: TrainingData) -> None:
        self._values = mx.columns_between(training.catalogue.values(*self.roles), 2, np.inf)
        rarity = mx.column_counts(self._values) ** -0.5
        self._meeting = mx.transposed(mx.scale_columns(self._values, rarity))
        self._tie_break = (training.train.by_item(training.train.likes) * 1e-6).astype(np.float32)

    def rules(self, profiles: Feedback) -> Sparse:
        """Users × values: each rule's strength."""
        support = profiles.liked @ self._values
        cases = mx.cells_at(profiles.rated @ self._values, mx.row_of(support), support.indices)
        confidence = support.data / cases
        return mx.with_data(support, np.where(confidence > 0.5, confidence * np.log1p(support.data), 0))

    def score_all(self, profiles: Feedback) -> Floats:
        return np.asarray((self.rules(profiles) @ self._meeting).toarray() + self._tie_break)
