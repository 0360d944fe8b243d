"""What the evaluation loop asks of a protocol."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from propsuggest.core.arrays import Array, Bools, Floats, Ints
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.rankers.fitted import Fitted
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

    def __init__(self, classifiers: tuple[int, ...], seed: int, show_classes: bool = False) -> None:
        self.classifiers, self.seed, self.show_classes = classifiers, seed, show_classes

    @classmethod
    def blank_run(cls) -> Run:
        return Run(cls.name, {}, cls.measures, cls.headline, {}, {})

    @abstractmethod
    def case(self, item_id: int, item: Item) -> Case: ...

    @abstractmethod
    def run(self, ranker: Fitted, cases: Sequence[Case]) -> Outcome: ...
