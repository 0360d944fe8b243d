"""What the property's statements have most often. For qualifiers and references, Wikidata's own method."""

from functools import lru_cache

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.progress import Progress
from propsuggest.core.statements.base import NOTHING, Offer, StatementRanker, Tally
from propsuggest.core.statements.questions import Question, Target
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS


class Frequency(StatementRanker):
    """score(b) = the share with b of the property's statements that have anything in b's place.

    Qualifiers and references are counted over the whole corpus; values and units over the sample.
    """

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        self.corpus, self._counted = corpus, lru_cache(4096)(self._count)
        if self.target.letter == "Q":
            corpus.require({Part.SAMPLE}, f"Suggesting a {self.target}")
        if self.target is Target.VALUE:
            sample = corpus.sample
            self._index(sample.terms[sample.plain :], np.bincount(sample.members)[sample.plain :])
            return
        corpus.require_claims(self.target)
        if self.target is Target.UNIT:
            units = corpus.claims.parts(self.target)
            self._index(
                *np.unique(units.members << PROPERTY_BITS | units.terms & MAX_PROPERTY, return_counts=True)
            )

    def _index(self, terms: Ints, counts: Ints) -> None:
        order = np.argsort(terms & MAX_PROPERTY, kind="stable")
        self._props, self._ids, self._counts = (
            terms[order] & MAX_PROPERTY,
            terms[order] >> PROPERTY_BITS,
            counts[order],
        )

    def _count(self, prop: int) -> tuple[Offer, int]:
        """Every candidate, the commonest first, and the number of statements."""
        ids: Ints
        counts: Ints
        if self.target.letter == "Q":
            own = slice(*self._props.searchsorted([prop, prop + 1]))
            ids, counts, support = self._ids[own], self._counts[own], int(self._counts[own].sum())
        elif rules := self.corpus.statement_rules(self.target, prop):
            ids, counts, support = rules.consequents, rules.counts, rules.support
        else:
            return NOTHING, 0
        order = np.argsort(-counts, kind="stable")
        return Offer(ids[order], counts[order] / max(1, support), counts[order]), support

    def support(self, prop: int) -> int:
        return self._counted(prop)[1]

    def offer(self, question: Question, depth: int) -> Offer:
        most = depth + len(question.taken())
        ids, scores, counts = self._counted(question.property)[0]
        return Offer(ids[:most], scores[:most], counts[:most])

    def reasons(self, question: Question, answer: int) -> list[Tally]:
        offer, support = self._counted(question.property)
        count = int(offer.counts[offer.ids == answer].sum())
        return [Tally(count, support, statement=question.property)] if count else []
