"""What an editor must not be offered. Every list that is meant for editing passes through here."""

from collections.abc import Mapping, Sequence
from datetime import date
from enum import StrEnum
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.corpus import Properties
from propsuggest.core.editing.births import birth_year
from propsuggest.core.editing.constraints import Constraints, Kind, Scope
from propsuggest.core.rankers.fitted import Candidate, Fitted
from propsuggest.core.terms import MAX_PROPERTY, Item, Term

_IMPORT_REFERENCES, _OBSOLETE, _MIRRORED = (143, 3452, 4656), (598, 2315, 3231, 7478), (646, 2671, 4839)
_SANDBOXES = 368, 369, 370, 578, 626, 855, 1106, 1450, 2368, 2535, 2536, 4045, 4047, 5188, 5189, 5979, 6604
NEVER_SUGGESTED = frozenset(_IMPORT_REFERENCES + _OBSOLETE + _MIRRORED + _SANDBOXES)
"""Wikidata's own setting, `$wgPropertySuggesterDeprecatedIds`."""
DEATHS = frozenset({20, 119, 157, 509, 535, 570, 965, 1196, 1442, 4602})
SIGNS_OF_DEATH = DEATHS - {119, 535, 965, 1442}
"""A grave is none, since the living may have chosen theirs: George W. Bush has a Find a Grave page."""
LONGEST_LIFE = 110


class Ground(StrEnum):
    RETIRED = "retired"
    NOT_FOR_STATEMENTS = "not for statements"
    NOT_FOR_QUALIFIERS = "not for qualifiers"
    NOT_FOR_REFERENCES = "not for references"
    QUALIFIER_NOT_ALLOWED = "not an allowed qualifier"
    UNIT_NOT_ALLOWED = "not an allowed unit"
    SECOND_VALUE = "not an allowed second value"
    CONFLICTS = "conflicts"
    MAY_BE_LIVING = "may be living"
    HIDDEN = "hidden by you"


class Held(NamedTuple):
    property: int
    """Or, for a value or a unit, the statement's property with that as its value."""
    ground: Ground
    term: Term = 0
    """That of the item with which it conflicts, or the property that does not allow it."""


class Offered(NamedTuple):
    candidates: list[Candidate]
    held: list[Held]
    """What would have been among them."""


class HoldingBack:
    """With no arguments it holds nothing back. Several threads may use one."""

    def __init__(
        self,
        always: Mapping[int, Ground] | None = None,
        conflicts: Mapping[Term, frozenset[int]] | None = None,
        deaths: frozenset[int] = frozenset(),
    ) -> None:
        self.always, self._conflicts, self._deaths = always or {}, conflicts or {}, deaths
        self._columns: WeakKeyDictionary[Properties, tuple[Bools, dict[Term, Ints]]] = WeakKeyDictionary()

    @classmethod
    def on_wikidata(cls, constraints: Constraints, retired: frozenset[int]) -> "HoldingBack":
        classed = map(constraints.of_kind, (Kind.OBSOLETE, Kind.SANDBOX))
        always = dict.fromkeys(constraints.out_of(Scope.MAIN_VALUE), Ground.NOT_FOR_STATEMENTS)
        always |= dict.fromkeys(retired.union(NEVER_SUGGESTED, *classed), Ground.RETIRED)
        conflicts: dict[Term, set[int]] = {}
        for term, naming in constraints.conflicts.items():
            for constraint in naming:
                conflicts.setdefault(term, set()).add(constraint.subject)
                # The other way round, a conflict with some values leaves the property's other values open.
                if term <= MAX_PROPERTY:
                    conflicts.setdefault(constraint.subject, set()).add(term)
        return cls(always, {term: frozenset(barred) for term, barred in conflicts.items()}, DEATHS)

    def hiding(self, properties: frozenset[int]) -> "HoldingBack":
        always = {**dict.fromkeys(properties, Ground.HIDDEN), **self.always}
        return HoldingBack(always, self._conflicts, self._deaths)

    def offer(self, ranker: Fitted, items: Sequence[Item], top: int) -> list[Offered]:
        """Each item's best candidates, in the ranker's order, with others moving up for those held back."""
        sifted = ranker.sift(items, top, self.barred(items, ranker.corpus.properties))
        return [
            Offered(kept, [held for prop in barred if (held := self.why(item, prop))])
            for item, (kept, barred) in zip(items, sifted, strict=True)
        ]

    def why(self, item: Item, prop: int) -> Held | None:
        ground = self.always.get(prop)
        if ground and ground is not Ground.HIDDEN:
            return Held(prop, ground)
        if prop in self._deaths and self._may_be_living(item):
            return Held(prop, Ground.MAY_BE_LIVING)
        if term := max((term for term in item if prop in self._conflicts.get(term, ())), default=0):
            return Held(prop, Ground.CONFLICTS, term)
        return Held(prop, ground) if ground else None

    def barred(self, items: Sequence[Item], properties: Properties) -> Bools:
        """A row for each item, and a column for each of the properties."""

        def columns(ids: Mapping[int, Ground] | frozenset[int]) -> Ints:
            return properties.columns(np.fromiter(ids, np.int64, len(ids)))

        if properties not in self._columns:
            # The one more column takes the -1 of the properties that no item has.
            always = np.zeros(len(properties) + 1, bool)
            always[columns(self.always)] = True
            self._columns[properties] = always, {}
        always, by_term = self._columns[properties]
        rows = always[None].repeat(len(items), axis=0)
        for row, item in zip(rows, items, strict=True):
            for term in filter(self._conflicts.__contains__, item):
                if term not in by_term:
                    by_term[term] = columns(self._conflicts[term])
                row[by_term[term]] = True
            if self._may_be_living(item):
                row[columns(self._deaths)] = True
        return rows[:, :-1]

    def _may_be_living(self, item: Item) -> bool:
        born = birth_year(item)
        return (
            born is not None and born >= date.today().year - LONGEST_LIFE and SIGNS_OF_DEATH.isdisjoint(item)
        )
