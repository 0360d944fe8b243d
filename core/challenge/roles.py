"""The predicates that have a meaning to the approaches. Only these defaults are particular to books."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from unicodedata import normalize
from urllib.parse import unquote

from propsuggest.core.errors import UsageError

PREFIXES = {
    "dbr": "http://dbpedia.org/resource/",
    "dbc": "http://dbpedia.org/resource/Category:",
    "dbo": "http://dbpedia.org/ontology/",
    "dbp": "http://dbpedia.org/property/",
    "dct": "http://purl.org/dc/terms/",
    "dcterms": "http://purl.org/dc/terms/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
}


@dataclass(frozen=True)
class Roles:
    """Each role's predicates, as whole URIs, with a prefix (`dbo:author`) or as bare names."""

    author: tuple[str, ...] = ("dbo:author",)
    subject: tuple[str, ...] = ("dct:subject",)
    genre: tuple[str, ...] = ("dbo:literaryGenre", "dbo:genre")
    series: tuple[str, ...] = ("dbo:series",)
    sequel: tuple[str, ...] = ("dbo:subsequentWork", "dbo:previousWork", "dbp:followedBy", "dbp:precededBy")
    broader: tuple[str, ...] = ("skos:broader",)
    influence: tuple[str, ...] = ("dbo:influencedBy", "dbo:influenced")
    abstract: tuple[str, ...] = ("dbo:abstract",)

    @classmethod
    def of(cls, settings: Iterable[str]) -> "Roles":
        """From settings such as `author=dbo:director`. Those for one role add up, and replace its default."""
        roles = [role.name for role in fields(cls)]
        chosen: dict[str, tuple[str, ...]] = {}
        for setting in settings:
            role, _, predicate = (part.strip() for part in setting.partition("="))
            if role.lower() not in roles or not predicate:
                raise UsageError(f"{setting!r} should be ROLE=PREDICATE, with one of: {', '.join(roles)}.")
            chosen[role.lower()] = (*chosen.get(role.lower(), ()), predicate)
        return cls(**chosen)

    def find(self, role: str, predicates: list[str]) -> list[int]:
        """The positions of a role's predicates. A short name that is not there matches in any namespace."""
        found: set[int] = set()
        for wanted in getattr(self, role):
            exact = {at for at, name in enumerate(predicates) if name == canonical(wanted)}
            bare = local_name(wanted).casefold()
            loose = {
                at
                for at, name in enumerate(predicates)
                if local_name(name).casefold() == bare and not ("://" in wanted and "://" in name)
            }
            found |= exact or loose
        return sorted(found)


def canonical(term: str) -> str:
    """One spelling for a URI, whether it comes bracketed, prefixed, percent-encoded or with https."""
    if term.startswith("<") and term.endswith(">"):
        term = term[1:-1]
    prefix, _, rest = term.partition(":")
    if prefix in PREFIXES:
        term = unquote(PREFIXES[prefix] + rest)
    elif prefix in ("http", "https"):
        term = unquote(f"http:{rest}")
    return normalize("NFC", term)


def local_name(uri: str) -> str:
    return re.split("[/#:]", uri.strip("<>"))[-1]


def readable(uri: str) -> str:
    """`…/resource/Category:Sea_stories` as `Sea stories`."""
    name = uri.partition("/resource/")[2] or (local_name(uri) if "://" in uri else uri)
    return name.removeprefix("Category:").replace("_", " ")
