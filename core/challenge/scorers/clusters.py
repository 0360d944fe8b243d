"""Scorers built on clusters: of users, and of feature values."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.scorers.base import Scorer, TrainingData
from propsuggest.core.challenge.scorers.baselines import Bias

ROLES = ("author", "subject", "genre", "series")


def _k_means(points: Floats, clusters: int, seed: int) -> Any:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        # Fewer distinct points than clusters is no fault here.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return KMeans(max(1, min(clusters, len(points))), max_iter=30, random_state=seed).fit(points)


@dataclass
class NeighbourhoodBayes(Scorer):
    """Users are clustered by what they rated. Each cluster has its own naive Bayes classifier."""

    clusters: int = 12

    def fit(self, training: TrainingData) -> None:
        from sklearn.naive_bayes import MultinomialNB

        train, content = training.train, training.catalogue.content
        self._space = mx.embed(mx.beside([mx.unit_rows(mx.transposed(train.rated), 0.35), content]), 32)
        self._users = _k_means(self._place(train), min(self.clusters, train.users // 20), training.seed)
        self._odds = np.zeros((self._users.n_clusters, train.items), np.float32)
        for cluster, odds in enumerate(self._odds):
            members = train.where(self._users.labels_[train.user] == cluster)
            if content.nnz and 0 < members.likes.sum() < len(members):
                model = MultinomialNB().fit(content[members.item], members.likes)
                odds[:] = np.diff(model.predict_joint_log_proba(content))[:, 0]

    def _place(self, profiles: Feedback) -> Floats:
        return mx.unit(profiles.rated @ self._space)

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        return np.asarray(self._odds[self._users.predict(self._place(profiles))[pairs.user], pairs.item])

    def score_all(self, profiles: Feedback) -> Floats:
        return np.asarray(self._odds[self._users.predict(self._place(profiles))])


@dataclass
class ClusteredContent(Scorer):
    """A rating: the biases, plus the user's mean deviation on the clusters that the item's values are in."""

    clusters: int = 200
    damping: float = 3

    def fit(self, training: TrainingData) -> None:
        self._bias = Bias()
        self._bias.fit(training)
        values = mx.columns_between(training.catalogue.values(*ROLES), 2, np.inf)
        count = values.shape[1]
        cluster = np.zeros(count, np.int64)
        if count:
            places = mx.unit(values.T @ training.catalogue.embedding)
            cluster = _k_means(places, min(self.clusters, count // 3), training.seed).labels_
        self.items = mx.unit_rows(values @ mx.matrix(np.arange(count), cluster, (count, self.clusters)))

    def _users(self, profiles: Feedback) -> Floats:
        total = (profiles.matrix(self._bias.residuals(profiles)) @ self.items).toarray()
        return np.asarray(total / ((profiles.rated @ self.items).toarray() + self.damping))

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        picked = self.items[pairs.item]
        pair = mx.row_of(picked)
        leaning = picked.data * self._users(profiles)[pairs.user[pair], picked.indices]
        return self._bias.score(profiles, pairs) + np.bincount(pair, leaning, len(pairs))

    def score_all(self, profiles: Feedback) -> Floats:
        return np.asarray(self._bias.score_all(profiles) + self._users(profiles) @ self.items.T)
