"""Fills a new store's derived tables."""

import hashlib
import sqlite3
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from propsuggest.core.arrays import Array, Ints
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS
from propsuggest.store.sqlite.schema import INDEX_NAMES, creation_script
from propsuggest.store.sqlite.summary import Summary

ROWS_PER_STATEMENT = 160
"""Many rows to a statement load three times as fast as one, and these stay under 999 parameters."""


class Writer:
    """Nothing reads the file until it is renamed, so it needs no journal."""

    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, isolation_level=None)
        self._connection.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -65536;"
            f"PRAGMA temp_store = MEMORY; BEGIN; {creation_script()}"
        )
        self._digests = {part: hashlib.sha256() for part in ("antecedents", "rules", "sets", "ids", "terms")}
        self._details = hashlib.sha256()

    def close(self) -> None:
        self._connection.close()

    def antecedents(self, terms: Ints, supports: Ints, estimated: Array) -> None:
        columns = terms & MAX_PROPERTY, terms >> PROPERTY_BITS, supports, estimated
        self._digests["antecedents"].update(self.insert_numbers("antecedents", *columns))

    def rules(self, *columns: Ints) -> None:
        self._digests["rules"].update(self.insert_numbers("rules", *columns))

    def set_chunk(self, chunk: int, sizes: Ints, members: Ints, counts: Ints) -> None:
        blobs = [
            sizes.astype("<i4").tobytes(),
            members.astype("<i4").tobytes(),
            counts.astype("<i8").tobytes(),
        ]
        self._connection.execute("INSERT INTO set_chunks VALUES (?, ?, ?, ?)", [chunk, *blobs])
        self._digests["sets"].update(b"".join(blobs))

    def sample(self, ids: Ints, labels: list[str | None], terms: list[bytes]) -> None:
        self.insert("sample", [ids.tolist(), labels, terms])
        self._digests["ids"].update(ids.astype("<i8").tobytes())
        self._digests["terms"].update(b"".join(terms))

    def histories(self, ids: Ints, histories: list[bytes]) -> None:
        self.insert("sample_histories", [ids.tolist(), histories])
        self._digest_details(ids, histories)

    def statements(self, ids: Ints, codes: list[bytes]) -> None:
        self.insert("sample_statements", [ids.tolist(), codes])
        self._digest_details(ids, codes)

    def statement_rules(self, context: str, *columns: Ints) -> None:
        self.insert(
            "statement_rules", [[context] * len(columns[0]), *(column.tolist() for column in columns)]
        )

    def _digest_details(self, ids: Ints, blobs: list[bytes]) -> None:
        self._details.update(b"".join(map(bytes.__add__, map(np.ndarray.tobytes, ids[:, None]), blobs)))

    @property
    def details(self) -> str:
        """Empty for a store that holds no more than one of format 1 would."""
        return "" if self._details.digest() == hashlib.sha256().digest() else self._details.hexdigest()[:16]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(b"".join(digest.digest() for digest in self._digests.values())).hexdigest()[:16]

    def index_names(self, numbered: bool) -> None:
        if not numbered:
            self._connection.execute(
                "UPDATE sample SET label = (SELECT label FROM labels WHERE id = 'Q' || sample.id) "
                "WHERE id IN (SELECT substr(id, 2) FROM labels WHERE id > 'Q') AND label IS NULL"
            )
        self._connection.executescript(INDEX_NAMES)

    def finish(self, summary: Summary) -> None:
        self._connection.execute(
            "INSERT INTO meta VALUES ('summary', ?)", [msgspec.json.encode(summary).decode()]
        )
        self._connection.commit()

    def insert(self, table: str, columns: Sequence[Sequence[Any]]) -> None:
        self._insert(table, len(columns), list(chain.from_iterable(zip(*columns, strict=True))))

    def insert_numbers(self, table: str, *columns: Array) -> bytes:
        """Returns the rows' bytes."""
        rows = np.column_stack(columns).astype("<i8", copy=False)
        for start in range(0, len(rows), 1 << 16):
            self._insert(table, len(columns), rows[start : start + (1 << 16)].ravel().tolist())
        return rows.tobytes()

    def _insert(self, table: str, width: int, cells: list[Any]) -> None:
        row = f"({', '.join('?' * width)})"
        step = width * ROWS_PER_STATEMENT
        full = len(cells) - len(cells) % step
        for size, start, end in ((step, 0, full), (width, full, len(cells))):
            statement = f"INSERT OR FAIL INTO {table} VALUES {', '.join([row] * (size // width))}"
            self._connection.executemany(statement, (cells[n : n + size] for n in range(start, end, size)))
