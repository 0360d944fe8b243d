"""A ranker that is ready to use. The app, the commands and the evaluation all ask it through here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from traceback import extract_tb
from typing import NamedTuple

from propsuggest.core.arrays import Array
from propsuggest.core.corpus import Corpus
from propsuggest.core.errors import PropsuggestError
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

    def _checked(self, scores: Scores, items: Sequence[Item]) -> Scores:
        shape = len(items), len(self.corpus.properties)
        if not isinstance(scores, Scores) or getattr(scores.value, "shape", None) != shape:
            raise PropsuggestError(
                f"The ranker {self.choice.name} must return Scores of an array with a row for each item and "
                f"a column for each of corpus.properties, here {shape}."
            )
        return scores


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
    except Exception as error:
        frames = extract_tb(error.__traceback__)
        module = choice.factory.__module__.rpartition(".")[2]
        place = next((f for f in reversed(frames) if f.filename.endswith(f"{module}.py")), frames[-1])
        raise PropsuggestError(
            f"The ranker {choice.name} failed at {place.filename}, line {place.lineno}: "
            f"{type(error).__name__}: {error}"
        ) from error
