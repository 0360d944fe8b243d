"""Scorers that use no linked data."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.scorers.base import BlockScorer, Scorer, TrainingData


class ItemScorer(Scorer):
    """The same score for every user."""

    scores: Floats

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        return self.scores[pairs.item]

    def score_all(self, profiles: Feedback) -> Floats:
        return np.tile(self.scores.astype(np.float32), (profiles.users, 1))


class MostLiked(ItemScorer):
    """How many users liked the item."""

    def fit(self, training: TrainingData) -> None:
        self.scores = training.train.by_item(training.train.likes)


@dataclass
class ItemMean(ItemScorer):
    """The item's mean rating, drawn towards the global mean. On binary feedback: its ratio of positives."""

    damping: float = 5

    def fit(self, training: TrainingData) -> None:
        train = training.train
        mean = train.value.mean()
        self.scores = mean + train.by_item(train.value - mean) / (train.by_item() + self.damping)


class PositiveRatio(ItemScorer):
    """The item's positive ratings over all its ratings; for one with none, the ratio of all items.

    Graded ratings keep their scale: 0 becomes the mean negative rating, and 1 the mean positive one.
    """

    def fit(self, training: TrainingData) -> None:
        train = training.train
        counts, likes = train.by_item(), train.likes
        ratio = np.where(counts > 0, train.by_item(likes) / np.maximum(counts, 1), likes.mean())
        low, high = (train.value[side].sum() / max(side.sum(), 1) for side in (~likes, likes))
        self.scores = low + ratio * (high - low)


class GlobalMean(ItemScorer):
    def fit(self, training: TrainingData) -> None:
        self.scores = np.full(training.train.items, training.train.value.mean())


class Random(BlockScorer):
    def fit(self, training: TrainingData) -> None:
        self._random = np.random.default_rng(training.seed)

    def score_all(self, profiles: Feedback) -> Floats:
        return self._random.random((profiles.users, profiles.items), np.float32)


@dataclass
class Bias(Scorer):
    """The global mean plus a user's and an item's offset, by alternating ridge regression."""

    user_damping: float = 4
    item_damping: float = 10

    def fit(self, training: TrainingData) -> None:
        train = training.train
        self._mean = float(train.value.mean())
        self._item: Floats = np.zeros(train.items)
        for _ in range(10):
            left = train.value - self._mean - self._user(train)[train.user]
            self._item = train.by_item(left) / (train.by_item() + self.item_damping)

    def _user(self, profiles: Feedback) -> Floats:
        left = profiles.value - self._mean - self._item[profiles.item]
        return profiles.by_user(left) / (profiles.by_user() + self.user_damping)

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        return self._mean + self._user(profiles)[pairs.user] + self._item[pairs.item]

    def score_all(self, profiles: Feedback) -> Floats:
        return np.asarray(self._mean + self._user(profiles)[:, None] + self._item)

    def residuals(self, feedback: Feedback) -> Floats:
        return feedback.value - self.score(feedback, feedback.pairs)
