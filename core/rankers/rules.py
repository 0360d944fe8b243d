"""The eight association-rule rankers of Zangerle et al., OpenSym 2016, section 3."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.corpus import Corpus, Rules
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.base import Explanation, Ranker, Reason
from propsuggest.core.ranking import Scores
from propsuggest.core.terms import MAX_PROPERTY, Item, Term

_CACHED_CELLS = 8_000_000


class RuleRanker(Ranker):
    """score(b) = Σ weight(a → b) over the item's antecedents a.

    `confidence` weighs a rule by count ÷ support, not by its count. `classified` replaces a classifying
    property with the item's known classes. `context` orders by the number of rules that fired first.
    """

    def __init__(self, confidence: bool = True, classified: bool = True, context: bool = True) -> None:
        self.confidence, self.classified, self.context = confidence, classified, context

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        self._row = lru_cache(_CACHED_CELLS // max(1, len(corpus.properties)))(self._dense_row)

    def rules(self, antecedent: Term) -> Rules | None:
        return self.corpus.rules(antecedent)

    def classes(self, item: Item) -> list[Term]:
        """The valued terms that stand in for their property, if they are known."""
        return self.corpus.classes(item)

    def antecedents(self, item: Item) -> list[Term]:
        plain = [term for term in item if term <= MAX_PROPERTY]
        if not self.classified or len(plain) == len(item):
            return plain
        classes = [term for term in self.classes(item) if self._row(term) is not None]
        replaced = {term & MAX_PROPERTY for term in classes}
        return [prop for prop in plain if prop not in replaced] + classes

    def score(self, items: Sequence[Item]) -> Scores:
        shape = len(items), len(self.corpus.properties)
        empty = Scores(np.zeros(shape), np.zeros(shape, np.int16) if self.context else None, floor=0)
        return self.extend(empty, items, items)

    def extend(self, scores: Scores, items: Sequence[Item], added: Sequence[Item]) -> Scores:
        for index, terms in enumerate(added):
            value, tier = scores.value[index], None if scores.tier is None else scores.tier[index]
            for row in map(self._row, self.antecedents(terms)):
                if row is not None:
                    value += row[0]
                    if tier is not None:
                        tier += row[1]
        return scores

    def explain(self, item: Item, prop: int) -> Explanation:
        reasons = [
            Reason((term,), count / rules.support if self.confidence else count, count, rules.support)
            for term in self.antecedents(item)
            if (rules := self.rules(term)) and (count := rules.count(prop))
        ]
        return Explanation("rules", sorted(reasons, key=lambda reason: -reason.weight))

    def _dense_row(self, antecedent: Term) -> tuple[Floats, Ints] | None:
        """An antecedent's weights, and which of its rules fire. Dense rows add several times faster."""
        rules = self.rules(antecedent)
        if rules is None:
            return None
        weights = self.corpus.properties.spread(rules.consequents, rules.counts)
        return weights / rules.support if self.confidence else weights, (weights > 0).astype(np.int16)
