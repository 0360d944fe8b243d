"""Matrix factorization: with item factors made from feature factors, and with SVD++'s implicit term."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.matrices import Sparse
from propsuggest.core.challenge.scorers.base import Scorer, TrainingData
from propsuggest.core.challenge.scorers.baselines import Bias


@dataclass
class BiasedFactors(Scorer):
    """biases + (p_user + the sum of y over the rated items ÷ √their number) · q_item, fitted by L-BFGS.

    With `from_features`, q is the sum of the item's features' factors; otherwise it is free. With
    `implicit`, y is learned (SVD++); otherwise it is zero. With an `unrated` weight, every unrated pair
    counts that much as a zero and there are no biases, which suits ranking a whole catalogue.
    """

    from_features: bool = False
    implicit: bool = False
    unrated: float = 0
    size: int = 16
    penalty: float = 8
    steps: int = 60

    def fit(self, training: TrainingData) -> None:
        train = training.train
        self._bias = Bias()
        self._bias.fit(training)
        self.design = self._design(training)
        history, targets = mx.unit_rows(train.rated), self._targets(train)
        cuts = np.cumsum([train.users, self.design.shape[1], train.items if self.implicit else 0])

        def loss(flat: Floats) -> tuple[float, Floats]:
            own, factors, implied = np.split(flat.astype(np.float32).reshape(-1, self.size), cuts[:2])
            users = own + history @ implied if self.implicit else own
            items = self.design @ factors
            errors = np.einsum("pk,pk->p", users[train.user], items[train.item]) - targets
            misses = mx.with_data(history, errors)
            user_gram, item_gram = self.unrated * users.T @ users, items.T @ items
            to_users = misses @ items + self.unrated * users @ item_gram
            to_items = misses.T @ users + items @ user_gram
            slopes = [to_users, self.design.T @ to_items, history.T @ to_users if self.implicit else implied]
            value = errors @ errors + np.sum(user_gram * item_gram) + self.penalty * flat @ flat
            return float(value) / 2, np.vstack(slopes).ravel() + self.penalty * flat

        start = np.random.default_rng(training.seed).normal(0, 0.05, cuts[-1] * self.size)
        found = minimize(
            loss, start, jac=True, method="L-BFGS-B", options={"maxiter": self.steps, "maxcor": 4}
        )
        _, self.factors, self._implied = np.split(found.x.astype(np.float32).reshape(-1, self.size), cuts[:2])
        self.items: Floats = self.design @ self.factors

    def _design(self, training: TrainingData) -> Sparse:
        """Items × whatever has factors."""
        count = training.train.items
        if not self.from_features:
            return mx.matrix(np.arange(count), np.arange(count), (count, count))
        catalogue = training.catalogue
        informative = mx.tfidf(mx.columns_between(catalogue.features, 5, np.inf))
        return mx.beside([informative, mx.columns_between(catalogue.values("author"), 1, np.inf)])

    def _targets(self, feedback: Feedback) -> Floats:
        return np.where(feedback.likes, 1, 0.3) if self.unrated else self._bias.residuals(feedback)

    def users(self, profiles: Feedback) -> Floats:
        """Each user's vector: the ridge solution for p, given the items' factors."""
        implied = np.zeros((profiles.users, self.size))
        if self.implicit:
            implied += mx.unit_rows(profiles.rated) @ self._implied
        rated, targets = self.items[profiles.item], self._targets(profiles)
        bounds = np.searchsorted(profiles.user, np.arange(1, profiles.users))
        grams = np.stack([rows.T @ rows for rows in np.split(rated, bounds)])
        grams += self.penalty * np.eye(self.size) + self.unrated * self.items.T @ self.items
        pull = profiles.matrix(targets) @ self.items + self.penalty * implied
        return np.linalg.solve(grams, pull[:, :, None])[:, :, 0].astype(np.float32)

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        dots: Floats = np.einsum("pk,pk->p", self.users(profiles)[pairs.user], self.items[pairs.item])
        return dots if self.unrated else dots + self._bias.score(profiles, pairs)

    def score_all(self, profiles: Feedback) -> Floats:
        dots = self.users(profiles) @ self.items.T
        return dots if self.unrated else dots + self._bias.score_all(profiles)
