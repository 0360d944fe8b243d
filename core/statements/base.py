"""The interface of the rankers that complete a statement, and the way from their offers to a ranking."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.corpus import Properties
from propsuggest.core.errors import UsageError
from propsuggest.core.items import positions
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.ranking import Scores, rank_of, top_k
from propsuggest.core.statements.questions import Question, Target
from propsuggest.core.terms import Item, Term

Listed = list[tuple[int, float]]
"""Properties or items with their scores, the best first."""
_ALL_PROPERTIES = 20_000


class ScoredAnswers(NamedTuple):
    """Distinct properties or items, in any order."""

    ids: Ints
    scores: Floats
    counts: Ints
    """How often each is used in this place. It breaks ties."""

    def joined(self, others: "ScoredAnswers", weight: float) -> "ScoredAnswers":
        """With those of the others that it lacks, which share `weight` by their scores."""
        new = positions(np.sort(self.ids), others.ids) < 0
        return ScoredAnswers(
            np.concatenate([self.ids, others.ids[new]]),
            np.concatenate([self.scores, others.scores[new] * weight]),
            np.concatenate([self.counts, others.counts[new]]),
        )


NOTHING = ScoredAnswers(np.zeros(0, np.int64), np.zeros(0), np.zeros(0, np.int64))


@dataclass(frozen=True)
class Tally:
    """A reason for a suggestion: of `support` like cases, `count` turned out so."""

    count: int
    support: int
    kind: Literal["statements", "precedents", "items", "path"] = "statements"
    terms: tuple[Term, ...] = ()
    """What those cases' items share with this one."""
    statement: Term = 0
    """What their statements share with this one, together with `given`."""
    given: tuple[int, ...] | None = None
    path: tuple[Term, ...] = ()
    """Each step's property and the item that it reaches; negative if it goes against a statement."""

    @property
    def strength(self) -> float:
        """Its share, with two out of two counting for less than ninety out of a hundred."""
        return self.count / (self.support + 3)


class StatementRanker(Ranker):
    """It is fitted, kept and restored like any ranker, and asked with `offer` in place of `score`."""

    def __init__(self, target: str) -> None:
        self.target = Target(target)

    @abstractmethod
    def offer(self, question: Question, depth: int) -> ScoredAnswers:
        """Candidates, among which are the best `depth` that the question does not rule out."""

    @abstractmethod
    def reasons(self, question: Question, answer: int) -> list[Tally]:
        """Why it offers this, the strongest reason first."""

    def score(self, items: Sequence[Item]) -> Scores:
        raise UsageError(f"This ranker suggests a statement's {self.target}, so it needs a statement.")

    def best(self, question: Question, top: int) -> Listed:
        return self.sift(question, top)[0]

    def sift(
        self, question: Question, top: int, bars: Callable[[int], object] | None = None
    ) -> tuple[Listed, list[int]]:
        """The best but for the barred, and the barred that it would have listed."""
        scores, columns = self._scores(question, top if bars is None else max(top, _ALL_PROPERTIES))
        taken, top = [question.taken()], min(top, len(columns))
        (best,) = top_k(scores, taken, columns, top)
        passed_over = [] if bars is None else list(filter(bars, columns.ids[best[best >= 0]].tolist()))
        if bars and passed_over:
            barred = np.array([[bool(bars(each)) for each in columns.ids.tolist()]])
            (best,) = top_k(scores, taken, columns, top, barred)
        best = best[best >= 0]
        return list(zip(columns.ids[best].tolist(), scores.value[0, best].tolist(), strict=True)), passed_over

    def rank(self, question: Question, answer: int, depth: int) -> int:
        """The answer's position from 1, or 0 if it is not among the best `depth`."""
        scores, columns = self._scores(question, depth)
        if answer not in columns.column:
            return 0
        rank = int(rank_of(scores, [question.taken()], columns, np.array([columns.column[answer]]))[0])
        return rank if rank <= depth else 0

    def _scores(self, question: Question, depth: int) -> tuple[Scores, Properties]:
        """Each question has columns of its own, since a million values cannot all be scored."""
        offer = self.offer(question, depth)
        columns = Properties(offer.ids, offer.counts + 1)
        return Scores(columns.spread(offer.ids, offer.scores)[None]), columns
