"""WD_context with the classifiers that the data suggests, beside those that the store names."""

import numpy as np

from propsuggest.core.corpus import Corpus, Part, Rules
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.discovery import discover
from propsuggest.core.rankers.rules import RuleRanker
from propsuggest.core.terms import Item, Term


class DiscoveredRules(RuleRanker):
    """A discovered value stands in for its property, as a class does. Its rules are counted in the sample."""

    needs = frozenset({Part.RULES, Part.SAMPLE})

    def __init__(self) -> None:
        super().__init__(confidence=True, classified=True, context=True)

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        progress(Update("Discovering classifiers"))
        others = (found for found in discover(corpus) if found.property not in corpus.classifiers)
        self._values = {value for classifier in others for value in classifier.values}
        super().fit(corpus, seed, progress)

    def classes(self, item: Item) -> list[Term]:
        return super().classes(item) + [term for term in item if term in self._values]

    def rules(self, antecedent: Term) -> Rules | None:
        if antecedent not in self._values:
            return super().rules(antecedent)
        sample = self.corpus.sample
        rows = sample.rows_with(antecedent)
        tally = sample.tally(rows)
        fired = np.flatnonzero(tally)
        return Rules(len(rows), sample.terms[fired], tally[fired])
