"""The terms that a learned model has weights for."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.corpus import Corpus
from propsuggest.core.terms import MAX_PROPERTY, Term

_MOST_VALUES = 20_000
_FEWEST_IN_CLASS = 2


class Vocabulary:
    """All of `corpus.properties`, in their order, and then some valued terms."""

    def __init__(self, terms: Ints) -> None:
        self.terms = terms
        self.properties = int((terms <= MAX_PROPERTY).sum())
        self._index: dict[Term, int] = dict(zip(terms.tolist(), range(len(terms)), strict=True))

    @classmethod
    def of(cls, corpus: Corpus, values: Collection[Term] = ()) -> "Vocabulary":
        """With the commonest of the sample's classes and of these other values."""
        sample = corpus.sample
        terms, support = sample.terms[sample.plain :], np.bincount(sample.members)[sample.plain :]
        wanted = np.isin(terms & MAX_PROPERTY, corpus.classifiers) & (support >= _FEWEST_IN_CLASS)
        wanted |= np.isin(terms, np.fromiter(values, np.int64))
        commonest = np.argsort(-support[wanted], kind="stable")[:_MOST_VALUES]
        return cls(np.concatenate([corpus.properties.ids, terms[wanted][commonest]]))

    def __len__(self) -> int:
        return len(self.terms)

    def __contains__(self, term: Term) -> bool:
        return term in self._index

    def known(self, item: Iterable[Term]) -> list[int]:
        """The positions of the item's terms, ascending, without those that it lacks."""
        index = self._index
        return sorted([index[term] for term in item if term in index])

    def positions(self, terms: Ints) -> Ints:
        """Each term's position, or -1."""
        return np.array([self._index.get(term, -1) for term in terms.tolist()], np.int32)


def sum_rows(table: Floats, bags: Sequence[list[int]]) -> Floats:
    """For each bag of positions, the sum of those rows."""
    sums = np.empty((len(bags), table.shape[1]), table.dtype)
    for total, bag in zip(sums, bags, strict=True):
        np.add.reduce(table.take(bag, axis=0), out=total)
    return sums
