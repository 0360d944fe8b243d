"""Recoin: Balaraman, Razniewski and Nutt, WWW 2018 Companion."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from propsuggest.core.arrays import Bools
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.base import Explanation, Ranker
from propsuggest.core.rankers.peers import PeerCounter, Peers, everyone, explain_peers, peers_by_rules
from propsuggest.core.ranking import Scores, top_k
from propsuggest.core.terms import MAX_PROPERTY, Item, Term, make_term, property_of

HUMAN = make_term(31, 5)
OCCUPATION = 106
_MISSING_THAT_COUNT = 5


class Recoin(Ranker):
    """score(b) = the share of the item's peers that have b.

    Peers are the items of its classes, pooled. A human's are the sampled humans of the same occupations,
    where there are any. With no known class, an occupation marks a human; failing that, every item is a peer.
    """

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        self._group = lru_cache(1024)(self._count_group)
        self._everyone = everyone(corpus)

    def groups(self, item: Item, own: Item = ()) -> list[Peers]:
        """`own` is an item of the corpus that is not to be counted."""

        def among(terms: Iterable[Term]) -> dict[Term, Peers]:
            found = ((term, self._less(group, own)) for term in terms if (group := self._group(term)))
            return {term: group for term, group in found if group.size}

        groups = among(self.corpus.classes(item))
        if HUMAN in groups or not groups:
            occupations = (t for t in item if t > MAX_PROPERTY and property_of(t) == OCCUPATION)
            if colleagues := among(occupations):
                groups.pop(HUMAN, None)
                groups |= colleagues
        return list(groups.values()) or [self._less(self._everyone, own)]

    def score(self, items: Sequence[Item]) -> Scores:
        return self._shares(list(map(self.groups, items)))

    def explain(self, item: Item, prop: int) -> Explanation:
        groups = self.groups(item)
        return explain_peers(self.corpus, groups, [sum(group.size for group in groups)] * len(groups), prop)

    def completeness(self, item: Item) -> float:
        """One minus the mean share of the five commonest properties that the item lacks."""
        return self.filled([item], [self.groups(item)])[0]

    def filled(
        self, items: Sequence[Item], groups: Sequence[list[Peers]], barred: Bools | None = None
    ) -> list[float]:
        """The completeness of each item beside these peers, without the `barred` cells."""
        scores = self._shares(groups)
        missing = top_k(scores, items, self.corpus.properties, _MISSING_THAT_COUNT, barred)
        shares = np.take_along_axis(scores.value, missing, axis=1) * (missing >= 0)
        return [1 - total / _MISSING_THAT_COUNT for total in shares.sum(axis=1).tolist()]

    def _shares(self, peers: Sequence[list[Peers]]) -> Scores:
        value = np.zeros((len(peers), len(self.corpus.properties)))
        for row, groups in zip(value, peers, strict=True):
            for group in groups:
                row += group.counts
            row /= max(1, sum(group.size for group in groups))
        return Scores(value, floor=0)

    def _less(self, group: Peers, own: Item) -> Peers:
        if not own or not all(term in own for term in group.terms):
            return group
        counts, column = group.counts.copy(), self.corpus.properties.column
        counts[[column[term] for term in own if term in column]] -= 1
        return Peers(group.terms, group.size - 1, counts)

    @cached_property
    def _sampled(self) -> PeerCounter:
        return PeerCounter(self.corpus, self.corpus.sample)

    def _count_group(self, term: Term) -> Peers | None:
        if property_of(term) in self.corpus.classifiers:
            return peers_by_rules(self.corpus, term)
        if Part.SAMPLE not in self.corpus.parts:
            return None
        rows = self.corpus.sample.rows_with_all((HUMAN, term))
        return self._sampled.peers((HUMAN, term), rows) if len(rows) else None
