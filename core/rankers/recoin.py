"""Recoin: Balaraman, Razniewski and Nutt, WWW 2018 Companion."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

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

    def groups(self, item: Item) -> list[Peers]:
        classes = self.corpus.classes(item)
        groups = {term: group for term in classes if (group := self._group(term))}
        if HUMAN in groups or not groups:
            occupations = (t for t in item if t > MAX_PROPERTY and property_of(t) == OCCUPATION)
            if colleagues := {term: group for term in occupations if (group := self._group(term))}:
                groups.pop(HUMAN, None)
                groups |= colleagues
        return list(groups.values()) or [self._everyone]

    def score(self, items: Sequence[Item]) -> Scores:
        value = np.zeros((len(items), len(self.corpus.properties)))
        for row, groups in zip(value, map(self.groups, items), strict=True):
            for group in groups:
                row += group.counts
            row /= sum(group.size for group in groups)
        return Scores(value, floor=0)

    def explain(self, item: Item, prop: int) -> Explanation:
        groups = self.groups(item)
        return explain_peers(self.corpus, groups, [sum(group.size for group in groups)] * len(groups), prop)

    def completeness(self, item: Item) -> float:
        """One minus the mean share of the five commonest properties that the item lacks."""
        scores = self.score([item])
        (missing,) = top_k(scores, [item], self.corpus.properties, _MISSING_THAT_COUNT)
        return 1 - float(scores.value[0, missing[missing >= 0]].sum()) / _MISSING_THAT_COUNT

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
