"""PageRank with priors, on a graph of items, their values and the users who liked them."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback
from propsuggest.core.challenge.scorers.base import BlockScorer, TrainingData

ROLES = ("author", "subject", "genre", "series")


@dataclass
class PageRank(BlockScorer):
    """The prior goes to the user's liked items, to the nodes that are no item, and to unrated items.

    An unrated item's share follows the mean of its novelty and its unlikeness to the liked items.
    """

    liked: float = 1
    values: float = 0
    unrated: float = 0
    damping: float = 0.85
    rounds: int = 3
    """Steps from items to other nodes and back, after which the series is cut off."""

    @classmethod
    def diverse(cls) -> "PageRank":
        """UNIBA's priors."""
        return cls(liked=0.8, values=0.1, unrated=0.1)

    def fit(self, training: TrainingData) -> None:
        train, catalogue = training.train, training.catalogue
        edges = mx.beside([catalogue.values(*ROLES), mx.transposed(train.liked)])
        edges = mx.columns_between(edges, 2, np.inf)
        self._out = mx.transposed(mx.stochastic(edges)) * self.damping
        self._back = mx.transposed(mx.stochastic(mx.transposed(edges))) * self.damping
        self._from_values = mx.row_sums(self._back) / max(edges.shape[1], 1)
        self._similar = catalogue.similar
        fame = np.log1p(train.by_item())
        self._novelty = (1 - fame / fame.max()).astype(np.float32)

    def priors(self, profiles: Feedback) -> Floats:
        """Users × items: the shares that start on items."""
        liked = mx.stochastic(profiles.liked)
        priors = np.zeros(liked.shape, np.float32)
        if self.unrated:
            priors += self._novelty + 1 - (liked @ self._similar).toarray()
            priors[profiles.user, profiles.item] = 0
            priors *= self.unrated / np.maximum(priors.sum(axis=1, keepdims=True), 1e-9)
        priors[mx.row_of(liked), liked.indices] = self.liked * liked.data
        return priors

    def score_all(self, profiles: Feedback) -> Floats:
        start = np.ascontiguousarray((self.priors(profiles) + self.values * self._from_values).T)
        rank = start
        for _ in range(self.rounds):
            rank = self._back @ (self._out @ rank)
            rank += start
        return np.ascontiguousarray(rank.T) * (1 - self.damping)
