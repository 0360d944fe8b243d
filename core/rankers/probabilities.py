"""Any ranker's list on a probability's scale, for clients that drop what is under a fixed minimum."""

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.rankers.choice import choose
from propsuggest.core.rankers.fitted import Fitted, fit
from propsuggest.core.rankers.popularity import Popularity
from propsuggest.core.rankers.recoin import Recoin
from propsuggest.core.rankers.rules import RuleRanker
from propsuggest.core.rankers.schematree import SchemaTree
from propsuggest.core.terms import Item

PLACES = 7
"""In Wikibase's suggestion box."""
_LEAST = 1e-12
"""While a user types, the minimum is 0, and only what is above it can be found."""


class Probabilities:
    """Above 0, at most 1, and never rising along the ranker's order.

    Shares, and probabilities of getting a property, stay as they are. Probabilities of coming next share
    one whole, so each becomes that of coming up in seven draws. Any other score says nothing of a
    probability, so the list gets Wikidata's own ratings, evened out by least squares until they fall.
    """

    def __init__(self, fitted: Fitted) -> None:
        ranker = fitted.ranker
        self._draws = ranker.calibrated and ranker.predicts == "next"
        self._rules: RuleRanker | None = None
        if not (ranker.calibrated or type(ranker) in (Popularity, Recoin, SchemaTree)):
            rules = fit(choose(["WD"])[0], fitted.corpus).ranker
            assert isinstance(rules, RuleRanker)
            self._rules = rules

    def of(self, item: Item, columns: Ints, scores: Floats) -> Floats:
        """For an item's best columns, in the ranker's order, with its scores for them."""
        if self._rules is not None:
            from scipy.optimize import isotonic_regression

            votes = self._rules.score([item]).value[0, columns]
            scores = isotonic_regression(
                votes / max(1, len(self._rules.antecedents(item))), increasing=False
            ).x
        elif self._draws:
            scores = 1 - (1 - scores.astype(np.float64)) ** PLACES
        # Scores that differ only in their last bits are ties, and may stand in either order.
        return np.minimum(np.minimum.accumulate(np.maximum(scores, _LEAST, dtype=np.float64)), 1.0)
