"""Properties that are very unlikely on an item, given its other terms.

It counts, so an item of the sample is taken out exactly, and every verdict has a reason that can be checked.
"""

from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.corpus import Corpus
from propsuggest.core.items import positions, scramble
from propsuggest.core.terms import MAX_PROPERTY, Item, Term, property_of

_INSTANCE_OF = 31
FLAGGED_SHARE = 0.08
"""About this share of the store's own items gets a mark: a list on which all is odd is not read."""
_CALIBRATING_ITEMS = 1000
_FEWEST_ITEMS = 4
"""A value that fewer items have says nothing of them."""
_CACHED_CELLS = 30_000_000
# Chosen on properties planted in two real corpora, with another seed than the benchmark's.
_PRIOR_COUNT = 0.25
_WEIGHTS = np.array([0.25, 0.5, 0.25])
"""Of the term that speaks most against the property, of the mean term, and of the item's twins."""
_RARE, _CLEAR_LIFT = 0.1, np.log(0.5)
"""A term is a reason only if few of its items have the property, and under half as many as is usual."""
_FEWEST_WITNESSES = 20
"""“None of the five” would convince no editor."""
_FOREIGN = 0.01
_HIGHEST_THRESHOLD = 0.6
"""In a store with little that is odd, the share is not filled with what is hardly so."""
_LARGE_CLASS, _KNOWN_PROPERTY = 200, 10
"""A property of this many items, on none of a class of this many, is odd whatever the threshold."""


class Unlikely(NamedTuple):
    property: int
    lift: float
    """How common it is among items like this one, as a multiple of how common it is among all."""
    term: Term
    """That which speaks against it."""
    count: int  # type: ignore[assignment]
    support: int
    """Of this many other items with the term, `count` have the property."""
    unheard_of: bool


class _Evidence(NamedTuple):
    properties: Ints
    scores: Floats
    """The log of each one's lift."""
    telling: list[Unlikely]


class Oddness:
    """`own` is the item as the sample has it, or else empty."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._sample = corpus, corpus.sample
        self._plain = self._sample.plain
        self._supports = np.bincount(self._sample.members, minlength=len(self._sample.terms))
        self._sets = Counter(corpus.set_digests(self._sample).tolist())
        self._together = lru_cache(_CACHED_CELLS // max(1, self._plain))(self._count_together)

    @cached_property
    def threshold(self) -> float:
        sample = self._sample
        drawn = map(sample.__getitem__, scramble(sample.ids).argsort()[:_CALIBRATING_ITEMS])
        oddest = [self._oddest(item, item) for item in drawn]
        lifts = [0.0 if found.unheard_of else found.lift for found in filter(None, oddest)]
        lifts += [1.0] * (len(oddest) - len(lifts))
        return min(_HIGHEST_THRESHOLD, float(np.quantile(lifts or [0], FLAGGED_SHARE, method="lower")))

    def unlikely(self, item: Item, own: Item) -> list[Unlikely]:
        """The oddest first. Each is set aside before the next is looked for, so none excuses another."""
        found = []
        while (oddest := self._oddest(item, own)) and (oddest.unheard_of or oddest.lift < self.threshold):
            found.append(oddest)
            item = tuple(term for term in item if property_of(term) != oddest.property)
        return sorted(found, key=lambda each: each.lift)

    def lifts(self, item: Item, own: Item) -> dict[int, float]:
        evidence = self._weigh(item, own)
        return dict(zip(evidence.properties.tolist(), np.exp(evidence.scores).tolist(), strict=True))

    def _oddest(self, item: Item, own: Item) -> Unlikely | None:
        found = self._weigh(item, own).telling
        return min(found, key=lambda each: (not each.unheard_of, each.lift), default=None)

    def _weigh(self, item: Item, own: Item) -> _Evidence:
        terms = np.array(sorted(item), np.int64)
        places = positions(self._sample.terms, terms)
        counted = np.fromiter(map(set(own).__contains__, terms.tolist()), np.int64, len(terms))
        supports = self._supports[places] - counted
        given = (places >= 0) & (supports >= _FEWEST_ITEMS - 1)
        asked = (places >= 0) & (terms <= MAX_PROPERTY)
        properties, columns, antecedents = terms[asked], places[asked], terms[given]
        if not len(properties) or not len(antecedents):
            return _Evidence(properties, np.zeros(len(properties)), [])
        # Below, a row is one of the item's terms and a column one of its properties.
        counts = np.array([self._together(term)[columns] for term in antecedents.tolist()])
        counts -= counted[given][:, None] * counted[asked]
        sizes = supports[given][:, None]
        overall = (supports[asked] + 0.5) / len(self._sample)
        others = (antecedents & MAX_PROPERTY)[:, None] != properties
        lifts = _log_lift(counts, sizes, overall) * others
        mean = lifts.sum(axis=0) / np.maximum(1, others.sum(axis=0))
        scores = _WEIGHTS @ [lifts.min(axis=0), mean, self._twins(terms, own, properties, overall)]

        is_class = (antecedents > MAX_PROPERTY) & self._classifying(antecedents)
        by_class = others & is_class[:, None]
        against = (lifts < _CLEAR_LIFT) & (counts < _RARE * sizes) & (sizes >= _FEWEST_WITNESSES)
        # Coordinates on a person do not make the occupation odd: what is foreign to the class has no say.
        foreign = by_class.any(axis=0) & ~(by_class & (counts >= _FOREIGN * sizes)).any(axis=0)
        against &= ~(~others & foreign).any(axis=1)[:, None] | foreign
        # Every item should have a class.
        only_class = self._classifying(properties) & (~by_class.any(axis=0) | (properties == _INSTANCE_OF))
        never = by_class & (counts == 0) & (sizes >= _LARGE_CLASS) & (supports[asked] >= _KNOWN_PROPERTY)
        # Another of its classes may be the one that has the property.
        never &= ~(by_class & (counts > 0)).any(axis=0)
        against |= never
        telling = []
        for column in np.flatnonzero(against.any(axis=0) & ~only_class & (scores < 0)).tolist():
            (rows,) = against[:, column].nonzero()
            row = rows[np.lexsort((lifts[rows, column], ~is_class[rows]))[0]]
            figures = int(counts[row, column]), int(sizes[row, 0]), bool(never[:, column].any())
            lift = float(np.exp(scores[column]))
            telling.append(Unlikely(int(properties[column]), lift, int(antecedents[row]), *figures))
        return _Evidence(properties, scores, telling)

    def _twins(self, terms: Ints, own: Item, properties: Ints, overall: Floats) -> Floats:
        """The lift among the items whose other properties and classes are exactly this one's."""
        members, hashes = self._hashed(terms)
        whole = hashes.sum()
        without = whole - (((members & MAX_PROPERTY) == properties[:, None]) * hashes).sum(axis=1)
        itself = int(self._hashed(np.array(own, np.int64))[1].sum()) if own else None
        having, *lacking = (self._sets[key] - (key == itself) for key in [int(whole), *without.tolist()])
        return _log_lift(np.array(having), having + np.array(lacking), overall)

    def _hashed(self, terms: Ints) -> tuple[Ints, Ints]:
        members = terms[(terms <= MAX_PROPERTY) | self._classifying(terms)]
        return members, scramble(members)

    def _classifying(self, terms: Ints) -> Ints:
        return np.asarray(((terms & MAX_PROPERTY)[:, None] == self._corpus.classifiers).any(axis=1))

    def _count_together(self, term: Term) -> Ints:
        return self._sample.tally(self._sample.rows_with(term)).astype(np.int32)


def _log_lift(counts: Ints, sizes: Ints, overall: Floats) -> Floats:
    """Seen over expected. With few items it stays near 1, so a rare property is not odd for being rare."""
    return np.asarray(np.log((counts + _PRIOR_COUNT) / (sizes * overall + _PRIOR_COUNT)))
