"""The steps from an accepted property to a whole statement. Each takes an answer, or is skipped."""

from dataclasses import dataclass, replace

from msgspec.structs import replace as amended

from propsuggest.core.editing.writing import ITEM, QUANTITY, Snak, Written, spelled
from propsuggest.core.errors import StoreError, UsageError
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.statements.questions import Question, Target
from propsuggest.core.statements.registry import CONTEXT, FREQUENCY, choices_of_target
from propsuggest.core.terms import Item, make_item, make_term, parse_id, value_of
from propsuggest.store.lookup.contents import Contents

_PARTS = Target.QUALIFIER, Target.REFERENCE


def serving(store: Contents, target: Target) -> list[Choice]:
    """The target's rankers that have something to go by in this store, the default first."""
    has_items = store.summary.items is not None
    try:
        if target is not Target.VALUE:
            store.corpus.require_claims(target)
    except StoreError:
        return []
    if not has_items and target not in _PARTS:
        return []
    return choices_of_target(target, (CONTEXT, FREQUENCY) if has_items else (FREQUENCY,))


def datatype_of(store: Contents, prop: int) -> str:
    known = store.names.entity(f"P{prop}").datatype
    return known or (ITEM if store.names.complete(f"P{prop}=", 1) else "")


@dataclass(frozen=True)
class Step:
    """A statement so far, and what is asked next."""

    store: Contents
    item: Item
    statement: Written
    target: Target
    part: int = 0
    """The qualifier, or the part of the reference, that was just accepted and whose value is asked for."""
    unit: int = 0

    @classmethod
    def first(cls, store: Contents, item: Item, subject: int, prop: int) -> "Step":
        measured = datatype_of(store, prop) == QUANTITY and serving(store, Target.UNIT)
        return cls(store, item, Written(subject, Snak(prop)), Target.UNIT if measured else Target.VALUE)

    @property
    def valued(self) -> int:
        """The property whose value is asked for, or 0 if a unit or a property is."""
        return self.part or (self.statement.main.property if self.target is Target.VALUE else 0)

    @property
    def datatype(self) -> str:
        return datatype_of(self.store, self.valued) if self.valued else ""

    @property
    def has_suggestions(self) -> bool:
        """Whether this step or any later one has."""
        later = any(serving(self.store, target) for target in _PARTS)
        valued = self.datatype == ITEM and self.store.names.complete(f"P{self.valued}=", 1)
        return bool(later or valued or self.target is Target.UNIT)

    @property
    def choices(self) -> list[Choice]:
        """No ranker knows the values of qualifiers and references, or values that are not items."""
        ranked = not self.part and (self.target is not Target.VALUE or self.datatype == ITEM)
        return serving(self.store, self.target) if ranked else []

    @property
    def question(self) -> Question:
        statement = self.statement
        given = {Target.QUALIFIER: statement.qualifiers, Target.REFERENCE: statement.reference}.get(
            self.target, ()
        )
        item, subject = make_item([*self.item, statement.term]), max(0, statement.subject)
        return Question(self.target, item, statement.term, tuple(snak.property for snak in given), subject)

    def accept(self, number: int) -> "Step | Written":
        """An item as the value or the unit, or a property as a qualifier or a part of the reference."""
        if self.valued:
            return self._with_value(f"Q{number}")
        if self.target is Target.UNIT:
            return replace(self, target=Target.VALUE, unit=number)
        return replace(self, part=number)

    def read(self, text: str) -> "Step | Written":
        names, prop = self.store.names, self.valued or self.statement.main.property
        if not self.valued and self.target in _PARTS:
            return self.accept(min(names.item([text])))
        special = text.lower().replace(" ", "") in ("somevalue", "novalue")
        if self.target is Target.UNIT or (self.datatype == ITEM and not special):
            if number := parse_id(text, "Q") or value_of(names.resolve(f"P{prop}={text}")):
                return self.accept(number)
            raise UsageError("The unit comes before the amount. Choose one, or press Tab for none.")
        return self._with_value(spelled(text, self.datatype, 0 if self.part else self.unit))

    def begun(self, value: int, text: str) -> "Step | Written":
        """Past the value, if an item or a text was given along with the property."""
        if (value or text) and self.target is Target.UNIT:
            raise UsageError("The unit comes before the amount. Give the property alone.")
        if value:
            return self.accept(value) if self.datatype in ("", ITEM) else self.read(f"Q{value}")
        return self.read(text) if text else self

    def skip(self) -> "Step | Written":
        if self.part:
            return self._with_value("")
        return replace(self, target=Target.VALUE) if self.target is Target.UNIT else self._onward()

    def _with_value(self, value: str) -> "Step | Written":
        statement, snak = self.statement, Snak(self.valued, value)
        if not self.part:
            return replace(self, statement=amended(statement, main=snak))._onward()
        if self.target is Target.QUALIFIER:
            return replace(
                self, statement=amended(statement, qualifiers=(*statement.qualifiers, snak)), part=0
            )
        return replace(self, statement=amended(statement, reference=(*statement.reference, snak)), part=0)

    def _onward(self) -> "Step | Written":
        ahead = _PARTS[_PARTS.index(self.target) + 1 :] if self.target in _PARTS else _PARTS
        following = next((target for target in ahead if serving(self.store, target)), None)
        return self.statement if following is None else replace(self, target=following)


def in_words(statement: Written, store: Contents) -> str:
    def words(snak: Snak) -> str:
        amount, _, unit = snak.value.partition("U")
        value = snak.value or "?"
        if number := parse_id(snak.value, "Q"):
            value = store.names.label(make_term(snak.property, number))
        elif unit.isdecimal() and amount[-1:].isdecimal():
            value = f"{amount} {store.names.label(make_term(snak.property, int(unit)))}"
        elif snak.value[:1] in ("+", "-") and "T" in snak.value:
            value = snak.value.partition("T")[0].removeprefix("+").removesuffix("-00").removesuffix("-00")
        return f"{store.names.label(snak.property)} = {value}"

    cited = f"; reference: {', '.join(map(words, statement.reference))}" if statement.reference else ""
    return ", ".join(map(words, (statement.main, *statement.qualifiers))) + cited
