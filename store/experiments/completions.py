"""Completing a statement on a store: from what a user typed to labelled suggestions."""

import warnings
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.corpus import Part
from propsuggest.core.editing.constraints import Constraints
from propsuggest.core.editing.disallowed import disallowed
from propsuggest.core.editing.holding_back import Held
from propsuggest.core.editing.writing import ITEM, NOT_ITEMS, QUANTITY
from propsuggest.core.errors import Notice, StoreError, UsageError
from propsuggest.core.items import positions
from propsuggest.core.progress import Progress, silent
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.rankers.fitted import Fitted
from propsuggest.core.statements.base import Listed, StatementRanker
from propsuggest.core.statements.questions import Question, Target
from propsuggest.core.statements.registry import CONTEXT, FREQUENCY, choices_of_target
from propsuggest.core.terms import PROPERTY_BITS, Item, Term, make_item, parse_id, property_of, value_of
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.lookup.requests import Request
from propsuggest.store.reports.statement_reasons import label_of, reason_line

Typed = str | Iterable[str | Term]


class Completion(NamedTuple):
    id: str
    """A property's for a qualifier or a reference; an item's for a value or a unit."""
    label: str
    score: float

    @property
    def number(self) -> int:
        return int(self.id[1:])


class Completed(NamedTuple):
    suggestions: list[Completion]
    held: list[Held]
    """What would have been among them."""


class Completions:
    def __init__(self, store: Contents, fitted: Callable[[Choice, Progress], Fitted]) -> None:
        self._store, self._fitted = store, fitted

    def choose(self, target: str, rankers: str | Iterable[str] | None = None) -> list[Choice]:
        """By default `context`, or `frequency` on a rule table, which has no items to learn from."""
        wanted, parts = _of_statement(target), self._store.corpus.parts
        choices = choices_of_target(
            wanted, _listed(rankers or (CONTEXT if Part.SAMPLE in parts else FREQUENCY))
        )
        for choice in choices:
            if not choice.factory.needs <= parts:
                sources = "a dump or a statement table" if wanted is Target.VALUE else "entity JSON"
                raise StoreError(
                    f"The ranker {choice.name} needs items to suggest {wanted}s, "
                    f"and this store has rules only. Build a store from {sources} to use it."
                )
        return choices

    def ranker(self, choice: Choice, progress: Progress = silent) -> StatementRanker:
        ranker = self._fitted(choice, progress).ranker
        assert isinstance(ranker, StatementRanker)
        return ranker

    def question(
        self,
        target: str,
        statement: str | Term | None,
        terms: Typed | StoredItem = (),
        given: Typed = (),
        item: str | int | None = None,
    ) -> Question:
        """`item` is a stored one's id or label, to which `terms` are added."""
        wanted, names = _of_statement(target), self._store.names
        stated, others = (
            max(names.item([statement] if statement else ()), default=0),
            names.item(_listed(given)),
        )
        if not stated:
            raise UsageError(f"Name the statement whose {wanted} you want, such as P39 or P39=Q30185.")
        if wanted.letter == "Q" and value_of(stated):
            raise UsageError(f"A {wanted} is suggested for a property alone. Give P{property_of(stated)}.")
        if wanted.letter == "Q" and others:
            raise UsageError(
                f"Other properties bear on a qualifier or a reference, not a {wanted}. Give none."
            )
        if property_of(stated) not in self._store.corpus.properties.column:
            message = f"No item in this store has P{property_of(stated)}, so there is little to go by."
            warnings.warn(message, Notice, stacklevel=2)
        if isinstance(terms, StoredItem):
            subject, own, terms = terms.number, terms.terms, ()
        else:
            subject, own = (0, ()) if item is None else self._item(item, wanted)
        whole = make_item([*own, *names.item(_listed(terms)), stated])
        properties = tuple(dict.fromkeys(map(property_of, others)))
        return Question(wanted, whole, stated, properties, 0 if self._store.summary.numbered else subject)

    def _item(self, wanted: str | int, target: Target) -> tuple[int, Item]:
        try:
            found = self._store.item(wanted)
        except UsageError:
            # A store that keeps all its items has no statement about this one, but some point at it.
            summary, number = (
                self._store.summary,
                parse_id(wanted, "Q") if isinstance(wanted, str) else wanted,
            )
            whole = target is Target.VALUE and summary.sample == summary.items
            if not (number and whole and positions(self._values, np.array([number]))[0] >= 0):
                raise
            message = "An item with no statement in this store is known only by those that point at it."
            warnings.warn(message, Notice, stacklevel=2)
            return number, ()
        return found.number, found.terms

    @cached_property
    def _values(self) -> Ints:
        return self._store.corpus.sample.terms >> PROPERTY_BITS

    def question_in(self, target: str, asked: Request) -> Question:
        return self.question(target, asked.statement, asked.terms or (), asked.given or (), asked.item)

    def offer(
        self,
        question: Question,
        choices: Iterable[Choice],
        top: int = 7,
        *,
        all: bool = False,
        hide: Typed = (),
    ) -> dict[str, Completed]:
        """Each ranker's best, with others moving up for those that are held back."""
        if top < 1:
            raise UsageError(f"Ask for one suggestion or more, not {top}.")
        store, letter = self._store, question.target.letter
        datatype = store.names.entity(f"P{question.property}").datatype
        if question.target is Target.UNIT and datatype != QUANTITY and datatype in (ITEM, *NOT_ITEMS):
            # Lacking precedents, `context` would fall back on other properties' units.
            return {choice.name: Completed([], []) for choice in choices}
        always, hidden = store.holding_back((), all).always, store.holding_back(hide, True).always
        why = disallowed(question, always, hidden, _NONE if all else store.constraints)
        answers = {}
        best: Listed
        for choice in choices:
            if why and question.target is Target.VALUE:
                # None can move up, so the rest of the values need not be scored.
                best, barred = [], [n for n, _ in self.ranker(choice).best(question, top)]
            else:
                best, barred = self.ranker(choice).sift(question, top, why)
            answers[choice.name] = Completed(
                [Completion(f"{letter}{n}", label_of(question, n, store.names), score) for n, score in best],
                [held for n in barred if why and (held := why(n))],
            )
        return answers

    def reasons(self, question: Question, choice: Choice, answer: int) -> list[str]:
        tallies = self.ranker(choice).reasons(question, answer)
        return [reason_line(tally, question, self._store.names) for tally in tallies]

    def records(
        self, question: Question, answers: dict[str, Completed], explain: bool = False
    ) -> dict[str, list[dict[str, Any]]]:
        """The answer's JSON."""
        key = "property" if question.target.letter == "P" else "value"
        records: dict[str, list[dict[str, Any]]] = {}
        for name, (suggestions, _) in answers.items():
            records[name] = [{key: s.id, "label": s.label, "score": s.score} for s in suggestions]
            for record, s in zip(records[name], suggestions, strict=True) if explain else ():
                record["why"] = self.reasons(question, self.choose(question.target, name)[0], s.number)
        return records


_NONE = Constraints()


def _of_statement(target: str) -> Target:
    if (named := Target.named(target)) is Target.PROPERTY:
        raise UsageError("A statement is completed with a value, a unit, a qualifier or a reference.")
    return named


def _listed(names: Any) -> list[Any]:
    return [names] if isinstance(names, str | int) else list(names)
