"""What a statement ranker is asked."""

from dataclasses import dataclass
from enum import StrEnum

from propsuggest.core.errors import UsageError
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS, Item, Term, property_of


class Target(StrEnum):
    PROPERTY = "property"
    VALUE = "value"
    UNIT = "unit"
    QUALIFIER = "qualifier"
    REFERENCE = "reference"

    @classmethod
    def named(cls, name: str) -> "Target":
        try:
            return cls(name.strip().lower())
        except ValueError:
            raise UsageError(f"There is no target {name!r}. Choose from: {', '.join(cls)}.") from None

    @property
    def letter(self) -> str:
        """Of the ids that are suggested."""
        return "Q" if self in (Target.VALUE, Target.UNIT) else "P"


@dataclass(frozen=True)
class Question:
    target: Target
    item: Item
    statement: Term
    """Its property, with its value if that is an item and is known."""
    given: tuple[int, ...] = ()
    """The statement's other qualifiers, or the other properties of the reference."""
    subject: int = 0
    """The item's number, if it has one, by which other items' statements point at it."""

    @property
    def property(self) -> int:
        return property_of(self.statement)

    def taken(self) -> tuple[int, ...]:
        """What must not be suggested, since it is there already."""
        if self.target is not Target.VALUE:
            return self.given
        prop = self.property
        return tuple([term >> PROPERTY_BITS for term in self.item if term & MAX_PROPERTY == prop != term])
