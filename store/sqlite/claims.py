"""Reading what a build kept of qualifiers, references and units."""

from functools import cache, lru_cache
from itertools import groupby

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.claims import Claims
from propsuggest.core.corpus import Rules
from propsuggest.core.errors import StoreError
from propsuggest.store.sqlite.connection import Built, damaged

_COUNTED = (
    "SELECT consequent, count, support FROM statement_rules WHERE context = ? AND property = ? ORDER BY 1"
)
# A published table gives no denominator, and its largest count gives it with the least rounding.
_IMPORTED = """
SELECT pid1, pid2, count,
    CAST(round(first_value(count / probability) OVER (PARTITION BY pid1 ORDER BY count DESC)) AS INTEGER)
FROM property_pairs WHERE context = ? AND qid1 IS NULL ORDER BY pid1, pid2
"""


def read_claims(built: Built, sampled: Ints) -> Claims:
    if not built.summary.statements:
        return Claims.none()
    with built.reading() as connection:
        rows = connection.execute("SELECT id, statements FROM sample_statements ORDER BY id").fetchall()
    try:
        ids, sizes = np.array([(number, len(blob) // 8) for number, blob in rows], np.int64).reshape(-1, 2).T
        codes = np.frombuffer(b"".join(blob for _, blob in rows), "<i8")
        sound = sizes.sum() == len(codes) and sizes.all() and (codes[sizes.cumsum() - sizes] > 0).all()
    except (ValueError, TypeError) as error:
        raise damaged(built.path) from error
    if not sound or not np.isin(ids, sampled).all():
        raise damaged(built.path)
    return Claims(ids, sizes, codes)


class StatementRules:
    def __init__(self, built: Built) -> None:
        self._built = built
        self.of = lru_cache(8192)(self._read)
        self.imported = cache(self._read_imported)

    def _read(self, context: str, prop: int) -> Rules | None:
        if self._built.summary.items is None:
            return self.imported(context).get(prop)
        if not self._built.summary.statements:
            return None
        with self._built.reading() as connection:
            rows = connection.execute(_COUNTED, (str(context), prop)).fetchall()
        return self._rules(rows) if rows else None

    def _read_imported(self, context: str) -> dict[int, Rules]:
        with self._built.reading() as connection:
            rows = connection.execute(_IMPORTED, (str(context),)).fetchall()
        return {prop: self._rules([r[1:] for r in own]) for prop, own in groupby(rows, lambda row: row[0])}

    def _rules(self, rows: list[tuple[int, ...]]) -> Rules:
        try:
            consequents, counts, supports = np.array(rows, np.int64).T
        except (ValueError, TypeError) as error:
            raise damaged(self._built.path) from error
        return Rules(int(max(supports[0], counts.max())), consequents, counts)

    def require(self, kind: str) -> None:
        summary = self._built.summary
        if summary.statements.get(kind) or (summary.items is None and self.imported(kind)):
            return
        if summary.items is None:
            why = f"its rule table has no rows with the context '{kind}'. Build one from entity JSON."
        elif summary.format < 2:
            why = "it is of format 1, which kept none. Rebuild it from entity JSON with --force."
        else:
            why = "its sources gave none. Entity JSON has them; property sets and truthy triples do not."
        raise StoreError(f"This store has no {kind}s to learn from: {why}")
