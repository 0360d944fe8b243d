"""Models that turn signals into one score. Each is fitted on a table and returns its predicting function."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from propsuggest.core.arrays import Floats

Predict = Callable[[Floats], Floats]
Learner = Callable[[Floats, Floats, int], Predict]
"""Takes rows of signals, their targets and a seed."""


def linear(table: Floats, targets: Floats, seed: int) -> Predict:
    from sklearn.linear_model import Ridge

    standard = _standardiser(table)
    model = Ridge(alpha=10).fit(standard(table), targets)
    return lambda rows: model.predict(standard(rows))


def logistic(table: Floats, targets: Floats, seed: int) -> Predict:
    """The expected value under a logistic regression whose classes are the rounded ratings."""
    from sklearn.linear_model import LogisticRegression

    classes = np.rint(targets)
    if np.ptp(classes) == 0:
        return linear(table, targets, seed)
    standard = _standardiser(table)
    model = _fit_briefly(LogisticRegression(max_iter=100), standard(table), classes)
    return lambda rows: model.predict_proba(standard(rows)) @ model.classes_


def forest(table: Floats, targets: Floats, seed: int) -> Predict:
    from sklearn.ensemble import RandomForestRegressor

    model = RandomForestRegressor(
        60, min_samples_leaf=25, max_features=0.33, max_samples=min(len(table), 30_000), random_state=seed
    )
    predict: Predict = model.fit(table, targets).predict
    return predict


def correction(table: Floats, targets: Floats, seed: int) -> Predict:
    """The first signal, plus what boosted trees and a small network make of its errors."""
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.neural_network import MLPRegressor

    errors, standard = targets - table[:, 0], _standardiser(table)
    trees = HistGradientBoostingRegressor(
        learning_rate=0.03, max_iter=200, max_leaf_nodes=12, **_cautious(200, seed)
    ).fit(table, errors)
    network = MLPRegressor(hidden_layer_sizes=(64,), alpha=0.5, **_schedule(len(table), 512, 4000, seed))
    _fit_briefly(network, standard(table), errors)
    return lambda rows: rows[:, 0] + (trees.predict(rows) + network.predict(standard(rows))) / 2


def blind_correction(table: Floats, targets: Floats, seed: int) -> Predict:
    """As `correction`, but the models are not shown the first signal, which tells the user's level."""

    def hidden(rows: Floats) -> Floats:
        return np.column_stack([np.zeros(len(rows), rows.dtype), rows[:, 1:]])

    errors = correction(hidden(table), targets - table[:, 0], seed)
    return lambda rows: rows[:, 0] + errors(hidden(rows))


def odds_of_liking(table: Floats, targets: Floats, seed: int) -> Predict:
    """Log-odds, the mean of boosted trees' and a small network's. Targets: 0 unrated, 1 disliked, 2 liked.

    The network also learns to tell the disliked from the unrated, which doubles its examples of choice.
    """
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.neural_network import MLPClassifier

    trees = HistGradientBoostingClassifier(
        learning_rate=0.08, max_iter=120, l2_regularization=10, **_cautious(100, seed)
    ).fit(table, targets == 2)
    knee = 0.3 * table.std(axis=0) + 1e-9

    def squash(rows: Floats) -> Floats:
        return np.asarray(np.arcsinh(rows / knee))

    standard = _standardiser(squash(table))
    network = MLPClassifier(
        (64,), alpha=0.02, learning_rate_init=0.002, **_schedule(len(table), 1024, 4500, seed)
    )
    _fit_briefly(network, standard(squash(table)), targets)

    def predict(rows: Floats) -> Floats:
        chances = np.log(network.predict_proba(standard(squash(rows))) + 1e-9)
        return np.asarray((trees.decision_function(rows) + chances[:, -1] - chances[:, 0]) / 2)

    return predict


def _cautious(leaf: int, seed: int) -> dict[str, Any]:
    return {"min_samples_leaf": leaf, "max_features": 0.3, "early_stopping": False, "random_state": seed}


def _schedule(rows: int, batch: int, steps: int, seed: int) -> dict[str, Any]:
    """About the same number of steps whatever the table's size, and at most 40 passes."""
    return {
        "batch_size": min(batch, rows),
        "max_iter": int(np.clip(steps * batch / rows, 3, 40)),
        "random_state": seed,
    }


def _standardiser(table: Floats) -> Predict:
    centre, spread = table.mean(axis=0), table.std(axis=0)
    spread[spread < 1e-6] = 1
    return lambda rows: (rows - centre) / spread


def _fit_briefly(model: Any, table: Floats, targets: Floats) -> Any:
    """Stopping before convergence is meant here."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return model.fit(table, targets)
