"""The interface that every ranker has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from propsuggest.core.arrays import Array
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.progress import Progress
from propsuggest.core.ranking import Scores
from propsuggest.core.terms import Item, Term, property_of


@dataclass(frozen=True)
class Reason:
    terms: tuple[Term, ...]
    weight: float
    """What this added to the score."""
    count: int | None = None
    """Items with the terms and the suggested property."""
    support: int | None = None
    """Items with the terms."""


@dataclass(frozen=True)
class Explanation:
    kind: Literal["rules", "peers", "influence"]
    """The rules that fired, the groups of matching items, or the terms that moved the score."""
    reasons: list[Reason]
    """The strongest first; those against the property last."""
    examples: list[int] = field(default_factory=list)
    """Ids of sampled items that match and have the property."""


class Ranker(ABC):
    """Write `fit` and `score`. The constructor's keyword arguments are the ranker's parameters."""

    needs: ClassVar[frozenset[Part]] = frozenset({Part.RULES})
    version: ClassVar[int] = 1
    """Raise it when kept models must not be used any more. Editing a plug-in's module does that too."""
    calibrated: ClassVar[bool] = False
    """Scores are probabilities, so evaluations report their calibration error."""
    predicts: ClassVar[Literal["later", "next"]] = "later"
    """What such a probability is of: that the item goes on to get the property, or that it gets it next."""

    corpus: Corpus
    """Set before `fit` or `restore` is called."""

    @abstractmethod
    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None: ...

    @abstractmethod
    def score(self, items: Sequence[Item]) -> Scores:
        """Score every one of `corpus.properties` for each item. Items may hold terms that it lacks."""

    def extend(self, scores: Scores, items: Sequence[Item], added: Sequence[Item]) -> Scores:
        """The scores of `items`, given those from before `added` was part of them, which may be overwritten.

        What is added is whole properties, each with its values.
        """
        return self.score(items)

    def explain(self, item: Item, prop: int) -> Explanation:
        """By default, how far the score falls when each term is taken away."""
        others = [tuple(t for t in item if term not in (t, property_of(t))) for term in item]
        whole, *rest = self.score([item, *others]).value[:, self.corpus.properties.column[prop]].tolist()
        floor = min((value for value in rest if value > float("-inf")), default=0.0)
        reasons = [Reason((term,), whole - max(value, floor)) for term, value in zip(item, rest, strict=True)]
        return Explanation(
            "influence", sorted((r for r in reasons if r.weight), key=lambda r: -abs(r.weight))
        )

    def why_nothing(self, item: Item) -> str:
        """What to tell a user for whom it has no candidate."""
        return "No stored item has one of these terms and another property besides."

    def state(self) -> dict[str, Array] | None:
        """Plain arrays to keep in the store, if fitting is slow. Write `restore` too."""
        return None

    def restore(self, corpus: Corpus, state: dict[str, Array]) -> None:
        """Become the ranker that gave `state` after fitting on this corpus."""
        raise NotImplementedError
