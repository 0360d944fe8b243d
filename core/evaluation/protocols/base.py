"""A protocol says which items can be tested, makes their cases, and scores a ranker on them."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from propsuggest.core.arrays import Array, Bools, Floats, Ints
from propsuggest.core.corpus import Corpus, Part, Properties
from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.answers import Answers
from propsuggest.core.evaluation.calibration import reliability
from propsuggest.core.evaluation.cases import Case
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.ranking import Scores, top_k
from propsuggest.core.rebuilding import Round, Suggest, rebuild
from propsuggest.core.runs import Measure, Run
from propsuggest.core.statements.questions import Target
from propsuggest.core.terms import MAX_PROPERTY, Item, properties_of

SHOWN = 7
"""The length of Wikidata's list of suggestions, at which headline figures are taken."""
DEPTH = 10
KS = np.arange(1, DEPTH + 1)
DISCOUNTS = 1 / np.log2(KS + 1)
_FEWEST_PROPERTIES = 4

Asked = Fitted | Answers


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
    target: ClassVar[Target] = Target.PROPERTY

    curves: ClassVar[Mapping[str, str]] = {}
    """The families of measures that reports draw over k, by the figure's name."""
    eligibility: ClassVar[str] = "with 4 properties or more"

    follows_editors: ClassVar[bool] = False
    """Steps are an item's real history, on which probabilities are checked at every size of item."""

    shown_at_first: ClassVar[int | None] = None
    """The default of `Settings.shown`, where it applies."""
    may_show_classes: ClassVar[bool] = False

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        later: Corpus | None = None,
        identifiers: Collection[int] = (),
    ) -> None:
        corpus.require({Part.SAMPLE}, "An evaluation")
        self.corpus, self.settings, self.later, self.identifiers = corpus, settings, later, identifiers
        self.barred = frozenset(identifiers if "identifiers" in settings.without else ())
        """The properties that are in no case and no list."""
        if "identifiers" in settings.without and self.barred.isdisjoint(corpus.properties.column):
            raise UsageError(
                "No property of this store is known to be an identifier. Leave out --without identifiers, "
                "or build with --labels that give datatypes."
            )
        for option, refused in (
            ("--shown", settings.shown is not None and self.shown_at_first is None),
            ("--show-classes", settings.show_classes and not self.may_show_classes),
        ):
            if refused:
                raise UsageError(f"The protocol {self.name} has no use for {option}. Leave it out.")

    @cached_property
    def eligible(self) -> Bools:
        """The rows of the sample that can be test items."""
        sample, shown, eligible = self.corpus.sample, self.settings.shown, self.testable()
        if shown == 0:
            classes = (sample.terms > MAX_PROPERTY) & np.isin(
                sample.terms & MAX_PROPERTY, self.corpus.classifiers
            )
            eligible &= self._counts(classes) > 0
            eligible &= self.sizes() > self._counts(np.isin(sample.terms, self.corpus.classifiers))
        elif shown:
            eligible &= self.sizes() > shown
        if "twins" in self.settings.without:
            digests, which = np.unique(self.corpus.set_digests(sample), return_inverse=True)
            eligible &= self.corpus.count_sets(digests)[which] == 1
        return eligible

    def testable(self) -> Bools:
        """The rows that the protocol itself can use, before any control."""
        return self.sizes() >= _FEWEST_PROPERTIES

    @property
    def requirements(self) -> str:
        shown, without = self.settings.shown, self.settings.without
        more = {
            "not counting identifiers": "identifiers" in without,
            "with no twin": "twins" in without,
            "with a class": shown == 0,
            f"with more than the {shown} shown": bool(shown),
        }
        added = ", ".join(text for text, applies in more.items() if applies)
        return f"{self.eligibility} ({added})" if added else self.eligibility

    def sizes(self) -> Ints:
        """How many properties each row of the sample has, but for those that are barred."""
        terms = self.corpus.sample.terms
        return self._counts((terms <= MAX_PROPERTY) & ~np.isin(terms, list(self.barred)))

    def _counts(self, marked: Bools) -> Ints:
        sample = self.corpus.sample
        return np.add.reduceat(marked[sample.members], sample.starts[:-1], dtype=np.int64)

    def visible(self, item: Item) -> Item:
        """What `case` is given of a test item."""
        return tuple(term for term in item if term & MAX_PROPERTY not in self.barred)

    def hidden_at_first(self, order: list[int]) -> list[int]:
        shown = self.shown_at_first if self.settings.shown is None else self.settings.shown
        return order[shown:] if shown else [prop for prop in order if prop not in self.corpus.classifiers]

    @classmethod
    def blank_run(cls) -> Run:
        return Run(cls.name, {}, cls.measures, cls.headline, {}, {})

    @abstractmethod
    def case(self, item_id: int, item: Item) -> Case: ...

    @abstractmethod
    def run(self, ranker: Asked, cases: Sequence[Case]) -> Outcome: ...

    def ask(self, ranker: Fitted, case: Case) -> None:
        """One query about the case, as a user would make it, to be timed."""
        ranker.suggest([case.shown], SHOWN)

    def queries(self, case: Case) -> list[Item]:
        """What is shown at each step, where that does not depend on the answers."""
        raise UsageError(
            f"The protocol {self.name} cannot be answered from a file. "
            "Use --protocol leave-one-out, history or later."
        )

    def describe(self, cases: Sequence[Case]) -> dict[str, Array]:
        """What a run keeps of each case, beside its item's id, class and size."""
        return {}

    def steps(self, ranker: Asked, cases: Sequence[Case], depth: int) -> Iterator[Round]:
        """What Replay shows. Lists hold `depth` property numbers, padded with 0."""
        return rebuild(
            [case.shown for case in cases], [case.hidden for case in cases], self.lists(ranker, cases, depth)
        )

    def lists(self, ranker: Asked, cases: Sequence[Case], depth: int) -> Suggest:
        if isinstance(ranker, Answers):
            return ranker.lists_of(cases, depth, self.barred)
        return lists_of(ranker, depth, self.barred)


def barring(scores: Scores, properties: Properties, barred: Collection[int]) -> Scores:
    """A copy, since a ranker may extend its own scores."""
    if not barred:
        return scores
    return replace(scores, value=np.where(np.isin(properties.ids, list(barred)), -np.inf, scores.value))


def lists_of(ranker: Fitted, depth: int, barred: Collection[int] = ()) -> Suggest:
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
        top = top_k(barring(scores, properties, barred), items, properties, depth)
        return ids[top], np.take_along_axis(scores.value, top, axis=1)

    return suggest


def outcome_of(
    parts: dict[str, Array], cases: Sequence[Case], step: Round, found: Bools, among: Bools | None = None
) -> Outcome:
    """From all rounds joined, or those `among` them."""
    listed = (step.suggested > 0) & (np.arange(step.suggested.shape[1]) < SHOWN)
    listed &= True if among is None else among[:, None]
    sizes = np.array([len(properties_of(case.shown)) + len(case.hidden) for case in cases])
    rows, shown = listed.nonzero()[0], sizes[step.cases] - step.hidden
    checked = reliability(step.scores[listed], step.hits[listed], shown[rows])
    counted = np.ones(len(listed), bool) if among is None else among
    taken, lengths = np.bincount(step.cases, counted).clip(min=1), listed.sum(axis=1)
    at_each_step = {"length": lengths, "empty": counted & (lengths == 0)}
    parts = parts | {name: np.bincount(step.cases, values) / taken for name, values in at_each_step.items()}
    return Outcome(parts, len(step.cases), step.cases[rows], step.suggested[listed], found[listed], checked)


def joined(rounds: Sequence[Round]) -> Round:
    arrays = {
        f.name: np.concatenate([getattr(s, f.name) for s in rounds])
        for f in fields(Round)
        if f.name != "items"
    }
    return Round(items=(), **arrays)


def hit_measures(what: str, cuts: Iterable[int]) -> list[Measure]:
    return [
        Measure(f"hit@{k}", (f"hit@{k}",), description=f"How often {what} was in the top {k}.") for k in cuts
    ]


def ndcg_measure(what: str) -> Measure:
    description = f"1 / log2(1 + rank) of {what} in the top 10, as a share of the most that a list could get."
    return Measure("ndcg@10", ("ndcg@10",), description=description)


def ndcg(hits: Bools, relevant: Ints) -> Floats:
    """For each list, at k = 1 to 10."""
    ideal = DISCOUNTS.cumsum()[np.minimum(relevant[:, None], KS) - 1]
    return np.asarray((hits * DISCOUNTS).cumsum(axis=1) / ideal)
