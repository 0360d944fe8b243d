"""A ranker that is ready to use. The app, the commands and the evaluation all ask it through here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from time import perf_counter
from traceback import extract_tb
from typing import NamedTuple

import numpy as np

from propsuggest.core.arrays import Array, Bools
from propsuggest.core.corpus import Corpus
from propsuggest.core.errors import PropsuggestError, RankerError
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.base import Explanation, Ranker, Reason
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.ranking import Scores, top_k
from propsuggest.core.terms import MAX_PROPERTY, Item

_NEGLIGIBLE = 0.0005
"""An influence that would be shown as 0.000."""


class Candidate(NamedTuple):
    property: int
    score: float
    rules: int | None


@dataclass(frozen=True)
class Fitted:
    choice: Choice
    ranker: Ranker
    fit_seconds: float

    @property
    def corpus(self) -> Corpus:
        return self.ranker.corpus

    def score(self, items: Sequence[Item]) -> Scores:
        with _blamed_on(self.choice):
            return self._checked(self.ranker.score(items), items)

    def extend(self, scores: Scores, items: Sequence[Item], added: Sequence[Item]) -> Scores:
        with _blamed_on(self.choice):
            return self._checked(self.ranker.extend(scores, items, added), items)

    def suggest(self, items: Sequence[Item], top: int) -> list[list[Candidate]]:
        """Each item's best candidates. An empty item gets the most frequent properties."""
        return [kept for kept, _ in self.sift(items, top)]

    def sift(
        self, items: Sequence[Item], top: int, barred: Bools | None = None
    ) -> list[tuple[list[Candidate], list[int]]]:
        """As `suggest`, but for the `barred` cells; and the barred properties that it would have listed."""
        if all(items):
            return self._sift(items, top, barred) if items else []
        answers: dict[int, tuple[list[Candidate], list[int]]] = {}
        for ranker, filled in ((self, True), (_popularity(self.corpus), False)):
            if rows := [row for row, item in enumerate(items) if bool(item) == filled]:
                part = None if barred is None else barred[rows]
                answers |= dict(zip(rows, ranker._sift([items[r] for r in rows], top, part), strict=True))
        return [answers[row] for row in range(len(items))]

    def explain(self, item: Item, prop: int) -> Explanation:
        """What speaks for the property comes first."""
        if prop not in self.corpus.properties.column:
            return Explanation("rules", [])
        with _blamed_on(self.choice):
            explanation = (self if item else _popularity(self.corpus)).ranker.explain(item, prop)
        if explanation.kind != "influence":
            return explanation
        felt = [reason for reason in explanation.reasons if abs(reason.weight) >= _NEGLIGIBLE]
        # "instance of" says nothing beside "instance of = human".
        valued = {(t & MAX_PROPERTY, r.weight > 0) for r in felt for t in r.terms if t > MAX_PROPERTY}
        felt = [r for r in felt if len(r.terms) != 1 or (r.terms[0], r.weight > 0) not in valued]
        reasons = sorted(felt, key=lambda reason: (reason.weight < 0, -abs(reason.weight)))
        if not reasons or reasons[0].weight < 0:
            reasons.insert(0, _best_rule(self.corpus, item, prop))
        return replace(explanation, reasons=reasons)

    def why_nothing(self, item: Item) -> str:
        with _blamed_on(self.choice):
            return self.ranker.why_nothing(item)

    def _sift(
        self, items: Sequence[Item], top: int, barred: Bools | None
    ) -> list[tuple[list[Candidate], list[int]]]:
        scores, properties = self.score(items), self.corpus.properties
        top = min(top, len(properties))
        best = top_k(scores, items, properties, top)
        passed_over: dict[int, list[int]] = {}
        if barred is not None:
            struck = barred[np.arange(len(items))[:, None], best] & (best >= 0)
            if rows := np.flatnonzero(struck.any(axis=1)).tolist():
                passed_over = {row: properties.ids[best[row][struck[row]]].tolist() for row in rows}
                again = scores.take(np.array(rows))
                best[rows] = top_k(again, [items[r] for r in rows], properties, top, barred[rows])
        cells = np.arange(len(items))[:, None], best
        ids, values = properties.ids[best].tolist(), scores.value[cells].tolist()
        tiers = [[None] * top] * len(items) if scores.tier is None else scores.tier[cells].tolist()
        return [
            (list(map(Candidate, ids[row][:size], values[row], tiers[row])), passed_over.get(row, []))
            for row, size in enumerate((best >= 0).sum(axis=1).tolist())
        ]

    def state(self) -> dict[str, Array] | None:
        with _blamed_on(self.choice):
            state = self.ranker.state()
            arrays = None if state is None else {name: np.asarray(array) for name, array in state.items()}
        if arrays and any(array.dtype.hasobject for array in arrays.values()):
            raise RankerError(f"The `state` of {self.choice.name} must be a dict of plain NumPy arrays.")
        return arrays

    def _checked(self, scores: Scores, items: Sequence[Item]) -> Scores:
        """Built-in rankers are held to this by tests, and spared the extra passes."""
        if self.choice.built_in:
            return scores
        shape, must = (len(items), len(self.corpus.properties)), f"The ranker {self.choice.name} must"
        arrays = (
            [scores.value, *([] if scores.tier is None else [scores.tier])]
            if isinstance(scores, Scores)
            else [None]
        )
        if not all(isinstance(array, np.ndarray) and array.shape == shape for array in arrays):
            raise RankerError(
                f"{must} return Scores of dense arrays with a row for each item and a column for each of "
                f"corpus.properties, here {shape}."
            )
        value = np.asarray(scores.value, None if scores.value.dtype == np.float32 else np.float64)
        if not value.max(initial=0) < np.inf:
            raise RankerError(f"{must} not give NaN or inf as a score. Give -inf to leave a property out.")
        if scores.tier is not None and ((value < 0) & (value > -np.inf)).any():
            raise RankerError(f"{must} not give negative scores together with tiers. Shift them above zero.")
        return replace(scores, value=value, tier=None if scores.tier is None else np.asarray(scores.tier))


def fit(choice: Choice, corpus: Corpus, seed: int = 0, progress: Progress = silent) -> Fitted:
    started = perf_counter()
    with _blamed_on(choice):
        ranker = _create(choice, corpus)
        ranker.fit(corpus, seed, progress)
    return Fitted(choice, ranker, perf_counter() - started)


def restore(choice: Choice, corpus: Corpus, state: dict[str, Array], fit_seconds: float) -> Fitted:
    with _blamed_on(choice):
        ranker = _create(choice, corpus)
        ranker.restore(corpus, state)
    return Fitted(choice, ranker, fit_seconds)


def _create(choice: Choice, corpus: Corpus) -> Ranker:
    corpus.require(choice.factory.needs, f"The ranker {choice.name}")
    ranker = choice.create()
    ranker.corpus = corpus
    return ranker


def _best_rule(corpus: Corpus, item: Item, prop: int) -> Reason:
    """Where no one term moves the score, as when several say the same, a count still speaks for it."""
    overall = int(corpus.properties.counts[corpus.properties.column[prop]])
    counted = [
        Reason((term,), 0, count, rules.support)
        for term in (*corpus.classes(item), *(term for term in item if term <= MAX_PROPERTY))
        if (rules := corpus.rules(term)) and (count := rules.count(prop))
    ]
    # The five more items keep "1 of 1" from beating "90 of 100".
    best = max(counted, key=lambda r: (r.count or 0) / ((r.support or 0) + 5), default=None)
    return best or Reason((), 0, overall, corpus.known_size)


def _popularity(corpus: Corpus) -> Fitted:
    return fit(choose(["popularity"])[0], corpus)


@contextmanager
def _blamed_on(choice: Choice) -> Iterator[None]:
    """A fault in someone's ranker is reported as theirs, with the line at which it happened."""
    try:
        yield
    except (PropsuggestError, BrokenPipeError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        file = f"{choice.factory.__module__.rpartition('.')[2]}.py"
        own = [frame for frame in extract_tb(error.__traceback__) if frame.filename.endswith(file)]
        place = f" at {own[-1].filename}, line {own[-1].lineno}" if own else ""
        raise RankerError(
            f"The ranker {choice.name} failed{place}: {type(error).__name__}: {error}"
        ) from error
