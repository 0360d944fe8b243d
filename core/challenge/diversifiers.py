"""Ways to choose a varied list from a longer shortlist. Any of them goes on any scorer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.catalogue import Catalogue
from propsuggest.core.challenge.feedback import Feedback
from propsuggest.core.challenge.measures import jaccard
from propsuggest.core.challenge.scorers.base import Shortlist, TrainingData
from propsuggest.core.challenge.scorers.pagerank import PageRank


class Diversifier(ABC):
    pool: int
    """How long a shortlist it chooses 20 from."""

    def fit(self, training: TrainingData) -> None:
        self.catalogue: Catalogue = training.catalogue

    @abstractmethod
    def choose(self, shortlist: Shortlist, profiles: Feedback, length: int) -> Ints:
        """Users × length: places in the shortlist. Empty places come only when there is no other."""


def _first(shortlist: Shortlist, preferred: Bools, length: int) -> Ints:
    """The preferred places in their order, topped up with the best of the rest."""
    return np.argsort(np.where(shortlist.items < 0, 2, ~preferred), axis=1, kind="stable")[:, :length]


@dataclass
class Unchanged(Diversifier):
    pool: int = 20

    def choose(self, shortlist: Shortlist, profiles: Feedback, length: int) -> Ints:
        return _first(shortlist, shortlist.items >= 0, length)


@dataclass
class NoRepeats(Diversifier):
    """Going down the list, skip an item that shares a value in these roles with one already taken.

    Where too few are left, the skipped items with the fewest clashes fill the list.
    """

    roles: tuple[str, ...]
    pool: int = 60

    def fit(self, training: TrainingData) -> None:
        self._values = training.catalogue.values(*self.roles)

    def choose(self, shortlist: Shortlist, profiles: Feedback, length: int) -> Ints:
        clash = mx.within_lists(self._values, shortlist.items) > 0
        taken = np.zeros(shortlist.items.shape, bool)
        for place in range(shortlist.items.shape[1]):
            taken[:, place] = ~(clash[:, place] & taken).any(axis=1)
        clashes = np.where(taken, 0, (clash & taken[:, None, :]).sum(axis=2))
        return np.argsort(np.where(shortlist.items < 0, np.inf, clashes), axis=1, kind="stable")[:, :length]


@dataclass
class LeastAlike(Diversifier):
    """Keep the items that are most often among the least similar to another of the shortlist."""

    pool: int = 50

    def choose(self, shortlist: Shortlist, profiles: Feedback, length: int) -> Ints:
        listed = shortlist.items >= 0
        others = listed[:, :, None] & listed[:, None, :] & ~np.eye(listed.shape[1], dtype=bool)
        alike = np.where(others, jaccard(self.catalogue.topics, shortlist.items), np.inf)
        votes = (others & (alike == alike.min(axis=2, keepdims=True))).sum(axis=1)
        return np.sort(np.argsort(np.where(listed, -votes, 1), axis=1, kind="stable")[:, :length], axis=1)


@dataclass
class BackwardElimination(Diversifier):
    """Drop the item without which the list's ILD is highest, and repeat. Of equals, the lowest goes."""

    pool: int = 40

    def choose(self, shortlist: Shortlist, profiles: Feedback, length: int) -> Ints:
        alike = jaccard(self.catalogue.topics, shortlist.items)
        kept = shortlist.items >= 0
        overlap = alike.sum(axis=2, dtype=np.float64)
        for _ in range(kept.shape[1] - length):
            users = np.flatnonzero(kept.sum(axis=1) > length)
            burden = np.where(kept[users], overlap[users].round(6), -1)
            dropped = kept.shape[1] - 1 - burden[:, ::-1].argmax(axis=1)
            kept[users, dropped] = False
            overlap[users] -= alike[users, dropped]
        return _first(shortlist, kept, length)


@dataclass
class MarginalRelevance(Diversifier):
    """Take next the item with the most (1 − weight) × relevance − weight × Jaccard with those taken."""

    weight: float = 0.4
    pool: int = 60

    def choose(self, shortlist: Shortlist, profiles: Feedback, length: int) -> Ints:
        alike = jaccard(self.catalogue.topics, shortlist.items)
        # Relevance keeps a sliver of weight, to order the items that overlap equally.
        gain = np.where(shortlist.items >= 0, max(1 - self.weight, 1e-6) * shortlist.relevance(), -1e9)
        users, places = np.arange(len(gain)), []
        for _ in range(min(length, gain.shape[1])):
            places.append(gain.argmax(axis=1))
            gain -= self.weight * alike[users, places[-1]]
            gain[users, places[-1]] = -np.inf
        return np.column_stack(places)


@dataclass
class PageRankPriors(Diversifier):
    """Reorder by the sum of relevance and of PageRank with priors split 80/10/10."""

    pool: int = 60

    def fit(self, training: TrainingData) -> None:
        self.pagerank = PageRank.diverse()
        self.pagerank.fit(training)

    def choose(self, shortlist: Shortlist, profiles: Feedback, length: int) -> Ints:
        walked = np.take_along_axis(self.pagerank.score_all(profiles), shortlist.items, axis=1)
        total = shortlist.relevance() + Shortlist(shortlist.items, walked).relevance()
        return np.argsort(np.where(shortlist.items >= 0, -total, np.inf), axis=1, kind="stable")[:, :length]
