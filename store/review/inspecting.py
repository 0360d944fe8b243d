"""What is odd on an item and what its constraints require, with reasons that an editor can check."""

from collections.abc import Sequence
from functools import cached_property

from propsuggest.core.corpus import Part
from propsuggest.core.editing.breaches import Breach, breaches, requirements
from propsuggest.core.editing.constraints import Kind
from propsuggest.core.editing.oddness import Oddness, Unlikely
from propsuggest.core.terms import Item, property_of, value_of
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.reports.worklist import Finding

_NAMED_VALUES = 3


class Inspector:
    """`number` is the item's id or 0, and `own` the item as the store's sample has it, or else empty."""

    def __init__(self, store: Contents) -> None:
        self._store, self._names = store, store.names

    @cached_property
    def _oddness(self) -> Oddness | None:
        return Oddness(self._store.corpus) if Part.SAMPLE in self._store.corpus.parts else None

    def odd(self, item: Item, number: int = 0, own: Item = ()) -> list[Finding]:
        """The oddest first."""
        unlikely = {u.property: u for u in self._oddness.unlikely(item, own)} if self._oddness else {}
        broken = breaches(self._store.constraints, item, number)
        lifts = self._oddness.lifts(item, own) if broken and self._oddness else {}
        lifts |= {prop: each.lift for prop, each in unlikely.items()}
        reasons: dict[int, list[str]] = {}
        for breach in broken:
            prop, reason = self._blamed(breach, lifts)
            reasons.setdefault(prop, [reason])
        for prop, each in unlikely.items():
            reasons.setdefault(prop, []).append(self._rarity(each))
        found = [
            Finding(f"P{prop}", self._names.label(prop), min(1.0, lifts.get(prop, 1.0)), "; ".join(texts))
            for prop, texts in reasons.items()
        ]
        return sorted(found, key=lambda finding: finding.score)

    def required(self, item: Item, number: int, odd: Sequence[Finding]) -> dict[int, str]:
        """The properties that it lacks and that a constraint asks for, each with that reason.

        What is odd asks for nothing: a taxon name on a person is no reason to add a taxon rank.
        """
        found: dict[int, str] = {}
        doubted = {finding.property for finding in odd}
        for breach in requirements(self._store.constraints, item, number):
            if f"P{breach.property}" in doubted:
                continue
            values = [self._names.label(term) for term in breach.terms if value_of(term)]
            which = f", as {' or '.join(values)}" if 0 < len(values) <= _NAMED_VALUES else ""
            reason = f"required by “{self._names.label(breach.property)}”{which}"
            found.setdefault(property_of(breach.terms[0]), reason)
        return found

    def _blamed(self, breach: Breach, lifts: dict[int, float]) -> tuple[int, str]:
        """Of two properties in conflict, the less likely one is marked."""
        prop = breach.property
        if breach.kind is Kind.SCOPE:
            return prop, f"a constraint of P{prop} does not allow it as a main statement"
        (other,) = breach.terms
        if not value_of(other) and (lifts.get(other, 1), other) < (lifts.get(prop, 1), prop):
            prop, other = other, prop
        return prop, f"conflicts with “{self._names.describe(other)}”, by a constraint of P{breach.property}"

    def _rarity(self, unlikely: Unlikely) -> str:
        group = f"{unlikely.support:,} other items with “{self._names.describe(unlikely.term)}”"
        if not unlikely.count:
            return f"none of the {group} has it"
        return f"only {unlikely.count:,} of the {group} {'has' if unlikely.count == 1 else 'have'} it"
