"""The constraints that an item breaks."""

from typing import NamedTuple

from propsuggest.core.editing.constraints import Constraint, Constraints, Kind, Scope
from propsuggest.core.terms import Item, Term, properties_of, property_of


class Breach(NamedTuple):
    property: int
    """That on which the constraint is stated."""
    kind: Kind
    terms: tuple[Term, ...] = ()
    """What it conflicts with, or any one of which it requires."""


def breaches(constraints: Constraints, item: Item, number: int) -> list[Breach]:
    """Of scope and conflicts-with constraints. `number` is the item's id, which may be a listed exception."""
    misplaced, has = constraints.out_of(Scope.MAIN_VALUE), set(item)
    found = [Breach(prop, Kind.SCOPE) for prop in properties_of(item) if prop in misplaced]
    for term in sorted(item, reverse=True):
        for constraint in constraints.conflicts.get(term, ()):
            if constraint.subject in has and constraint.subject != term and _binds(constraint, number):
                found.append(Breach(constraint.subject, Kind.CONFLICTS_WITH, (term,)))
    return found


def requirements(constraints: Constraints, item: Item, number: int) -> list[Breach]:
    """The item-requires constraints that name a property which the item lacks altogether."""
    stated, has = constraints.of_kind(Kind.ITEM_REQUIRES), set(item)
    return [
        Breach(prop, Kind.ITEM_REQUIRES, tuple(sorted(constraint.terms)))
        for prop in properties_of(item)
        for constraint in stated.get(prop, ())
        if constraint.terms
        and has.isdisjoint(map(property_of, constraint.terms))
        and not constraint.is_suggestion
        and _binds(constraint, number)
    ]


def _binds(constraint: Constraint, number: int) -> bool:
    return constraint.on_main_values and number not in constraint.exceptions
