"""Taking test items out of a corpus by subtraction, which is exact and needs no rebuild."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.claims import Claims
from propsuggest.core.corpus import Corpus, Properties, Rules
from propsuggest.core.items import ItemTable, positions
from propsuggest.core.terms import PROPERTY_BITS, Term


class HeldOutCorpus(Corpus):
    def __init__(self, whole: Corpus, held: ItemTable) -> None:
        self._whole, self._held = whole, held
        self.parts, self.classifiers, self.names = whole.parts, whole.classifiers, whole.names
        self.size = whole.size - len(held)
        self.held_out = np.union1d(whole.held_out, held.ids)
        self._remembered = lru_cache(8192)(self._subtract)
        self._held_tally = lru_cache(2)(lambda kind: self._claims(held=True).tally(kind))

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

    @cached_property
    def claims(self) -> Claims:
        return self._claims(held=False)

    def _claims(self, held: bool) -> Claims:
        claims = self._whole.claims
        return claims.select(np.isin(claims.ids, self._held.ids) == held)

    def statement_rules(self, context: str, prop: int) -> Rules | None:
        if (rules := self._whole.statement_rules(context, prop)) is None:
            return None
        pairs, held = self._held_tally(context)
        wanted = prop << PROPERTY_BITS | np.append(rules.consequents, 0)
        left = np.append(rules.counts, rules.support) - np.append(held, 0)[positions(pairs, wanted)]
        kept = left[:-1] > 0
        return Rules(int(left[-1]), rules.consequents[kept], left[:-1][kept]) if kept.any() else None

    def require_claims(self, kind: str) -> None:
        self._whole.require_claims(kind)
