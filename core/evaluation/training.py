"""What rankers learn from in an experiment."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.claims import Claims
from propsuggest.core.corpus import Corpus, Properties, Rules
from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.base import Protocol
from propsuggest.core.evaluation.splits import in_half
from propsuggest.core.holdout import HeldOutCorpus
from propsuggest.core.items import ItemTable, in_sets, positions, scramble
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS, Term

UNSAMPLED = -1
"""Among `held_out`, it stands for all the items outside the sample."""
_TRAINING_SALT = 1 << 40


def training_corpus(protocol: Protocol, held: ItemTable) -> Corpus:
    """Under one seed, a smaller fraction's items are among a larger one's."""
    whole, settings = protocol.corpus, protocol.settings
    sample, fraction = whole.sample, settings.train_fraction
    gone = np.isin(sample.ids, held.ids)
    if "test-half" in settings.without:
        gone |= in_half(sample, "test")
    rows = np.flatnonzero(~gone)
    count = len(rows) if fraction is None else round(fraction * len(rows))
    if not count:
        raise UsageError(
            f"These settings leave none of the sample's {len(sample):,} items to learn from. "
            "Hold out fewer, or raise --train-fraction."
        )
    if fraction is None:
        return whole.without(sample.select(gone))
    keep = np.zeros(len(sample), bool)
    keep[rows[np.argsort(scramble(sample.ids[rows], _TRAINING_SALT + settings.seed))[:count]]] = True
    return SampledCorpus(whole, sample.select(keep))


class SampledCorpus(Corpus):
    """The corpus as if it had been built from some items of its sample alone."""

    def __init__(self, whole: Corpus, items: ItemTable) -> None:
        self._whole, self._items, self.size = whole, items, len(items)
        self.parts, self.classifiers, self.names = whole.parts, whole.classifiers, whole.names
        self.held_out = np.union1d(np.setdiff1d(whole.sample.ids, items.ids), [UNSAMPLED])
        self._remembered = lru_cache(8192)(self._count)
        self._tally = lru_cache(2)(lambda kind: self.claims.tally(kind))

    @cached_property
    def properties(self) -> Properties:
        items = self._items
        return Properties(items.terms[: items.plain], items.tally(np.arange(len(items))))

    def rules(self, antecedent: Term) -> Rules | None:
        return self._remembered(antecedent)

    def _count(self, antecedent: Term) -> Rules | None:
        items, prop = self._items, antecedent & MAX_PROPERTY
        rows = items.rows_with(antecedent)
        if not len(rows) or (prop != antecedent and prop not in self.classifiers):
            return None
        consequents, counts = items.terms[: items.plain], items.tally(rows)
        kept = (counts > 0) & (consequents != prop)
        return Rules(len(rows), consequents[kept], counts[kept])

    @cached_property
    def sets(self) -> ItemTable:
        items = self._items
        _, first, counts = np.unique(self.set_digests(items), return_index=True, return_counts=True)
        whole = items.select(np.isin(np.arange(len(items)), first))
        flat = whole.terms[whole.members]
        kept = in_sets(flat, self.classifiers)
        sizes = np.add.reduceat(kept, whole.starts[:-1], dtype=np.int64)
        sets = ItemTable.from_flat(flat[kept], sizes, np.arange(len(whole)))
        return replace(sets, counts=counts[np.argsort(first)])

    @property
    def sample(self) -> ItemTable:
        return self._items

    @cached_property
    def claims(self) -> Claims:
        claims = self._whole.claims
        return claims.select(np.isin(claims.ids, self._items.ids))

    def statement_rules(self, context: str, prop: int) -> Rules | None:
        pairs, counts = self._tally(context)
        first, end = pairs.searchsorted(np.array([prop, prop + 1]) << PROPERTY_BITS)
        rules = slice(first + 1, end)
        return Rules(int(counts[first]), pairs[rules] & MAX_PROPERTY, counts[rules]) if end > first else None

    def require_claims(self, kind: str) -> None:
        self._whole.require_claims(kind)

    def without(self, items: ItemTable) -> Corpus:
        return HeldOutCorpus(self, items)

    def count_sets(self, digests: Ints) -> Ints:
        found = positions(digests, self.set_digests(self._items))
        return np.bincount(found[found >= 0], minlength=len(digests))
