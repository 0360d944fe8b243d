"""Scorers that carry a user's ratings over to similar items, or take them from similar users."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.matrices import Sparse
from propsuggest.core.challenge.scorers.base import Scorer, Shortlist, Signal, TrainingData
from propsuggest.core.challenge.scorers.baselines import Bias

Weigh = Callable[[Feedback], Sparse]
Similarity = Callable[[TrainingData], Sparse]
"""Gives a sparse matrix of items × items: from a rated item to a candidate."""


class NeighbourSum(Scorer):
    """The sum, over neighbours, of similarity × 1 for a liked item or `disliked` for another."""

    disliked: float

    @abstractmethod
    def spread(self, profiles: Feedback, weigh: Weigh) -> Sparse:
        """Users × items: the sum of similarity × weight over the neighbours' ratings."""

    def _votes(self, profiles: Feedback) -> Sparse:
        return self.spread(profiles, lambda feedback: feedback.weighted(1, self.disliked))

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        return mx.cells_at(self._votes(profiles), pairs.user, pairs.item)

    def score_all(self, profiles: Feedback) -> Floats:
        return np.asarray(self._votes(profiles).toarray())


@dataclass
class ItemNeighbours(NeighbourSum):
    similarity: Similarity
    disliked: float = 0

    def fit(self, training: TrainingData) -> None:
        self.similar = self.similarity(training)
        # Far too small to outweigh evidence: it orders the items that no neighbour reaches.
        self._tie_break = (training.train.by_item(training.train.likes) * 1e-9).astype(np.float32)

    def spread(self, profiles: Feedback, weigh: Weigh) -> Sparse:
        return weigh(profiles) @ self.similar

    def score_all(self, profiles: Feedback) -> Floats:
        scores = super().score_all(profiles)
        scores += self._tie_break
        return scores

    def shortlist(self, profiles: Feedback, length: int) -> Shortlist:
        """From the items that the neighbours reach, so the cost does not grow with the catalogue."""
        votes = self._votes(profiles)
        votes.data += self._tie_break[votes.indices]
        best = mx.strongest(votes - votes.multiply(profiles.rated), length)
        best.sort_indices()
        listed = Shortlist.of(Pairs(mx.row_of(best), best.indices), best.data, profiles.users, length)
        for user in np.flatnonzero(listed.scores[:, -1] <= self._tie_break.max()).tolist():
            whole = super().shortlist(profiles.of_users(slice(user, user + 1)), length)
            places = slice(whole.items.shape[1])
            listed.items[user, places], listed.scores[user, places] = whole.items[0], whole.scores[0]
        return listed


@dataclass
class UserNeighbours(NeighbourSum):
    """Neighbours are the users whose rated items have the highest cosine with the profile's."""

    neighbours: int = 80
    disliked: float = 0

    def fit(self, training: TrainingData) -> None:
        self._train = training.train
        self._raters = mx.transposed(mx.unit_rows(training.train.rated))

    def spread(self, profiles: Feedback, weigh: Weigh) -> Sparse:
        return mx.nearest(mx.unit_rows(profiles.rated), self._raters, self.neighbours) @ weigh(self._train)


@dataclass
class Deviation(Scorer):
    """A rating: the biases, plus the neighbours' weighted mean deviation from theirs."""

    neighbours: NeighbourSum
    damping: float = 0.5
    bias: Bias = field(default_factory=Bias)

    def fit(self, training: TrainingData) -> None:
        self.bias.fit(training)
        self.neighbours.fit(training)
        self._train = training.train
        self._trained = self._train.matrix(self.bias.residuals(self._train))

    def _residuals(self, feedback: Feedback) -> Sparse:
        """Those of the training data are asked for again with every block of users."""
        return self._trained if feedback is self._train else feedback.matrix(self.bias.residuals(feedback))

    def columns(self, profiles: Feedback, pairs: Pairs) -> list[Floats]:
        """The deviation, and the weight of the evidence for it."""
        total = self.neighbours.spread(profiles, self._residuals)
        support = self.neighbours.spread(profiles, lambda feedback: feedback.rated)
        weight = mx.cells_at(support, pairs.user, pairs.item)
        return [mx.cells_at(total, pairs.user, pairs.item) / (weight + self.damping), weight]

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        return self.bias.score(profiles, pairs) + self.columns(profiles, pairs)[0]


@dataclass
class Votes(Signal):
    """Two columns: the similarity to all the rated items, and to the liked less the disliked."""

    neighbours: NeighbourSum

    def fit(self, training: TrainingData) -> None:
        self.neighbours.fit(training)

    def columns(self, profiles: Feedback, pairs: Pairs) -> list[Floats]:
        chosen = self.neighbours.spread(profiles, lambda feedback: feedback.rated)
        enjoyed = self.neighbours.spread(profiles, lambda feedback: feedback.weighted(1, -1))
        return [mx.cells_at(votes, pairs.user, pairs.item) for votes in (chosen, enjoyed)]
