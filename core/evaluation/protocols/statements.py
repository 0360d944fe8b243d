"""Completing statements: hide each of an item's values, units, qualifiers or parts of references in turn."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from propsuggest.core.arrays import Array, Bools
from propsuggest.core.claims import Parts
from propsuggest.core.corpus import Corpus
from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.protocols.base import SHOWN, Asked, Outcome, Protocol, hit_measures
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.runs import Measure
from propsuggest.core.statements.base import StatementRanker
from propsuggest.core.statements.questions import Question, Target
from propsuggest.core.terms import MAX_PROPERTY, Item, Term, make_term, property_of, value_of

DEEPEST = 1000
"""A lower rank would add less than 0.001 to the mean reciprocal rank."""
_CUTS = (1, 5, 10)


class Gap(NamedTuple):
    statement: Term
    given: tuple[int, ...]
    answer: int


@dataclass(frozen=True)
class StatementCase(Case):
    """The whole item is shown, but for a value while that is the one asked for."""

    gaps: tuple[Gap, ...]


class StatementProtocol(Protocol):
    """Other items' statements that point at a test item stay in the corpus, as an editor would find them."""

    headline = [*(f"hit@{k}" for k in _CUTS), "mrr"]

    def __init_subclass__(cls, target: Target) -> None:
        cls.target, cls.name = target, target.value
        cls.eligibility = "with an item as a value" if target is Target.VALUE else f"with a {target}"
        what = f"the hidden {'part of a ' * (target is Target.REFERENCE)}{target}"
        mrr = Measure("mrr", ("mrr",), description=f"1 / rank of {what}, or 0 beyond the top {DEEPEST:,}.")
        cls.measures = [*hit_measures(what, _CUTS), mrr]

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        later: Corpus | None = None,
        identifiers: Collection[int] = (),
    ) -> None:
        if "identifiers" in settings.without:
            raise UsageError(f"The target {self.target} has no use for --without identifiers. Leave it out.")
        super().__init__(corpus, settings, later, identifiers)

    @cached_property
    def _parts(self) -> Parts:
        self.corpus.require_claims(self.target)
        return self.corpus.claims.parts(self.target)

    def testable(self) -> Bools:
        return np.isin(self.corpus.sample.ids, self._parts.owners)

    def case(self, item_id: int, item: Item) -> Case:
        return StatementCase(item_id, item, {}, tuple(self._gaps(item_id, item)))

    def _gaps(self, item_id: int, item: Item) -> Iterator[Gap]:
        own = self._parts.select(slice(*self._parts.owners.searchsorted([item_id, item_id + 1])))
        rows = zip(own.groups.tolist(), own.terms.tolist(), own.members.tolist(), strict=True)
        for (_, term), group in groupby(rows, itemgetter(0, 1)):
            members = sorted(row[2] for row in group)
            yield from (Gap(term, tuple(m for m in members if m != hidden), hidden) for hidden in members)

    def _question(self, case: Case, gap: Gap) -> Question:
        return Question(self.target, case.shown, gap.statement, gap.given, case.id)

    def describe(self, cases: Sequence[Case]) -> dict[str, Array]:
        return {"questions": np.array([len(_gaps_of(case)) for case in cases])}

    def ask(self, ranker: Fitted, case: Case) -> None:
        _own(ranker).best(self._question(case, _gaps_of(case)[0]), SHOWN)

    def run(self, ranker: Asked, cases: Sequence[Case]) -> Outcome:
        rank, means = _own(ranker).rank, []
        for case in cases:
            gaps = Counter(_gaps_of(case))
            ranks = np.array([rank(self._question(case, gap), gap.answer, DEEPEST) or np.inf for gap in gaps])
            means.append(np.average([*(ranks <= k for k in _CUTS), 1 / ranks], 1, list(gaps.values())))
        parts = dict(zip(self.headline, np.array(means).T, strict=True))
        none = np.zeros(0, np.int64)
        return Outcome(parts, int(self.describe(cases)["questions"].sum()), none, none, none > 0, np.zeros(0))


class Values(StatementProtocol, target=Target.VALUE):
    def testable(self) -> Bools:
        return self._counts(self.corpus.sample.terms > MAX_PROPERTY) > 0

    def _gaps(self, item_id: int, item: Item) -> Iterator[Gap]:
        return (Gap(property_of(term), (), value_of(term)) for term in item if term > MAX_PROPERTY)

    def _question(self, case: Case, gap: Gap) -> Question:
        hidden = make_term(gap.statement, gap.answer)
        return Question(self.target, tuple(t for t in case.shown if t != hidden), gap.statement, (), case.id)


class Units(StatementProtocol, target=Target.UNIT):
    pass


class Qualifiers(StatementProtocol, target=Target.QUALIFIER):
    pass


class References(StatementProtocol, target=Target.REFERENCE):
    pass


def _gaps_of(case: Case) -> tuple[Gap, ...]:
    assert isinstance(case, StatementCase)
    return case.gaps


def _own(ranker: Asked) -> StatementRanker:
    assert isinstance(ranker, Fitted) and isinstance(ranker.ranker, StatementRanker)
    return ranker.ranker
