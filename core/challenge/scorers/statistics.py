"""Plain facts about a pair's user and item, for a learner to weigh other scores by."""

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.scorers.base import Signal, TrainingData
from propsuggest.core.challenge.scorers.baselines import Bias


class UserStatistics(Signal):
    """How much the user rates, how highly, how evenly, and how famous the rated items are."""

    def fit(self, training: TrainingData) -> None:
        values = training.train.value
        self._mean, self._variance, self._top = values.mean(), values.var(), values.max()
        self._fame = np.log1p(training.train.by_item())

    def columns(self, profiles: Feedback, pairs: Pairs) -> list[Floats]:
        count = profiles.by_user()
        mean = (profiles.by_user(profiles.value) + self._mean) / (count + 1)
        spread = profiles.by_user((profiles.value - mean[profiles.user]) ** 2)
        users = [
            np.log1p(count),
            mean,
            np.sqrt((spread + self._variance) / (count + 1)),
            profiles.by_user(profiles.value == self._top) / (count + 1),
            profiles.by_user(self._fame[profiles.item]) / np.maximum(count, 1),
        ]
        return [column[pairs.user] for column in users]


class _OfItems(Signal):
    _items: list[Floats]

    def columns(self, profiles: Feedback, pairs: Pairs) -> list[Floats]:
        return [column[pairs.item] for column in self._items]


class ItemStatistics(_OfItems):
    """How much the item is rated and liked, how it divides opinion, and how much is known about it."""

    def fit(self, training: TrainingData) -> None:
        train, bias = training.train, Bias()
        bias.fit(training)
        raters, residuals = train.by_item(), bias.residuals(train)
        self._items = [
            np.log1p(raters),
            np.log1p(train.by_item(train.likes)),
            train.by_item(train.value - train.value.mean()) / (raters + 5),
            (train.by_item(residuals**2) + 5 * residuals.var()) / (raters + 5),
            np.log1p(np.diff(training.catalogue.features.indptr)),
        ]


class AuthorStatistics(_OfItems):
    """How much the item's authors are rated, how much they wrote, and how often their users come back."""

    def fit(self, training: TrainingData) -> None:
        authors, raters = training.catalogue.values("author"), training.train.by_item()
        ratings, followers = raters @ authors, mx.column_counts(training.train.rated @ authors)
        fame = np.log1p(authors @ ratings)
        self._items = [
            fame,
            fame - np.log1p(raters),
            np.log1p(authors @ mx.column_counts(authors)),
            mx.stochastic(authors) @ ((ratings + 1) / (followers + 1)),
        ]
