"""Terms as integers.

A property is its own number (P569 is 569). A valued term holds the item's number in the bits above the
property's, so it fits an int64 and sorts after every plain property.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

PROPERTY_BITS = 29
MAX_PROPERTY = (1 << PROPERTY_BITS) - 1
MAX_ITEM = 9_999_999_999
DEFAULT_CLASSIFIERS = (31, 279)

Term = int
Item = tuple[Term, ...]
"""An item's distinct terms, in any order. The property of each valued term is among them."""

ID_NUMBER = "[1-9][0-9]{0,9}"
"""The digits of an id, as a regular expression that Python and Arrow read alike."""

_ID = re.compile(
    rf"<?(?:https?://\S*[/:]|[a-z]{{1,4}}:)?([PQ])({ID_NUMBER})(?:[#?]\S*|/)?>?", re.I | re.ASCII
)


def make_term(prop: int, value: int = 0) -> Term:
    return value << PROPERTY_BITS | prop


def property_of(term: Term) -> int:
    return term & MAX_PROPERTY


def value_of(term: Term) -> int:
    """The number of the term's item, or 0 for a plain property."""
    return term >> PROPERTY_BITS


def make_item(terms: Iterable[Term]) -> Item:
    """The item that these terms describe, with the properties that they imply."""
    given = set(terms)
    return tuple(sorted(given | {term & MAX_PROPERTY for term in given}))


def properties_of(item: Item) -> list[int]:
    return [term for term in item if term <= MAX_PROPERTY]


def without_implied(item: Item) -> Item:
    """The fewest terms that say the same: a property goes if one of its values is there."""
    implied = {term & MAX_PROPERTY for term in item if term > MAX_PROPERTY}
    return tuple(term for term in item if term not in implied)


def format_term(term: Term) -> str:
    value = value_of(term)
    return f"P{property_of(term)}=Q{value}" if value else f"P{term}"


def parse_id(text: str, letter: str) -> int | None:
    """The number in a `P` or `Q` id, given bare, prefixed (`wd:Q5`) or as a URL, in either case."""
    match = _ID.fullmatch(text.strip())
    if match is None or match[1].upper() != letter:
        return None
    number = int(match[2])
    return number if letter == "Q" or number <= MAX_PROPERTY else None


@lru_cache(65_536)
def parse_term(text: str) -> Term | None:
    """The term that ids spell (`P569`, `P31=Q5`, SchemaTree's `t#Q5`), or None if they do not."""
    if text[:2].lower() == "t#":
        text = f"P31={text[2:]}"
    left, equals, right = text.partition("=")
    prop = parse_id(left, "P")
    value = parse_id(right, "Q") if equals else 0
    return None if prop is None or value is None else make_term(prop, value)
