"""Between the names that people type and read, and terms."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache

from propsuggest.core.editing.births import DATE_OF_BIRTH, birth_year, dated, year_in
from propsuggest.core.editing.writing import NOT_ITEMS, QUANTITY
from propsuggest.core.errors import UsageError
from propsuggest.core.terms import (
    ID_NUMBER,
    Item,
    Term,
    format_term,
    make_item,
    make_term,
    parse_id,
    parse_term,
    property_of,
    value_of,
)
from propsuggest.core.text import fold, printable
from propsuggest.store.sqlite.labels import Entity, Labels, Match, words

LONGEST_NAME = 1000
_NEAREST = 5
_AMOUNT = re.compile(r"\s*[-+]?[0-9]")
_FUZZY_CANDIDATES = 20_000
_RETIRED = re.compile(
    r"\((deprecated|obsolete|superseded|discontinued|legacy|former|old)( scheme| version)?\)", re.IGNORECASE
)
_URL_QUERY = re.compile(rf"([/:][PQ]{ID_NUMBER})(?:[?&]\w+=[\w.-]*)+")


class Names:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._stored = lru_cache(65_536)(labels.entity)
        self.fetched: dict[str, Entity] = {}
        """Items that the store has no label for, as a wiki has named them."""
        self.resolve = lru_cache(65_536)(self._resolve)
        """The term that an id, a URL, a label or an alias names."""

    def entity(self, entity_id: str) -> Entity:
        """What is known of an id such as "P31" or "Q5"."""
        return self.fetched.get(entity_id) or self._stored(entity_id)

    @cached_property
    def identifiers(self) -> frozenset[int]:
        """The properties that are external identifiers."""
        return frozenset(prop for prop, (_, external, _) in self.properties.items() if external)

    @cached_property
    def retired(self) -> frozenset[int]:
        """The properties that may have been deleted, or whose label says that they are out of use."""
        listed = self.properties.items()
        return frozenset(p for p, (label, _, gone) in listed if gone or _RETIRED.search(label))

    @cached_property
    def properties(self) -> dict[int, tuple[str, bool, bool]]:
        return self._labels.property_labels()

    def label(self, term: Term) -> str:
        """The name of a term's value, or of a plain property; safe to print."""
        return printable(self.entity(f"Q{value_of(term)}" if value_of(term) else f"P{term}").label)

    def describe(self, term: Term) -> str:
        """Such as "instance of = human"."""
        return f"{self.label(property_of(term))} = {self.label(term)}" if value_of(term) else self.label(term)

    def item(self, texts: Iterable[str | Term]) -> Item:
        """It keeps the year of a date of birth, typed or stored."""
        given = list(texts)
        item = make_item(self.resolve(text) if isinstance(text, str) else int(text) for text in given)
        if DATE_OF_BIRTH not in item:
            return item
        years = [birth_year(texts), *(self.born(text) for text in given if isinstance(text, str))]
        return dated(item, max((year for year in years if year is not None), default=None))

    def born(self, text: str) -> int | None:
        """The year in a term such as `date of birth=1990-01-01`."""
        year = year_in(text[:LONGEST_NAME].partition("=")[2])
        return year if year is not None and self.resolve(text) == DATE_OF_BIRTH else None

    def hidden(self, names: Iterable[str | int]) -> frozenset[int]:
        """The properties that `--hide` names, where `identifiers` stands for all external ones."""
        found: set[int] = set()
        for name in names:
            pieces = [piece.strip() for piece in (name if isinstance(name, str) else f"P{name}").split(",")]
            listed = all(parse_id(piece, "P") or fold(piece) == "identifiers" for piece in pieces)
            for piece in pieces if listed else [str(name)]:
                found |= self.identifiers if fold(piece) == "identifiers" else {self._property(piece)}
        return frozenset(found)

    def complete(self, text: str, limit: int = 20) -> list[Match]:
        """Terms for what has been typed so far: ids, labels and aliases, words in any order.

        Whole names come first, then labels, then aliases, and the commonest among each.
        After `property=` come that property's values alone.
        """
        left, equals, right = printable(text[:LONGEST_NAME]).partition("=")
        if not equals:
            return self._offers(left, None, limit)
        try:
            prop = self._property(left)
        except UsageError:
            return self._offers(f"{left} {right}", None, limit)
        return self._offers(right, f"P{prop}", limit)

    def _offers(self, text: str, scope: str | None, limit: int) -> list[Match]:
        text = next((f"{letter}{n}" for letter in "PQ" if (n := parse_id(text, letter))), text)
        matches = self._labels.search(text, scope, 3 * limit)
        if words(text):
            matches = self._labels.search(text, scope, 10 * limit, phrase=True) + matches
        name = fold(text)

        def closeness(match: Match) -> tuple[bool, bool, bool, int]:
            entity, used = match.entity, match.count > 0
            whole = name == entity.id.lower() or (used and name in map(fold, (entity.label, *entity.aliases)))
            own = words(fold(entity.label))
            in_label = all(any(word.startswith(typed) for word in own) for typed in words(name))
            return not whole, not used, not in_label, -match.count

        return sorted({match.term: match for match in matches}.values(), key=closeness)[:limit]

    def _resolve(self, text: str) -> Term:
        if len(text) > LONGEST_NAME:
            raise UsageError(
                f"A term can have {LONGEST_NAME:,} characters, and one has {len(text):,}. Split it."
            )
        text = _URL_QUERY.sub(r"\1", printable(text))
        if (term := parse_term(text.strip())) is not None:
            return term
        left, equals, right = text.partition("=")
        if not equals:
            return self._property(text)
        prop = self._property(left)
        if not right.strip():
            raise UsageError(f"{text!r} has no value. Name an item after the =, or leave the = out.")
        if number := parse_id(right, "Q"):
            return make_term(prop, number)
        datatype = self.entity(f"P{prop}").datatype
        if datatype == "time" and year_in(right) is None:
            raise UsageError(f"{right.strip()!r} is not a date. Write it as 1990-01-31, or as a year.")
        # A term holds no value but an item. A quantity may be given its unit's name.
        if datatype not in NOT_ITEMS or (datatype == QUANTITY and not _AMOUNT.match(right)):
            return make_term(prop, self._value(prop, right))
        return prop

    def _property(self, name: str) -> int:
        if prop := parse_id(name, "P"):
            return prop
        if number := parse_id(name, "Q"):
            raise UsageError(
                f"Q{number} is an item, not a property. As a class, write it P31=Q{number}. "
                "To start from it, use --item, or Open in the app."
            )
        return self._only(name, "property", self._named(name, "P"), "P").term

    def _value(self, prop: int, name: str) -> int:
        # A value that no stored item has for this property may still have a label.
        matches = self._named(name, f"P{prop}") or [
            Match(make_term(prop, int(entity.id[1:])), 0, entity)
            for entity in self._labels.items_labelled(name.strip())
        ]
        return value_of(self._only(name, f"value of {self.describe(prop)}", matches, f"P{prop}").term)

    def _named(self, name: str, scope: str) -> list[Match]:
        """Those with this label, or else with this alias. Terms that items use go before the others."""
        folded, found = fold(name), self._labels.search(name, scope, phrase=True) if words(name) else []
        matches = [m for m in found if fold(m.entity.label) == folded]
        matches = [m for m in matches if m.entity.label == name.strip()] or matches
        matches = matches or [m for m in found if folded in map(fold, m.entity.aliases)]
        return [match for match in matches if match.count] or matches

    def _only(self, name: str, what: str, matches: list[Match], scope: str) -> Match:
        if len(matches) == 1:
            return matches[0]
        name = name.strip()
        if matches:
            raise UsageError(f"{name!r} names more than one {what}. Give the id: {self._listed(matches)}.")
        nearest = self._nearest(name, scope)
        advice = f"Nearest: {self._listed(nearest)}." if nearest else "Give its id, as in P31=Q5."
        raise UsageError(f"No {what} is called {name!r}. {advice}")

    def _nearest(self, name: str, scope: str) -> list[Match]:
        from rapidfuzz import fuzz, process

        if not words(name):
            return []
        starting = self._offers(name, None if scope == "P" else scope, _NEAREST)
        common = self._labels.search("", scope, _FUZZY_CANDIDATES)
        labels = [fold(match.entity.label) for match in common]
        alike = process.extract(fold(name), labels, scorer=fuzz.ratio, limit=_NEAREST, score_cutoff=60)
        return list({m.term: m for m in [*starting, *(common[index] for _, _, index in alike)]}.values())

    def _listed(self, matches: list[Match]) -> str:
        def one(match: Match) -> str:
            twin = sum(m.entity.label == match.entity.label for m in matches) > 1 and match.entity.description
            about = f": {printable(match.entity.description)}" if twin else ""
            return f"{format_term(match.term)} ({self.describe(match.term)}{about})"

        return ", ".join(map(one, matches[:_NEAREST]))
