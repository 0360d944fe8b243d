"""What properties' entities say of their use. The ids are Wikidata's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property

from propsuggest.core.terms import Term, make_term

Parameters = Mapping[str, Sequence[str]]
"""By a qualifier's id, its values: ids, "novalue" or "somevalue"."""


class Kind(IntEnum):
    """The value of a P2302 statement on a property, or of a P31 statement."""

    CONFLICTS_WITH = 21502838
    ITEM_REQUIRES = 21503247
    ALLOWED_QUALIFIERS = 21510851
    ALLOWED_UNITS = 21514353
    SINGLE_VALUE = 19474404
    SCOPE = 53869507
    VALUES_ONLY = 21528958
    QUALIFIER_ONLY = 21510863
    REFERENCE_ONLY = 21528959
    OBSOLETE = 18644427
    SANDBOX = 18720640


class Scope(IntEnum):
    """Where a property can stand."""

    MAIN_VALUE = 54828448
    QUALIFIER = 54828449
    REFERENCE = 54828450


_OLDER_SCOPES = {
    Kind.VALUES_ONLY: Scope.MAIN_VALUE,
    Kind.QUALIFIER_ONLY: Scope.QUALIFIER,
    Kind.REFERENCE_ONLY: Scope.REFERENCE,
}
_ON_MAIN_VALUE = 46466787
_ON_OTHER_SNAKS = frozenset({46466783, 46466805})
_SUGGESTION = 62026391


@dataclass(frozen=True, eq=False)
class Constraint:
    subject: int
    """The property on which it is stated."""
    parameters: Parameters

    def numbers(self, qualifier: str, letter: str = "Q") -> list[int]:
        ids = self.parameters.get(qualifier, ())
        return [int(each[1:]) for each in ids if each[:1] == letter and each[1:].isdecimal()]

    @cached_property
    def terms(self) -> frozenset[Term]:
        """What it names: a property, or that property with each of the listed values."""
        properties = self.numbers("P2306", "P")
        values = self.numbers("P2305") if "P2305" in self.parameters else [0]
        return frozenset(make_term(prop, value) for prop in properties for value in values)

    @cached_property
    def exceptions(self) -> frozenset[int]:
        return frozenset(self.numbers("P2303"))

    @property
    def is_suggestion(self) -> bool:
        return _SUGGESTION in self.numbers("P2316")

    @property
    def on_main_values(self) -> bool:
        """Whether it is checked there."""
        places = self.numbers("P4680")
        return _ON_MAIN_VALUE in places or _ON_OTHER_SNAKS.isdisjoint(places)


class Constraints:
    """A kind is read when it is first asked for."""

    def __init__(self, read: Callable[[int], Iterable[tuple[int, Parameters]]] = lambda _: ()) -> None:
        self._read = read
        self.of_kind = cache(self._of_kind)
        """By the property on which they are stated."""
        self.out_of = cache(self._out_of)
        """The properties that must not stand in a scope."""

    def _of_kind(self, kind: int) -> dict[int, list[Constraint]]:
        found: dict[int, list[Constraint]] = {}
        for subject, parameters in self._read(kind):
            found.setdefault(subject, []).append(Constraint(subject, parameters))
        return found

    def _out_of(self, scope: Scope) -> frozenset[int]:
        stated = (each for listed in self.of_kind(Kind.SCOPE).values() for each in listed)
        barred = {c.subject for c in stated if (allowed := c.numbers("P5314")) and scope not in allowed}
        older = (self.of_kind(kind) for kind, only in _OLDER_SCOPES.items() if only != scope)
        return frozenset(barred.union(*older))

    @cached_property
    def conflicts(self) -> dict[Term, list[Constraint]]:
        """The conflicts-with constraints, by each term that they name."""
        found: dict[Term, list[Constraint]] = {}
        for listed in self.of_kind(Kind.CONFLICTS_WITH).values():
            for constraint in listed:
                for term in constraint.terms if constraint.on_main_values else ():
                    found.setdefault(term, []).append(constraint)
        return found
