"""Linked data about the items, from N-Triples or from a table of triples."""

import warnings
from array import array
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from unicodedata import normalize

import numpy as np

from propsuggest.core.challenge.catalogue import LinkedData
from propsuggest.core.challenge.roles import Roles, canonical
from propsuggest.core.errors import InputError, Notice
from propsuggest.core.progress import Progress, Update, silent
from propsuggest.store.challenge.readers.mapping import URI
from propsuggest.store.readers.tables.table import HEADER_WITHIN, WantedColumns, find_layout, split_rows
from propsuggest.store.readers.triples import is_blank, not_a_triple, parse_triple, text_of
from propsuggest.store.sources.broken import BrokenLine, excerpt
from propsuggest.store.sources.streams import Source, name_of, read_lines

_COLUMNS = WantedColumns(
    {
        "subject": ["s", "head", "node1", "uri", "item", "book"],
        "predicate": ["p", "property", "relation", "label"],
        "object": ["o", "tail", "node2", "value"],
    },
    is_data=lambda cells: len(cells) == 3 and bool(URI.fullmatch(cells[0])) and " " not in cells[1],
)


def read_graph(source: Source, uris: list[str], roles: Roles, progress: Progress = silent) -> LinkedData:
    """The triples about these distinct URIs, which are its first nodes, and the links among their values.

    Nothing else is kept, so the source may be a whole dump.
    """
    nodes = {uri: at for at, uri in enumerate(uris)}
    predicates: dict[str, int] = {}
    kept = array("i")
    folded = {_folded(uri): at for at, uri in enumerate(uris)}
    respelled: dict[int, str] = {}

    @cache
    def node_of(term: str) -> int:
        return nodes.setdefault(_name(term), len(nodes))

    @cache
    def predicate_of(term: str) -> tuple[int, bool]:
        name = _name(term)
        links_values = any(roles.find(role, [name]) for role in ("broader", "influence"))
        return predicates.setdefault(name, len(predicates)), links_values

    current, is_item, example = None, False, ""
    for count, (subject, predicate, value) in enumerate(_triples(source)):
        if not count % 100_000:
            progress(Update("Reading features", count, unit="triples"))
        if not value:
            continue
        if subject != current:
            current, example = subject, example or subject
            is_item = nodes.get(name := _name(subject), len(uris)) < len(uris)
            if not is_item and (like := folded.get(_folded(name))) is not None:
                respelled.setdefault(like, name)
        number, links_values = predicate_of(predicate)
        if is_item or links_values:
            kept.extend((node_of(subject), number, node_of(value)))
    triples = np.array(kept, np.int32).reshape(-1, 3).T.copy()
    if not (triples[0] < len(uris)).any():
        found = f"its first subject is {excerpt(example)}" if example else "it has no triples"
        raise InputError(
            f"{name_of(source)} says nothing of the mapping's items: {found}, and the mapping has URIs such "
            f"as {excerpt(max(uris, default=''))}. Check that the two files belong together."
        )
    if lost := sorted(respelled.keys() - set(np.unique(triples[0]).tolist())):
        warnings.warn(
            f"{name_of(source)} has {respelled[lost[0]]!r} where the mapping has {uris[lost[0]]!r}. "
            f"URIs must be spelled alike, so {len(lost):,} of the mapping's have no features. "
            "Correct one of the files.",
            Notice,
            stacklevel=2,
        )
    return LinkedData(list(nodes), list(predicates), *triples)


def _folded(uri: str) -> str:
    """URIs that differ in case may be different things, so this only finds what to warn of."""
    return normalize("NFKC", uri).casefold().replace("’", "'").replace(" ", "_")


def _name(term: str) -> str:
    is_written = term[:1] + term[-1:] == "<>" or (term.startswith('"') and '"' in term[1:])
    return canonical(text_of(term) if is_written else term)


def _triples(source: Source) -> Iterator[Sequence[str]]:
    name, lines = name_of(source), read_lines(source)
    head = list(islice(lines, HEADER_WITHIN))
    first = next((line for line in head if not is_blank(line)), "")
    if not first or parse_triple(first):
        return _statements(chain(head, lines), name)
    if first.lstrip().lower().startswith(("@prefix", "@base", "prefix ", "<?xml", "{", "[")):
        raise InputError(f"{name} is Turtle, XML or JSON. Convert it to N-Triples, or to a table of triples.")
    layout = find_layout(head, _COLUMNS, name)
    if layout is None:
        raise InputError(
            f"{name} starts with {excerpt(first)}. It should be N-Triples, or a table with the columns "
            "subject, predicate, object."
        )
    return _cells(split_rows(chain(head[layout.skip :], lines), layout, layout.skip + 1), name)


def _statements(lines: Iterable[str], name: str) -> Iterator[Sequence[str]]:
    for number, line in enumerate(lines, 1):
        if triple := parse_triple(line):
            yield triple
        elif not is_blank(line):
            raise not_a_triple(number, line).error(name)


def _cells(rows: Iterable[tuple[int, list[str]] | BrokenLine], name: str) -> Iterator[Sequence[str]]:
    for row in rows:
        if isinstance(row, BrokenLine):
            raise row.error(name)
        line, cells = row
        if not (cells[0] and cells[1]):
            raise BrokenLine(line, "the subject or the predicate is missing").error(name)
        yield cells
