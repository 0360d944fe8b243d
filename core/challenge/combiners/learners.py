"""Models that turn signals into one score. Each is fitted on a table, and returns its predicting function.

Those functions are partials, not closures, so that a fitted scorer can come back from a child process.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from propsuggest.core.arrays import Array, Floats

Predict = Callable[[Floats], Floats]
Learner = Callable[[Floats, Floats, int], Predict]
"""Takes rows of signals, their targets and a seed."""


def linear(table: Floats, targets: Floats, seed: int) -> Predict:
    from sklearn.linear_model import Ridge

    return partial(_predicted, _standardised(Ridge(alpha=10), table, targets))


def logistic(table: Floats, targets: Floats, seed: int) -> Predict:
    """The expected value under a logistic regression whose classes are the rounded ratings."""
    from sklearn.linear_model import LogisticRegression

    classes = np.rint(targets)
    if not 1 < len(np.unique(classes)) <= 11:
        return linear(table, targets, seed)
    return partial(_expected, _standardised(LogisticRegression(max_iter=100), table, classes))


def forest(table: Floats, targets: Floats, seed: int) -> Predict:
    from sklearn.ensemble import RandomForestRegressor

    model = RandomForestRegressor(
        60, min_samples_leaf=25, max_features=0.33, max_samples=min(len(table), 30_000), random_state=seed
    )
    return partial(_predicted, _fitted(model, table, targets))


def correction(table: Floats, targets: Floats, seed: int, first_shown: int = 0) -> Predict:
    """The first signal, plus what boosted trees and a small network make of its errors.

    They are shown the signals from `first_shown` on.
    """
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.neural_network import MLPRegressor

    shown, errors = table[:, first_shown:], targets - table[:, 0]
    trees = HistGradientBoostingRegressor(
        learning_rate=0.03, max_iter=200, max_leaf_nodes=12, **_cautious(200, seed)
    )
    network = MLPRegressor(hidden_layer_sizes=(64,), alpha=0.5, **_schedule(len(table), 512, 4000, seed))
    return partial(
        _corrected, _fitted(trees, shown, errors), _standardised(network, shown, errors), first_shown
    )


def odds_of_liking(table: Floats, targets: Floats, seed: int) -> Predict:
    """Log-odds, the mean of boosted trees' and a small network's. Targets: 0 unrated, 1 disliked, 2 liked.

    The network also learns to tell the disliked from the unrated, which doubles its examples of choice.
    """
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.neural_network import MLPClassifier

    trees = HistGradientBoostingClassifier(
        learning_rate=0.08, max_iter=120, l2_regularization=10, **_cautious(100, seed)
    )
    network = MLPClassifier(
        (64,), alpha=0.02, learning_rate_init=0.002, **_schedule(len(table), 1024, 4500, seed)
    )
    # Similarities have long tails, which a network learns from better once they are squashed.
    knee = 0.3 * table.std(axis=0) + 1e-9
    squashed = _standardised(network, np.arcsinh(table / knee), targets)
    return partial(_log_odds, _fitted(trees, table, targets == 2), squashed, knee)


def _predicted(model: Any, rows: Floats) -> Floats:
    return np.asarray(model.predict(rows))


def _expected(model: Any, rows: Floats) -> Floats:
    return np.asarray(model.predict_proba(rows) @ model.classes_)


def _corrected(trees: Any, network: Any, first_shown: int, rows: Floats) -> Floats:
    shown = rows[:, first_shown:]
    return np.asarray(rows[:, 0] + (trees.predict(shown) + network.predict(shown)) / 2)


def _log_odds(trees: Any, network: Any, knee: Floats, rows: Floats) -> Floats:
    chances = np.log(network.predict_proba(np.arcsinh(rows / knee)) + 1e-9)
    return np.asarray((trees.decision_function(rows) + chances[:, -1] - chances[:, 0]) / 2)


def _cautious(leaf: int, seed: int) -> dict[str, Any]:
    return {"min_samples_leaf": leaf, "max_features": 0.3, "early_stopping": False, "random_state": seed}


def _schedule(rows: int, batch: int, steps: int, seed: int) -> dict[str, Any]:
    """About the same number of steps whatever the table's size, and at most 40 passes."""
    passes = int(np.clip(steps * batch / rows, 3, 40))
    return {"batch_size": min(batch, rows), "max_iter": passes, "random_state": seed}


def _fitted(model: Any, table: Floats, targets: Array) -> Any:
    """On one thread. These steps are so small that on a busy machine threads mostly wait for each other."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return model.fit(table, targets)


def _standardised(model: Any, table: Floats, targets: Floats) -> Any:
    """The model, fitted behind a scaler. Stopping before convergence is meant here."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        # The network swallows Ctrl+C with this warning, and would go on half-trained.
        warnings.filterwarnings("error", "Training interrupted by user")
        try:
            return _fitted(make_pipeline(StandardScaler(), model), table, targets)
        except UserWarning as warning:
            if isinstance(warning.__context__, KeyboardInterrupt):
                raise warning.__context__ from None
            raise
