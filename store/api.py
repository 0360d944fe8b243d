"""The front door: open a store, then suggest, review or evaluate."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from propsuggest.core.corpus import Corpus
from propsuggest.core.editing.births import birth_year, dated
from propsuggest.core.editing.completeness import Completeness, completeness
from propsuggest.core.editing.holding_back import Offered
from propsuggest.core.errors import Notice, UsageError
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.base import Explanation, Ranker
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.rankers.fitted import Candidate, Fitted
from propsuggest.core.rankers.recoin import Recoin
from propsuggest.core.rankers.registry import DEFAULT_RANKER, Value
from propsuggest.core.runs import Run
from propsuggest.core.statements.questions import Target
from propsuggest.core.terms import MAX_PROPERTY, Item, Term, format_term
from propsuggest.store.experiments.controls import Later, TestItems, choices_for, settings_from
from propsuggest.store.experiments.evaluations import Experiments
from propsuggest.store.experiments.models import Models
from propsuggest.store.experiments.predictions import Files
from propsuggest.store.ingest.sample import sample_store
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.lookup.naming import StoredNaming
from propsuggest.store.lookup.requests import Answer, read_request
from propsuggest.store.lookup.suggestions import Suggestion as Suggestion
from propsuggest.store.lookup.suggestions import Suggestions
from propsuggest.store.reports.explanations import explanation_lines
from propsuggest.store.sqlite.judgements import Judgements
from propsuggest.store.sqlite.runs import Runs

if TYPE_CHECKING:
    from propsuggest.store.experiments.completions import Completion, Completions
    from propsuggest.store.reports.worklist import Worklist
    from propsuggest.store.review.reviewer import Reviewer
    from propsuggest.store.sources.streams import Source

Terms = str | StoredItem | Iterable[str | Term]
Hide = str | Iterable[str | int]
RankerName = str | type[Ranker] | Ranker
Rankers = RankerName | Iterable[RankerName]
_BATCH = 128


def open_store(
    path: str | os.PathLike[str] | None = None, progress: Progress = silent, *, wiki: str | None = None
) -> Store:
    """Open a store, or with no path the bundled synthetic sample. There is nothing to close.

    `wiki` is the address from which `item` and `review` fetch the items that the store does not hold.
    """
    return Store(sample_store(progress) if path is None else path, wiki)


def _listed(rankers: Rankers) -> tuple[RankerName, ...]:
    return tuple(rankers) if isinstance(rankers, Iterable) and not isinstance(rankers, str) else (rankers,)


class Store(Contents):
    """Several threads may use one."""

    def __init__(self, path: str | os.PathLike[str], wiki: str | None = None) -> None:
        super().__init__(path, wiki)
        self.runs, self.judgements = Runs(self.path), Judgements(self.path)
        self.corpus.names = StoredNaming(self.names)
        self.models = Models(self.built)
        self.experiments = Experiments(self, self.models)
        self._chosen: dict[object, list[Choice]] = {}
        self._fitted: dict[Choice, Fitted] = {}
        self._fitting: dict[Choice, Lock] = {}
        self._wiki_address = wiki

    def __reduce__(self) -> tuple[type[Store], tuple[Path, str | None]]:
        """Another process opens the same file."""
        return type(self), (self.path, self._wiki_address)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    def suggest(
        self,
        terms: Terms,
        rankers: Rankers = DEFAULT_RANKER,
        top: int = 7,
        params: Mapping[str, Value] | None = None,
        progress: Progress = silent,
        *,
        all: bool = False,
        hide: Hide = (),
    ) -> Suggestions:
        """What an item with these terms is missing, by each ranker.

        What an editor must not be offered is held back, unless `all` is set. So is what `hide` names.
        """
        return self.suggest_many([terms], rankers, top, params, progress, all=all, hide=hide)[0]

    def suggest_many(
        self,
        items: Iterable[Terms],
        rankers: Rankers = DEFAULT_RANKER,
        top: int = 7,
        params: Mapping[str, Value] | None = None,
        progress: Progress = silent,
        *,
        all: bool = False,
        hide: Hide = (),
    ) -> list[Suggestions]:
        return [
            Suggestions({name: self.labelled(offered.candidates) for name, offered in answers.items()})
            for answers in self.offer(items, rankers, top, params, progress, all=all, hide=hide)
        ]

    def offer(
        self,
        items: Iterable[Terms],
        rankers: Rankers = DEFAULT_RANKER,
        top: int = 7,
        params: Mapping[str, Value] | None = None,
        progress: Progress = silent,
        *,
        all: bool = False,
        hide: Hide = (),
    ) -> list[dict[str, Offered]]:
        """As `suggest_many`, in numbers, and with what was held back from each list and why."""
        if top < 1:
            raise UsageError(f"Ask for one suggestion or more, not {top}.")
        choices, parsed = self.choose(rankers, params), [self._item(terms) for terms in items]
        holding_back = self.holding_back(hide, all)
        results: list[dict[str, Offered]] = [{} for _ in parsed]
        for choice in choices:
            ranker = self.ranker(choice, progress)
            for start in range(0, len(parsed), _BATCH):
                batch = holding_back.offer(ranker, parsed[start : start + _BATCH], top)
                for row, offered in enumerate(batch, start):
                    results[row][choice.name] = offered
        return results

    def complete(
        self,
        target: str,
        statement: str | Term,
        terms: Terms = (),
        rankers: str | Iterable[str] | None = None,
        top: int = 7,
        progress: Progress = silent,
        *,
        given: str | Iterable[str | int] = (),
        all: bool = False,
        hide: Hide = (),
    ) -> dict[str, list[Completion]]:
        """A value, unit, qualifier or reference for a statement of the item, by `context` or `frequency`.

        `given` are the statement's other qualifiers, or the reference's other properties.
        """
        question = self.completions.question(target, statement, terms, given)
        choices = self.completions.choose(target, rankers)
        for choice in choices:
            self.ranker(choice, progress)
        answers = self.completions.offer(question, choices, top, all=all, hide=hide)
        return {name: answer.suggestions for name, answer in answers.items()}

    @cached_property
    def completions(self) -> Completions:
        from propsuggest.store.experiments.completions import Completions

        return Completions(self, self.ranker)

    def answer(
        self,
        request: str | bytes,
        target: str = "property",
        rankers: str | Iterable[str] | None = None,
        top: int = 7,
        *,
        all: bool = False,
        hide: Hide = (),
        explain: bool = False,
    ) -> Answer:
        """From a JSON object with `terms` or `item`, and `statement` and `with`, to what `suggest` prints."""
        asked = read_request(request)
        if Target.named(target) is not Target.PROPERTY:
            question, choices = (
                self.completions.question_in(target, asked),
                self.completions.choose(target, rankers),
            )
            completed = self.completions.offer(question, choices, top, all=all, hide=hide)
            held = [each for answer in completed.values() for each in answer.held]
            return Answer(self.completions.records(question, completed, explain), list(dict.fromkeys(held)))
        if asked.statement or asked.given:
            raise UsageError("A statement is completed under the target value, unit, qualifier or reference.")
        item, names = self.described(asked.terms or (), asked.item), _listed(rankers or DEFAULT_RANKER)
        (offers,) = self.offer([item], names, top, all=all, hide=hide)
        lists = {
            c.name: self.records(self.ranker(c), item, offers[c.name].candidates, explain)
            for c in self.choose(names)
        }
        return Answer(
            lists, list(dict.fromkeys(each for offered in offers.values() for each in offered.held))
        )

    def described(self, terms: Iterable[str], item: str | None = None) -> Item:
        """A stored item's terms, or the wiki's, with these added."""
        stored = self.item(item).terms if item else ()
        whole = self.names.item([*stored, *terms])
        return dated(whole, birth_year(whole) or birth_year(stored))

    def records(
        self, ranker: Fitted, item: Item, candidates: Sequence[Candidate], explain: bool = False
    ) -> list[dict[str, Any]]:
        """A list of properties as JSON."""
        records = [suggestion.record() for suggestion in self.labelled(candidates)]
        for record, candidate in zip(records, candidates, strict=True) if explain else ():
            record["why"] = explanation_lines(ranker.explain(item, candidate.property), self.names)
        return records

    def review(
        self, sources: Source | Iterable[Source] = (), *, progress: Progress = silent, **options: Any
    ) -> Worklist:
        """The neediest of the sources' items, or of the store's own. The options are those of `Request`."""
        from propsuggest.store.review.request import Request

        return self.reviewer.review(sources, Request(**options), progress)

    @cached_property
    def reviewer(self) -> Reviewer:
        from propsuggest.store.review.reviewer import Reviewer

        return Reviewer(self, self.models, self.ranker)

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
        target: str = "property",
        protocol: str | None = None,
        items: int | None = None,
        seed: int | Iterable[int] = Settings.seed,
        split: str = Settings.split,
        show_classes: bool = False,
        later: Later | None = None,
        draw_seed: int | None = None,
        test_items: TestItems | None = None,
        shown: int | None = None,
        without: str | Iterable[str] = (),
        train_fraction: float | None = None,
        predictions: Files | None = None,
        params: Mapping[str, Any] | None = None,
        progress: Progress = silent,
    ) -> Run:
        """Measure rankers, by default all that are built in, on held-out items, and keep the run.

        The protocol is by default `reconstruction`, or `later` if a later store is given. A list of values in
        `params` gives a variant each. `predictions` names the TREC runs that answer `export_cases`.
        """
        settings = settings_from(
            self.experiments,
            target=target,
            protocol=protocol,
            items=items,
            seed=seed,
            split=split,
            show_classes=show_classes,
            later=later,
            draw_seed=draw_seed,
            test_items=test_items,
            shown=shown,
            without=without,
            train_fraction=train_fraction,
        )
        choices = choices_for(settings, _listed(rankers or ()), params, bool(predictions))
        return self.experiments.run_and_keep(choices, settings, progress, predictions)

    def export_cases(self, folder: str | os.PathLike[str], **options: Any) -> tuple[int, int]:
        """Write train.tsv and cases.jsonl for an outside system, and give the numbers of items and cases.

        The options are those of `evaluate` that choose cases. The protocol is by default `leave-one-out`.
        """
        from propsuggest.store.exports.cases import export_cases

        usual: dict[str, Any] = {} if options.get("later") else {"protocol": "leave-one-out"}
        settings = settings_from(self.experiments, **(usual | options))
        return export_cases(self.experiments.prepare(settings), Path(folder).expanduser())

    def choose(self, rankers: Rankers, params: Mapping[str, Value] | None = None) -> list[Choice]:
        names = _listed(rankers)
        if any(isinstance(name, Ranker) for name in names):
            return choose(names, params)  # An instance may have been changed since the last call.
        key = names, repr(params)
        if key not in self._chosen:
            self._chosen[key] = choose(names, params)
        return self._chosen[key]

    def ranker(self, choice: Choice, progress: Progress = silent, held_out: Settings | None = None) -> Fitted:
        """Restored or trained: on the whole store, or without the items that some settings draw."""
        if held_out:
            return self.models.fit(choice, *self._training(choice, held_out), progress)
        with self._fitting.setdefault(choice, Lock()):
            if choice not in self._fitted:
                self._fitted[choice] = self.models.fit(choice, *self._training(choice, None), progress)
        return self._fitted[choice]

    def needs_training(self, choice: Choice, held_out: Settings | None = None) -> bool:
        return self.models.needs_training(choice, *self._training(choice, held_out))

    def _training(self, choice: Choice, held_out: Settings | None) -> tuple[Corpus, int]:
        return (
            (self.experiments.prepare(held_out).corpus_for(choice), held_out.training_seeds[0])
            if held_out
            else (self.corpus, 0)
        )

    def completeness(
        self, item: Item, stored: Item = (), *, all: bool = False, hide: Hide = ()
    ) -> Completeness:
        """Recoin's figure, and the item's peers. `stored` is the item as the store has it, if it does."""
        recoin = self.ranker(self.choose("Recoin")[0]).ranker
        assert isinstance(recoin, Recoin)
        return completeness(recoin, self.holding_back(hide, all), [item], [stored])[0]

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

    def _item(self, terms: Terms) -> Item:
        if isinstance(terms, Mapping):
            raise UsageError('Give the terms as a list, such as ["P31=Q5", "P21"], not as a mapping.')
        terms = terms.terms if isinstance(terms, StoredItem) else terms
        item = self.names.item([terms] if isinstance(terms, str) else terms)
        for term in self.unused(item):
            warnings.warn(
                f"No item in this store has {format_term(term)}, so it is passed over.", Notice, stacklevel=5
            )
        return item
