"""The corpus in a store, read as it is needed."""

from functools import cached_property, lru_cache

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.corpus import Corpus, Part, Properties, Rules
from propsuggest.core.holdout import HeldOutCorpus
from propsuggest.core.items import ItemTable
from propsuggest.core.terms import PROPERTY_BITS, Item, Term, property_of, value_of
from propsuggest.store.sqlite.connection import Built, damaged

_TERM = f"value << {PROPERTY_BITS} | property"


def _numbers(joined: str | None) -> Ints:
    """SQLite joins numbers, and NumPy splits them, several times faster than Python fetches rows."""
    return np.fromstring(joined or "", np.int64, sep=",")


class StoredCorpus(Corpus):
    def __init__(self, built: Built) -> None:
        self._built = built
        summary = built.summary
        self.parts = frozenset({Part.RULES} if summary.items is None else Part)
        self.classifiers = tuple(int(prop[1:]) for prop in summary.classifiers)
        self.size = int(self.properties.counts.max(initial=1)) if summary.items is None else summary.items
        self._remembered = lru_cache(8192)(self._read_rules)

    @cached_property
    def properties(self) -> Properties:
        query = "SELECT group_concat(property), group_concat(support) FROM antecedents WHERE value = 0"
        with self._built.reading() as connection:
            return Properties(*map(_numbers, connection.execute(query).fetchone()))

    @cached_property
    def estimated(self) -> frozenset[int]:
        """The properties whose number of items an imported rule table does not give."""
        with self._built.reading() as connection:
            rows = connection.execute("SELECT property FROM antecedents WHERE value = 0 AND estimated")
            return frozenset(prop for (prop,) in rows)

    def without(self, items: ItemTable) -> Corpus:
        return HeldOutCorpus(self, items)

    def rules(self, antecedent: Term) -> Rules | None:
        return self._remembered(antecedent)

    def _read_rules(self, antecedent: Term) -> Rules | None:
        where, key = "WHERE property = ? AND value = ?", (property_of(antecedent), value_of(antecedent))
        with self._built.reading() as connection:
            support = connection.execute(f"SELECT support FROM antecedents {where}", key).fetchone()
            if support is None:
                return None
            query = f"SELECT group_concat(consequent), group_concat(count) FROM rules {where}"
            return Rules(support[0], *map(_numbers, connection.execute(query, key).fetchone()))

    @cached_property
    def sets(self) -> ItemTable:
        self.require({Part.SETS}, "What you asked for")
        with self._built.reading() as connection:
            terms = np.sort(
                _numbers(connection.execute(f"SELECT group_concat({_TERM}) FROM antecedents").fetchone()[0])
            )
            columns = bytearray(), bytearray(), bytearray()
            for chunk in connection.execute("SELECT sizes, members, counts FROM set_chunks ORDER BY chunk"):
                for column, blob in zip(columns, chunk, strict=True):
                    column.extend(blob)
        sizes, members, counts = map(self._array, columns, ("<i4", "<i4", "<i8"))
        starts = np.cumulative_sum(sizes, dtype=np.int64, include_initial=True)
        # SciPy trusts these numbers, and would crash on wrong ones.
        in_range = (
            members.min(initial=0) >= 0 and members.max(initial=0) < len(terms) and sizes.min(initial=1) > 0
        )
        if (
            not in_range
            or starts[-1] != len(members)
            or len(sizes) != len(counts)
            or counts.sum() != self.size
        ):
            raise damaged(self._built.path)
        return ItemTable(terms, starts, members, np.arange(len(sizes)), counts)

    @cached_property
    def sample(self) -> ItemTable:
        self.require({Part.SAMPLE}, "What you asked for")
        with self._built.reading() as connection:
            rows = connection.execute("SELECT id, terms FROM sample ORDER BY id").fetchall()
        flat = self._array(b"".join(terms for _, terms in rows), "<i8")
        sizes = np.fromiter((len(terms) // 8 for _, terms in rows), np.int64, len(rows))
        sample = ItemTable.from_flat(flat, sizes, np.fromiter((row[0] for row in rows), np.int64, len(rows)))
        if (self.properties.columns(sample.terms[: sample.plain]) < 0).any():
            raise damaged(self._built.path)
        return sample

    def item(self, number: int) -> tuple[str | None, Item] | None:
        """One sampled item's label and terms, without reading the others."""
        with self._built.reading() as connection:
            row = connection.execute("SELECT label, terms FROM sample WHERE id = ?", (number,)).fetchone()
        return None if row is None else (row[0], tuple(self._array(row[1], "<i8").tolist()))

    @cached_property
    def sample_ids(self) -> Ints:
        with self._built.reading() as connection:
            return _numbers(connection.execute("SELECT group_concat(id) FROM sample").fetchone()[0])

    def _array(self, blob: bytes | bytearray, dtype: str) -> Ints:
        if len(blob) % np.dtype(dtype).itemsize:
            raise damaged(self._built.path)
        return np.frombuffer(blob, dtype)
