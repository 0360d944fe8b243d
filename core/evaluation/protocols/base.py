"""A protocol says which items can be tested, makes their cases, and scores a ranker on them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import ClassVar

import numpy as np

from propsuggest.core.arrays import Array, Bools, Floats, Ints
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.evaluation.calibration import reliability
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.ranking import Scores, top_k
from propsuggest.core.rebuilding import Step, Suggest, rebuild
from propsuggest.core.runs import Measure, Run
from propsuggest.core.terms import Item, properties_of

SHOWN = 7
"""The length of Wikidata's list of suggestions, at which headline figures are taken."""
DEPTH = 10
KS = np.arange(1, DEPTH + 1)


@dataclass(frozen=True)
class Outcome:
    """How one ranker did on a chunk of cases."""

    parts: dict[str, Array]
    queries: int
    cases: Ints
    """With `properties` and `found`: each suggestion in a top seven, end to end."""
    properties: Ints
    found: Bools
    """Those that brought a hidden property back."""
    reliability: Floats
    """Of those suggestions, as `calibration.reliability` gives it."""


class Protocol(ABC):
    name: ClassVar[str]
    measures: ClassVar[list[Measure]]
    headline: ClassVar[list[str]]

    curves: ClassVar[Mapping[str, str]] = {}
    """The families of measures that reports draw over k, by the figure's name."""
    eligibility: ClassVar[str] = "with 4 properties or more"

    follows_editors: ClassVar[bool] = False
    """Steps are an item's real history, on which probabilities are checked at every size of item."""

    def __init__(self, corpus: Corpus, settings: Settings, later: Corpus | None = None) -> None:
        corpus.require({Part.SAMPLE}, "An evaluation")
        self.corpus, self.settings, self.later = corpus, settings, later

    @cached_property
    def eligible(self) -> Bools:
        """The rows of the sample that can be test items."""
        return self.corpus.sample.property_counts() >= 4

    @classmethod
    def blank_run(cls) -> Run:
        return Run(cls.name, {}, cls.measures, cls.headline, {}, {})

    @abstractmethod
    def case(self, item_id: int, item: Item) -> Case: ...

    @abstractmethod
    def run(self, ranker: Fitted, cases: Sequence[Case]) -> Outcome: ...

    def describe(self, cases: Sequence[Case]) -> dict[str, Array]:
        """What a run keeps of each case, beside its item's id, class and size."""
        return {}

    def steps(self, ranker: Fitted, cases: Sequence[Case], depth: int) -> Iterator[Step]:
        """What Replay shows. Lists hold `depth` property numbers, padded with 0."""
        return rebuild(
            [case.shown for case in cases], [case.hidden for case in cases], lists_of(ranker, depth)
        )


def lists_of(ranker: Fitted, depth: int) -> Suggest:
    """For items that grow from call to call, so that a ranker can extend its last scores."""
    properties, last = ranker.corpus.properties, list[Scores]()
    ids = np.append(properties.ids, 0)

    def suggest(items: Sequence[Item], rows: Ints, added: Sequence[Item]) -> tuple[Ints, Floats]:
        if not last:
            scores = ranker.score(items)
        else:
            scores = last.pop()
            scores = ranker.extend(
                scores if len(rows) == len(scores.value) else scores.take(rows), items, added
            )
        last.append(scores)
        top = top_k(scores, items, properties, depth)
        return ids[top], np.take_along_axis(scores.value, top, axis=1)

    return suggest


def outcome_of(
    parts: dict[str, Array], cases: Sequence[Case], step: Step, found: Bools, among: Bools | None = None
) -> Outcome:
    """From all rounds joined, or those `among` them."""
    listed = (step.suggested > 0) & (np.arange(step.suggested.shape[1]) < SHOWN)
    listed &= True if among is None else among[:, None]
    sizes = np.array([len(properties_of(case.shown)) + len(case.hidden) for case in cases])
    rows, shown = listed.nonzero()[0], sizes[step.cases] - step.hidden
    checked = reliability(step.scores[listed], step.hits[listed], shown[rows])
    return Outcome(parts, len(step.cases), step.cases[rows], step.suggested[listed], found[listed], checked)


def joined(rounds: Sequence[Step]) -> Step:
    arrays = {
        f.name: np.concatenate([getattr(s, f.name) for s in rounds])
        for f in fields(Step)
        if f.name != "items"
    }
    return Step(items=(), **arrays)


def hit_measures(what: str, cuts: Iterable[int]) -> list[Measure]:
    return [
        Measure(f"hit@{k}", (f"hit@{k}",), description=f"How often {what} was in the top {k}.") for k in cuts
    ]
