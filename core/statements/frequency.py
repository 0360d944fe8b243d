"""What the property's statements have most often. For qualifiers and references, Wikidata's own method."""

from functools import lru_cache

import numpy as np

from propsuggest.core.corpus import Corpus, Part, Rules
from propsuggest.core.progress import Progress
from propsuggest.core.statements.base import NOTHING, ScoredAnswers, StatementRanker, Tally
from propsuggest.core.statements.questions import Question, Target
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS


class Frequency(StatementRanker):
    """score(b) = the share with b of the property's statements that have anything in b's place.

    Qualifiers and references are counted over the whole corpus.
    """

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        if self.target is not Target.VALUE:
            corpus.require_claims(self.target)
        self.corpus, self._counted = corpus, lru_cache(4096)(self._sorted)

    def _count(self, prop: int) -> Rules | None:
        return self.corpus.statement_rules(self.target, prop)

    def _sorted(self, prop: int) -> tuple[ScoredAnswers, int]:
        """Every candidate, the commonest first, and the number of statements."""
        if (rules := self._count(prop)) is None:
            return NOTHING, 0
        order = np.argsort(-rules.counts, kind="stable")
        counts = rules.counts[order]
        return ScoredAnswers(rules.consequents[order], counts / max(1, rules.support), counts), rules.support

    def support(self, prop: int) -> int:
        return self._counted(prop)[1]

    def offer(self, question: Question, depth: int) -> ScoredAnswers:
        most = depth + len(question.taken())
        ids, scores, counts = self._counted(question.property)[0]
        return ScoredAnswers(ids[:most], scores[:most], counts[:most])

    def reasons(self, question: Question, answer: int) -> list[Tally]:
        offer, support = self._counted(question.property)
        count = int(offer.counts[offer.ids == answer].sum())
        return [Tally(count, support, statement=question.property)] if count else []


class SampledFrequency(Frequency):
    """Values and units are counted over the sample."""

    needs = frozenset({Part.SAMPLE})

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        super().fit(corpus, seed, progress)
        if self.target is Target.VALUE:
            sample = corpus.sample
            terms, counts = sample.terms[sample.plain :], np.bincount(sample.members)[sample.plain :]
        else:
            units = corpus.claims.parts(self.target)
            terms, counts = np.unique(
                units.members << PROPERTY_BITS | units.terms & MAX_PROPERTY, return_counts=True
            )
        order = np.argsort(terms & MAX_PROPERTY, kind="stable")
        self._props, self._ids, self._counts = (
            terms[order] & MAX_PROPERTY,
            terms[order] >> PROPERTY_BITS,
            counts[order],
        )

    def _count(self, prop: int) -> Rules | None:
        own = slice(*self._props.searchsorted([prop, prop + 1]))
        return Rules(int(self._counts[own].sum()), self._ids[own], self._counts[own])
