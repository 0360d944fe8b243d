"""The front door: open a store, then suggest or evaluate."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from propsuggest.core.errors import Notice, UsageError
from propsuggest.core.evaluation.loop import Settings
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.base import Explanation, Ranker
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.rankers.fitted import Candidate, Fitted
from propsuggest.core.rankers.registry import DEFAULT_RANKER, Value, built_in
from propsuggest.core.runs import Run
from propsuggest.core.terms import MAX_PROPERTY, Item, Term, format_term
from propsuggest.store.experiments import Experiments, keep_run
from propsuggest.store.home import sample_store
from propsuggest.store.items import StoredItems
from propsuggest.store.models import Models
from propsuggest.store.names import Names
from propsuggest.store.sqlite.connection import Built
from propsuggest.store.sqlite.corpus import StoredCorpus
from propsuggest.store.sqlite.labels import Labels
from propsuggest.store.sqlite.runs import Runs

if TYPE_CHECKING:
    from propsuggest.core.classifiers import Classifier

Terms = str | Iterable[str | Term]
RankerName = str | type[Ranker]
Rankers = RankerName | Iterable[RankerName]
_BATCH = 128


class Suggestion(NamedTuple):
    property: str
    label: str
    score: float
    rules: int | None = None
    """How many rules fired, for the context rankers."""
    identifier: bool = False
    possibly_deleted: bool = False


def open_store(path: str | os.PathLike[str] | None = None, progress: Progress = silent) -> Store:
    """Open a store, or with no path the bundled synthetic sample. There is nothing to close."""
    return Store(sample_store(progress) if path is None else path)


class Store:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        built = Built(Path(path).expanduser())
        labels = Labels(built)
        self.path, self.summary = built.path, built.summary
        self.corpus = StoredCorpus(built)
        self.names = Names(labels)
        self.items = StoredItems(self.corpus, labels, self.summary)
        self.runs = Runs(self.path)
        self.models = Models(built)
        self.experiments = Experiments(built, self.corpus, self.names, self.models)
        self._chosen: dict[object, list[Choice]] = {}
        self._fitted: dict[tuple[object, ...], Fitted] = {}

    def suggest(
        self,
        terms: Terms,
        rankers: Rankers = DEFAULT_RANKER,
        top: int = 7,
        params: Mapping[str, Value] | None = None,
        progress: Progress = silent,
    ) -> dict[str, list[Suggestion]]:
        """What an item with these terms is missing, by each ranker."""
        return self.suggest_many([terms], rankers, top, params, progress)[0]

    def suggest_many(
        self,
        items: Iterable[Terms],
        rankers: Rankers = DEFAULT_RANKER,
        top: int = 7,
        params: Mapping[str, Value] | None = None,
        progress: Progress = silent,
    ) -> list[dict[str, list[Suggestion]]]:
        if top < 1:
            raise UsageError(f"Ask for one suggestion or more, not {top}.")
        choices, parsed = self.choose(rankers, params), [self._item(terms) for terms in items]
        results: list[dict[str, list[Suggestion]]] = [{} for _ in parsed]
        for choice in choices:
            ranker = self.ranker(choice, progress)
            for start in range(0, len(parsed), _BATCH):
                for row, candidates in enumerate(ranker.suggest(parsed[start : start + _BATCH], top), start):
                    results[row][choice.name] = self.labelled(candidates)
        return results

    def explain(
        self,
        terms: Terms,
        prop: str | int,
        ranker: RankerName = DEFAULT_RANKER,
        params: Mapping[str, Value] | None = None,
    ) -> Explanation:
        """Why a ranker suggests this property."""
        fitted = self.ranker(self.choose(ranker, params)[0])
        return fitted.explain(self._item(terms), self.names.item([prop])[0])

    def evaluate(
        self,
        rankers: Rankers | None = None,
        *,
        protocol: str = Settings.protocol,
        items: int | None = None,
        seed: int = Settings.seed,
        split: str = Settings.split,
        show_classes: bool = False,
        params: Mapping[str, Value] | None = None,
        progress: Progress = silent,
    ) -> Run:
        """Measure rankers, by default all that are built in, on held-out items, and keep the run."""
        settings = Settings(protocol, items, seed, split, show_classes)
        run = self.experiments.run(self.choose(rankers or built_in(), params), settings, progress)
        keep_run(run, self.path)
        return run

    def choose(self, rankers: Rankers, params: Mapping[str, Value] | None = None) -> list[Choice]:
        names = (
            tuple(rankers) if isinstance(rankers, Iterable) and not isinstance(rankers, str) else (rankers,)
        )
        key = names, repr(params)
        if key not in self._chosen:
            self._chosen[key] = choose(names, params)
        return self._chosen[key]

    def ranker(self, choice: Choice, progress: Progress = silent) -> Fitted:
        """Fitted on the whole store: restored if a model is kept, and trained if need be."""
        key = choice.name, choice.factory, repr(choice.changed)
        if key not in self._fitted:
            self._fitted[key] = self.models.fit(choice, self.corpus, 0, progress)
        return self._fitted[key]

    def labelled(self, candidates: Sequence[Candidate]) -> list[Suggestion]:
        known = self.names.properties
        suggestions = []
        for prop, score, rules in candidates:
            label, identifier, deleted = known.get(prop) or (f"P{prop}", False, False)
            suggestions.append(Suggestion(f"P{prop}", label, score, rules, identifier, deleted))
        return suggestions

    def unused(self, item: Item) -> list[Term]:
        """The item's properties and classes that no item in the store has."""
        used = self.corpus.properties.column
        properties = [term for term in item if term <= MAX_PROPERTY and term not in used]
        return properties + [term for term in self.corpus.classes(item) if self.corpus.rules(term) is None]

    @cached_property
    def discovered(self) -> list[Classifier]:
        """The properties whose values predict other properties, found in the sample."""
        from propsuggest.core.classifiers import discover

        return discover(self.corpus) if self.summary.sample else []

    def _item(self, terms: Terms) -> Item:
        if isinstance(terms, Mapping):
            raise UsageError('Give the terms as a list, such as ["P31=Q5", "P21"], not as a mapping.')
        item = self.names.item([terms] if isinstance(terms, str) else terms)
        for term in self.unused(item):
            warnings.warn(
                f"No item in this store has {format_term(term)}, so it is passed over.", Notice, stacklevel=4
            )
        return item
