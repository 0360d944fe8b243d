"""From an item as a user gives it to the lists that an editor is offered, in numbers and as JSON."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from propsuggest.core.editing.births import birth_year, dated
from propsuggest.core.editing.completeness import Completeness, completeness
from propsuggest.core.editing.holding_back import Offered
from propsuggest.core.errors import Notice, UsageError
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.fitted import Candidate, Fitted
from propsuggest.core.rankers.recoin import Recoin
from propsuggest.core.rankers.registry import DEFAULT_RANKER, Value
from propsuggest.core.statements.questions import Target
from propsuggest.core.terms import MAX_PROPERTY, Item, Term, format_term
from propsuggest.store.experiments.fitting import Fitting, Rankers, listed
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.lookup.requests import Answer, read_request
from propsuggest.store.lookup.suggestions import Suggestion
from propsuggest.store.reports.explanations import explanation_lines

if TYPE_CHECKING:
    from propsuggest.store.experiments.completions import Completions

Terms = str | StoredItem | Iterable[str | Term]
Hide = str | Iterable[str | int]
_BATCH = 128


class Offering(Fitting):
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
        """Each item's list by each ranker, in numbers, with what was held back and why."""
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
            question = self.completions.question_in(target, asked)
            choices = self.completions.choose(target, rankers)
            completed = self.completions.offer(question, choices, top, all=all, hide=hide)
            held = [each for answer in completed.values() for each in answer.held]
            return Answer(self.completions.records(question, completed, explain), list(dict.fromkeys(held)))
        if asked.statement or asked.given:
            raise UsageError("A statement is completed under the target value, unit, qualifier or reference.")
        item, names = self.described(asked.terms or (), asked.item), listed(rankers or DEFAULT_RANKER)
        (offers,) = self.offer([item], names, top, all=all, hide=hide)
        lists = {
            c.name: self.records(self.ranker(c), item, offers[c.name].candidates, explain)
            for c in self.choose(names)
        }
        return Answer(
            lists, list(dict.fromkeys(each for offered in offers.values() for each in offered.held))
        )

    def completeness(
        self, item: Item, stored: Item = (), *, all: bool = False, hide: Hide = ()
    ) -> Completeness:
        """Recoin's figure, and the item's peers. `stored` is the item as the store has it, if it does."""
        recoin = self.ranker(self.choose("Recoin")[0]).ranker
        assert isinstance(recoin, Recoin)
        return completeness(recoin, self.holding_back(hide, all), [item], [stored])[0]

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
