"""Taking test items out of a corpus by subtraction, which is exact and needs no rebuild."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.corpus import Corpus, Properties, Rules
from propsuggest.core.items import ItemTable, positions
from propsuggest.core.terms import Term


class HeldOutCorpus(Corpus):
    def __init__(self, whole: Corpus, held: ItemTable) -> None:
        self._whole, self._held = whole, held
        self.parts, self.classifiers, self.names = whole.parts, whole.classifiers, whole.names
        self.size = whole.size - len(held)
        self.held_out = np.union1d(whole.held_out, held.ids)
        self._remembered = lru_cache(8192)(self._subtract)

    @cached_property
    def properties(self) -> Properties:
        whole, held = self._whole.properties, self._held
        counts = whole.counts.copy()
        counts[whole.columns(held.terms[: held.plain])] -= held.tally(np.arange(len(held)))
        return Properties(whole.ids, counts)

    def without(self, items: ItemTable) -> Corpus:
        return HeldOutCorpus(self, items)

    def rules(self, antecedent: Term) -> Rules | None:
        return self._remembered(antecedent)

    def _subtract(self, antecedent: Term) -> Rules | None:
        rules, rows = self._whole.rules(antecedent), self._held.rows_with(antecedent)
        if rules is None or not len(rows):
            return rules
        if rules.support == len(rows):
            return None
        tally = np.append(self._held.tally(rows), 0)
        counts = rules.counts - tally[positions(self._held.terms[: self._held.plain], rules.consequents)]
        return Rules(rules.support - len(rows), rules.consequents[counts > 0], counts[counts > 0])

    @cached_property
    def sets(self) -> ItemTable:
        sets = self._whole.sets
        digests, twins = np.unique(self.set_digests(self._held), return_counts=True)
        counts = sets.counts - np.append(twins, 0)[positions(digests, sets.digests())]
        return replace(sets, counts=counts).select(counts > 0)

    def count_sets(self, digests: Ints) -> Ints:
        held = positions(digests, self.set_digests(self._held))
        return self._whole.count_sets(digests) - np.bincount(held[held >= 0], minlength=len(digests))

    @cached_property
    def sample(self) -> ItemTable:
        sample = self._whole.sample
        return sample.select(~np.isin(sample.ids, self._held.ids))
