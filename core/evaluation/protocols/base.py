"""A protocol says which items can be tested, makes their cases, and scores a ranker on them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from propsuggest.core.arrays import Array, Bools, Floats, Ints
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.ranking import Scores, top_k
from propsuggest.core.rebuilding import Step, rebuild
from propsuggest.core.runs import Measure, Run
from propsuggest.core.terms import Item

SHOWN = 7
"""The length of Wikidata's list of suggestions, at which headline figures are taken."""


@dataclass(frozen=True)
class Outcome:
    """How one ranker did on a chunk of cases."""

    parts: dict[str, Array]
    queries: int
    cases: Ints
    """With `properties`, `scores` and `hits`: each suggestion in a top seven, end to end."""
    properties: Ints
    scores: Floats
    hits: Bools
    found: Bools
    """The hits that restored a hidden property."""


class Protocol(ABC):
    name: ClassVar[str]
    measures: ClassVar[list[Measure]]
    headline: ClassVar[list[str]]

    curves: ClassVar[Mapping[str, str]] = {}
    """The families of measures that reports draw over k, by the figure's name."""
    eligibility: ClassVar[str] = "with 4 properties or more"

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        corpus.require({Part.SAMPLE}, "An evaluation")
        self.corpus, self.settings = corpus, settings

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

        return rebuild([case.shown for case in cases], [case.hidden for case in cases], suggest)
