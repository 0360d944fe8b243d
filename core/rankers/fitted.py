"""A ranker that is ready to use. The app, the commands and the evaluation all ask it through here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from time import perf_counter
from traceback import extract_tb
from typing import NamedTuple

import numpy as np

from propsuggest.core.arrays import Array
from propsuggest.core.corpus import Corpus
from propsuggest.core.errors import PropsuggestError, RankerError
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.base import Explanation, Ranker
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.ranking import Scores, top_k
from propsuggest.core.terms import Item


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
        if not all(items):
            (commonest,) = _popularity(self.corpus)._candidates([()], top)
            others = iter(self.suggest([item for item in items if item], top))
            return [next(others) if item else commonest for item in items]
        return self._candidates(items, top) if items else []

    def explain(self, item: Item, prop: int) -> Explanation:
        if prop not in self.corpus.properties.column:
            return Explanation("rules", [])
        with _blamed_on(self.choice):
            return (self if item else _popularity(self.corpus)).ranker.explain(item, prop)

    def _candidates(self, items: Sequence[Item], top: int) -> list[list[Candidate]]:
        scores, properties = self.score(items), self.corpus.properties
        lists = []
        for row, padded in enumerate(top_k(scores, items, properties, min(top, len(properties)))):
            columns = padded[padded >= 0]
            tiers = [None] * len(columns) if scores.tier is None else scores.tier[row][columns].tolist()
            values = scores.value[row][columns].tolist()
            lists.append(list(map(Candidate, properties.ids[columns].tolist(), values, tiers)))
        return lists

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
