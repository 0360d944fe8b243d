"""Reviewing any number of items in bounded memory: only the neediest so far are kept."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

import numpy as np

from propsuggest.core.corpus import Part
from propsuggest.core.editing.completeness import completeness
from propsuggest.core.editing.holding_back import HoldingBack, Offered
from propsuggest.core.errors import InputError, UsageError
from propsuggest.core.items import positions
from propsuggest.core.progress import Progress
from propsuggest.core.rankers.choice import Choice, choose
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.rankers.recoin import OCCUPATION, Recoin
from propsuggest.core.terms import Item, Term, make_term, value_of
from propsuggest.store.experiments.models import Models
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.reports.held_back import unchecked_note
from propsuggest.store.reports.scales import scale_of
from propsuggest.store.reports.worklist import Finding, Reviewed, Worklist
from propsuggest.store.review.distinct import Distinct
from propsuggest.store.review.folds import STRANGER, Folds
from propsuggest.store.review.gathering import gather
from propsuggest.store.review.inspecting import Inspector
from propsuggest.store.review.request import ReviewOptions
from propsuggest.store.sources.streams import Source

NEED_DEPTH = 7
_BATCH = 256


class _Scored(NamedTuple):
    item: StoredItem
    ranker: Fitted
    offered: Offered
    need: float
    odd: list[Finding] | None
    """Left until the item is sure of its place, unless the list is of odd items."""

    def place(self) -> tuple[float, float, int]:
        return self.odd[0].score if self.odd else 0, -self.need, self.item.number


class Reviewer:
    def __init__(self, store: Contents, models: Models, whole: Callable[[Choice, Progress], Fitted]) -> None:
        self._store, self._whole = store, whole
        self.folds, self.inspector = Folds(store, models, whole), Inspector(store)

    def review(
        self, sources: Source | Iterable[Source], request: ReviewOptions, progress: Progress
    ) -> Worklist:
        store = self._store
        store.corpus.require({Part.SAMPLE}, "A review")
        choice, *others = choose([request.ranker], request.params)
        if others:
            raise UsageError("A review goes by one ranker. Name just one.")
        given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
        holding_back, classes = store.holding_back(request.hide, request.all), self._classes(request.classes)
        notes: list[str] = []
        kept: dict[str, _Scored] = {}
        read, seen = 0, Distinct()
        for batch in gather(store, given, request, notes, progress):
            items = [item for item in batch if not classes or not classes.isdisjoint(item.terms)]
            read += len(batch)
            for item in items:
                seen.add(item.id, item.number)
            # Of two entities with one id the later stands, as in a build.
            for item in batch:
                kept.pop(item.id, None)
            items = list({item.id: item for item in items}.values())
            kept |= {s.item.id: s for s in self._score(items, choice, holding_back, request, progress)}
            if len(kept) > 2 * request.limit:
                kept = {s.item.id: s for s in nsmallest(request.limit, kept.values(), _Scored.place)}
        if not read:
            raise InputError(" ".join(["There is no item to review.", *notes]))
        if not (reviewed := len(seen)):
            notes.append("No item has that class. Subclasses are not followed.")
        best = nsmallest(request.limit, kept.values(), _Scored.place)
        entries = [
            entry
            for start in range(0, len(best), _BATCH)
            for entry in self._entries(best[start : start + _BATCH], holding_back, request.top, progress)
        ]
        offers = ((s.item.terms, [c.property for c in s.offered.candidates]) for s in best)
        notes += filter(None, {unchecked_note(store, *each) for each in offers if not request.all})
        held = list({each: None for scored in best for each in scored.offered.held})
        site = None if any(entry.item[0] != "Q" for entry in entries) else store.site
        title = _title(len(entries), reviewed, request, store.summary.caveats)
        return Worklist(entries, reviewed, title, notes, held, site, scale_of(choice).percent)

    def own(self, item: StoredItem) -> Item:
        """The same item as the sample has it. A number in place of an id counts only if the terms agree."""
        sample, numbered = self._store.corpus.sample, item.id[0] != "Q"
        row = int(positions(sample.ids, np.array(item.number)))
        if row < 0 or numbered != self._store.summary.numbered:
            return ()
        return () if numbered and sample[row] != item.terms else sample[row]

    def _classes(self, names: str | Sequence[str]) -> set[Term]:
        store, terms = self._store, set()
        # All people are of one class, so to an editor a painter is a kind of item too.
        classifiers = (*store.corpus.classifiers, *[OCCUPATION] * store.summary.wikidata)
        for name in [names] if isinstance(names, str) else names:
            if not classifiers and "=" not in name:
                raise UsageError(
                    "This store has no classifying property. Give the class with its property, as in P2=Q5."
                )
            term = store.names.resolve(name if "=" in name else f"P{classifiers[0]}={name}")
            terms |= {term} if "=" in name else {make_term(prop, value_of(term)) for prop in classifiers}
        return terms

    def _score(
        self,
        items: list[StoredItem],
        choice: Choice,
        holding_back: HoldingBack,
        request: ReviewOptions,
        progress: Progress,
    ) -> Iterator[_Scored]:
        odd = {item.id: self._odd(item) for item in items} if request.odd else {}
        items = [item for item in items if not request.odd or odd[item.id]]
        folds = self.folds.of(np.array([item.number for item in items], np.int64))
        if self._store.summary.numbered or any(item.id[0] != "Q" for item in items):
            folds[[not self.own(item) for item in items]] = STRANGER
        for fold in np.unique(folds).tolist():
            ranker, rows = self.folds.ranker(choice, fold, progress), np.flatnonzero(folds == fold)
            for start in range(0, len(rows), _BATCH):
                batch = [items[row] for row in rows[start : start + _BATCH]]
                offers = holding_back.offer(ranker, [i.terms for i in batch], max(request.top, NEED_DEPTH))
                for item, offered in zip(batch, offers, strict=True):
                    need = sum(candidate.score for candidate in offered.candidates[:NEED_DEPTH])
                    yield _Scored(item, ranker, offered, need, odd.get(item.id))

    def _odd(self, item: StoredItem) -> list[Finding]:
        return self.inspector.odd(item.terms, item.number, self.own(item))

    def _entries(
        self, best: list[_Scored], holding_back: HoldingBack, top: int, progress: Progress
    ) -> Iterator[Reviewed]:
        recoin = self._whole(choose(["Recoin"])[0], progress).ranker
        assert isinstance(recoin, Recoin)
        items = [scored.item for scored in best]
        figures = completeness(recoin, holding_back, [i.terms for i in items], list(map(self.own, items)))
        for scored, item, (share, _) in zip(best, items, figures, strict=True):
            odd = scored.odd or self._odd(item)
            missing = self._missing(scored, odd, holding_back, top)
            yield Reviewed(item.id, item.label, share, scored.need, missing, odd, item.terms)

    def _missing(
        self, scored: _Scored, odd: list[Finding], holding_back: HoldingBack, top: int
    ) -> list[Finding]:
        item, names = scored.item.terms, self._store.names
        required = self.inspector.required(item, scored.item.number, odd)
        scores = {candidate.property: candidate.score for candidate in scored.offered.candidates[:top]}
        if further := [prop for prop in required if prop not in scores and not holding_back.why(item, prop)]:
            row, column = scored.ranker.score([item]).value[0], scored.ranker.corpus.properties.column
            more = {prop: max(0.0, float(row[column[prop]])) if prop in column else 0.0 for prop in further}
            scores |= dict(sorted(more.items(), key=lambda pair: -pair[1]))
        return [Finding(f"P{p}", names.label(p), score, required.get(p, "")) for p, score in scores.items()]


def _title(listed: int, reviewed: int, request: ReviewOptions, caveats: list[str]) -> str:
    total = f"{reviewed:,} item{'s' * (reviewed != 1)}"
    if request.odd:
        title = f"{'The oddest ' * (listed == request.limit)}{listed:,} with something odd, of {total}"
    else:
        title = f"The {listed:,} neediest of {total}" if listed < reviewed else f"{total}, the neediest first"
    return title + (f", by a {' and '.join(caveats)} store" if caveats else "")
