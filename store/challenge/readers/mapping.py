"""The table that gives each item a title and a URI."""

import re
from typing import NamedTuple

from propsuggest.core.challenge.roles import canonical, readable
from propsuggest.core.errors import InputError
from propsuggest.core.text import printable
from propsuggest.store.challenge.readers.ratings import ITEM_HEADERS
from propsuggest.store.readers.tables.cells import ID_CELL, identifiers
from propsuggest.store.readers.tables.table import WantedColumns, read_table
from propsuggest.store.sources.broken import BrokenLine, excerpt
from propsuggest.store.sources.streams import Source, name_of

URI = re.compile(r"<?(https?://|[a-zA-Z]\w*:(?!\s))\S*")


class MappedItem(NamedTuple):
    title: str
    uri: str
    """Empty if the item has none."""


def _is_data(cells: list[str]) -> bool:
    """A row ends in a URI, or its name goes on in the next line."""
    if len(cells) > 1 and cells[1].startswith('"') and "".join(cells).count('"') % 2:
        return bool(ID_CELL.fullmatch(cells[0]))
    is_id = ID_CELL.fullmatch(cells[0]) or not re.search(r"[\s;|]", cells[0])
    return len(cells) in (2, 3) and bool(is_id and URI.fullmatch(cells[-1]))


_COLUMNS = WantedColumns(
    {
        "item": [*ITEM_HEADERS, "id"],
        "name": ["title", "label"],
        "uri": ["DBpedia_uri", "DBpedia URL", "DBpedia", "url", "iri", "resource", "entity"],
    },
    optional=["name"],
    is_data=_is_data,
)


def read_mapping(source: Source) -> dict[str, MappedItem]:
    name = name_of(source)
    entries: dict[str, MappedItem] = {}
    rows = list(read_table(source, _COLUMNS))
    cells = {cell: line for line, (cell, _, _) in reversed(rows)}
    ids = dict(zip(cells, identifiers(cells, "item", name), strict=True))
    for line, (cell, title, uri) in rows:
        if not (title or uri or ID_CELL.fullmatch(cell)):
            raise BrokenLine(line, f"{excerpt(cell)} has neither a name nor a URI").error(name)
        if not uri and URI.fullmatch(title):
            title, uri = "", title
        item, title, uri = ids[cell], " ".join(printable(title).split()), canonical(uri)
        if entries.setdefault(item, MappedItem(title or readable(uri) or item, uri)).uri != uri:
            reason = f"item {excerpt(item)} already has the URI {excerpt(entries[item].uri)}"
            raise BrokenLine(line, reason).error(name, "Keep one row for each item.")
    if not entries:
        raise InputError(f"{name} has a header and no rows. Check that it is the right file.")
    return entries
