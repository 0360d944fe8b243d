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

_IN_URL = r"[^\s|,;>]*"
"""It stops at a separator, or a list of URLs would pass for one of them."""
# Not an id itself, as in P31:Q5.
_PREFIX = r"(?:[0-9a-or-z_.-][\w.-]*|[pq](?:[a-z_.-][\w.-]*)?)?:"
_PLACES = (
    r"/entity/|/prop/(?:[a-z-]+/)*|[/=](?:Item|Property|Lexeme)(?::|%3A)|/Special:Entity(?:Page|Data)/"
    r"|wikidata\.org/(?:wiki/|w/index\.php\?title=)"
)


def _id_after(url: str) -> str:
    return (
        rf"(?i)^\s*<?(?P<namespace>{url}|(?:{_PREFIX})*)(?P<id>[PQLM]{ID_NUMBER})"
        r"(?P<tail>(?:\.(?:json|jsonld|nt|rdf|ttl))?(?:[#?&][^\s|>]*|/)?)>?\s*$"
    )


ID_IN_DATA = _id_after(f"{_IN_URL}(?:{_PLACES})")
"""An id: bare, prefixed, or as the URL of an entity or its page. Python and Arrow read it alike.

Among a source's values, not any URL that ends in an id will do, since a sitelink or a website can do so too.
"""
_ID_ALONE = re.compile(_id_after(f"{_IN_URL}(?:{_PLACES})|https?://{_IN_URL}[/:]"), re.ASCII)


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
    match = _ID_ALONE.match(text.strip())
    if match is None or match["id"][0].upper() != letter:
        return None
    # Outside a URL, Q42.json is a file and Q5&Q6 is two ids.
    if match["tail"].startswith((".", "&")) and "/" not in match["namespace"]:
        return None
    number = int(match["id"][1:])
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
