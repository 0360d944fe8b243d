"""SchemaTree: Gleim et al., ESWC 2020. An inverted index over the distinct sets stands in for its trie."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.base import Explanation, Ranker
from propsuggest.core.rankers.peers import PeerCounter, Peers, everyone, explain_peers, peers_by_rules
from propsuggest.core.ranking import Scores
from propsuggest.core.terms import MAX_PROPERTY, Item, Term, properties_of, property_of, without_implied

_CACHED_CELLS = 2_000_000
_CACHED_SUPPORTS = 200_000
_FEW_ITEMS = 1000
"""Counting this many takes less time than finding out whether the others are fewer."""


class SchemaTree(Ranker):
    """score(b) = the share that has b, among the items with all of the input's properties and P31 classes.

    If that leaves no candidate, the terms are dealt by frequency into two halves, and the two answers are
    averaged. In a store that classifies by other properties, the first of them takes the place of P31.
    """

    needs = frozenset({Part.RULES, Part.SETS})

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        progress(Update("Indexing property sets"))
        self._typing = 31 if 31 in corpus.classifiers else next(iter(corpus.classifiers), 0)
        self._counter = PeerCounter(corpus, corpus.sets)
        corpus.sets.postings  # noqa: B018 - built now, so that the first query does not wait for it
        rows = _CACHED_CELLS // max(1, len(corpus.properties))
        self._peers = lru_cache(rows)(self._count_peers)
        self._with_term = lru_cache(rows)(partial(peers_by_rules, corpus))
        self._support = lru_cache(_CACHED_SUPPORTS)(self._count_support)

    def groups(self, item: Item) -> list[Peers]:
        asked = [t for t in item if t <= MAX_PROPERTY or property_of(t) == self._typing]
        terms = tuple(sorted(sorted(filter(self._support, asked)), key=self._support, reverse=True))
        peers = self._peers(terms)
        own = len(properties_of(terms))
        if len(terms) < 2 or np.count_nonzero(peers.counts > 0) > own:
            return [peers]
        return [self._peers(terms[0::2]), self._peers(terms[1::2])]

    def score(self, items: Sequence[Item]) -> Scores:
        value = np.zeros((len(items), len(self.corpus.properties)))
        for row, item in enumerate(items):
            first, *others = groups = self.groups(item)
            np.divide(first.counts, max(1, first.size * len(groups)), out=value[row])
            for group in others:
                value[row] += group.counts / max(1, group.size * len(groups))
        return Scores(value, floor=0)

    def explain(self, item: Item, prop: int) -> Explanation:
        groups = self.groups(item)
        return explain_peers(self.corpus, groups, [group.size * len(groups) for group in groups], prop)

    def why_nothing(self, item: Item) -> str:
        groups = self.groups(item)
        if any(group.size for group in groups):
            return "The stored items that match these terms, or half of them, have no other property."
        return (
            "It needs stored items with all these properties and classes, or with all of one half of them, "
            "and there are none. Give fewer terms."
        )

    def _count_support(self, term: Term) -> int:
        properties, sets = self.corpus.properties, self.corpus.sets
        if term in properties.column:
            return int(properties.counts[properties.column[term]])
        return int(sets.counts[sets.rows_with(term)].sum())

    def _count_peers(self, terms: tuple[Term, ...]) -> Peers:
        needed = without_implied(terms) if terms and max(terms) > MAX_PROPERTY else terms
        if not needed:
            return everyone(self.corpus)
        *others, rarest = needed
        if self._support(rarest) <= _FEW_ITEMS:
            return self._counter.peers(terms, self.corpus.sets.rows_with_all(needed))
        rows, matching = self.corpus.sets.fewer_side(rarest, others)
        counted = self._counter.peers(terms, rows)
        # Where most of the rarest term's items match, its rules less the few that do not are quicker.
        if not matching and (whole := self._with_term(rarest)):
            return Peers(terms, whole.size - counted.size, whole.counts - counted.counts)
        return counted
