"""The front door: open a store, then suggest, review or evaluate."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.base import Explanation
from propsuggest.core.rankers.registry import DEFAULT_RANKER, Value
from propsuggest.core.runs import Run
from propsuggest.core.terms import Term
from propsuggest.store.experiments.fitting import RankerName, Rankers, listed
from propsuggest.store.experiments.offering import Hide, Offering, Terms
from propsuggest.store.ingest.sample import sample_store
from propsuggest.store.lookup.suggestions import Suggestion as Suggestion
from propsuggest.store.lookup.suggestions import Suggestions
from propsuggest.store.sqlite.judgements import Judgements
from propsuggest.store.sqlite.runs import Runs

if TYPE_CHECKING:
    from propsuggest.store.experiments.completions import Completion
    from propsuggest.store.experiments.controls import Later, TestItems
    from propsuggest.store.experiments.predictions import Files
    from propsuggest.store.reports.worklist import Worklist
    from propsuggest.store.review.reviewer import Reviewer
    from propsuggest.store.sources.streams import Source


def open_store(
    path: str | os.PathLike[str] | None = None, progress: Progress = silent, *, wiki: str | None = None
) -> Store:
    """Open a store, or with no path the bundled synthetic sample. There is nothing to close.

    `wiki` is the address from which `item` and `review` fetch the items that the store does not hold.
    """
    return Store(sample_store(progress) if path is None else path, wiki)


class Store(Offering):
    """Several threads may use one."""

    def __init__(self, path: str | os.PathLike[str], wiki: str | None = None) -> None:
        super().__init__(path, wiki)
        self.runs, self.judgements = Runs(self.path), Judgements(self.path)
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

    def review(
        self, sources: Source | Iterable[Source] = (), *, progress: Progress = silent, **options: Any
    ) -> Worklist:
        """The neediest of the sources' items, or of the store's own. See `ReviewOptions`."""
        from propsuggest.store.review.request import ReviewOptions

        return self.reviewer.review(sources, ReviewOptions(**options), progress)

    @cached_property
    def reviewer(self) -> Reviewer:
        from propsuggest.store.review.reviewer import Reviewer

        return Reviewer(self, self.models, self.ranker)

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
        from propsuggest.store.experiments.controls import choices_for, settings_from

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
        choices = choices_for(settings, listed(rankers or ()), params, bool(predictions))
        return self.experiments.run_and_keep(choices, settings, progress, predictions)

    def export_cases(self, folder: str | os.PathLike[str], **options: Any) -> tuple[int, int]:
        """Write train.tsv and cases.jsonl for an outside system, and give the numbers of items and cases.

        The options are those of `evaluate` that choose cases. The protocol is by default `leave-one-out`.
        """
        from propsuggest.store.experiments.controls import settings_from
        from propsuggest.store.exports.cases import export_cases

        usual: dict[str, Any] = {} if options.get("later") else {"protocol": "leave-one-out"}
        settings = settings_from(self.experiments, **(usual | options))
        return export_cases(self.experiments.prepare(settings), Path(folder).expanduser())
