"""Joining the parts of items, which a table or triples may give in any order. They wait on disk."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from propsuggest.store.sqlite.connection import explained

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE parts (item INTEGER, terms BLOB, born INTEGER, language INTEGER, label TEXT);
"""


class StoredParts:
    def __init__(self, path: Path) -> None:
        self._path = path
        with explained(path):
            self._db = sqlite3.connect(path)
            self._db.executescript(_SCHEMA)

    def add(self, rows: Iterable[tuple[int, bytes | None, int | None, int | None, str | None]]) -> None:
        """Each an item with some terms, a year of birth, or a language's rank and a label."""
        with explained(self._path):
            self._db.executemany("INSERT INTO parts VALUES (?, ?, ?, ?, ?)", rows)

    def joined(self) -> Iterator[tuple[int, bytes, int | None, str | None]]:
        """The number, terms, year of birth and label of each item that has terms."""
        with explained(self._path):
            rows = self._db.execute("SELECT item, terms, born, label FROM parts ORDER BY item, language")
            for item, parts in groupby(rows, itemgetter(0)):
                _, terms, years, labels = zip(*parts, strict=True)
                if blob := b"".join(filter(None, terms)):
                    yield item, blob, max(filter(None, years), default=None), next(filter(None, labels), None)

    def close(self) -> None:
        self._db.close()
