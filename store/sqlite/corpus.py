"""The corpus in a store, read as it is needed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.claims import Claims
from propsuggest.core.corpus import Corpus, Part, Properties, Rules
from propsuggest.core.holdout import HeldOutCorpus
from propsuggest.core.items import ItemTable, positions
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS, Term, property_of, value_of
from propsuggest.store.sqlite.claims import StatementRules, read_claims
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
        self.why_unordered = summary.why_unordered
        self._remembered = lru_cache(8192)(self._read_rules)
        self._statement_rules = StatementRules(built)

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
        columns = bytearray(), bytearray(), bytearray()
        for chunk in self._set_chunks():
            for column, blob in zip(columns, chunk, strict=True):
                column.extend(blob)
        sets = self._sets(columns)
        if sets.counts.sum() != self.size:
            raise damaged(self._built.path)
        return sets

    def count_sets(self, digests: Ints) -> Ints:
        """A chunk at a time, since all the sets of Wikidata take gigabytes."""
        counts = np.zeros(len(digests) + 1, np.int64)
        for sets in map(self._sets, self._set_chunks()):
            counts[positions(digests, sets.digests())] = sets.counts
        return counts[:-1]

    def _set_chunks(self) -> Iterator[Sequence[bytes]]:
        self.require({Part.SETS}, "What you asked for")
        with self._built.reading() as connection:
            yield from connection.execute("SELECT sizes, members, counts FROM set_chunks ORDER BY chunk")

    @cached_property
    def _antecedents(self) -> Ints:
        with self._built.reading() as connection:
            return np.sort(
                _numbers(connection.execute(f"SELECT group_concat({_TERM}) FROM antecedents").fetchone()[0])
            )

    def _sets(self, blobs: Sequence[bytes | bytearray]) -> ItemTable:
        terms, (sizes, members, counts) = self._antecedents, map(self._array, blobs, ("<i4", "<i4", "<i8"))
        starts = np.cumulative_sum(sizes, dtype=np.int64, include_initial=True)
        # SciPy trusts these numbers, and would crash on wrong ones.
        in_range = (
            members.min(initial=0) >= 0 and members.max(initial=0) < len(terms) and sizes.min(initial=1) > 0
        )
        if not in_range or starts[-1] != len(members) or len(sizes) != len(counts):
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
        return replace(sample, places=self._places(sample)) if self._built.summary.ordered else sample

    def _places(self, sample: ItemTable) -> Ints:
        with self._built.reading() as connection:
            rows = connection.execute("SELECT id, properties FROM sample_histories ORDER BY id").fetchall()
        owners = positions(sample.ids, np.array([row[0] for row in rows], np.int64))
        sizes = np.array([len(row[1]) // 4 for row in rows], np.int64)
        keys = owners.repeat(sizes) << PROPERTY_BITS | self._array(b"".join(row[1] for row in rows), "<i4")
        order, places = keys.argsort(), np.arange(len(keys)) - (sizes.cumsum() - sizes).repeat(sizes)
        cells = np.arange(len(sample)).repeat(np.diff(sample.starts)) << PROPERTY_BITS
        found = positions(keys[order], cells | (sample.terms & MAX_PROPERTY)[sample.members])
        known = np.count_nonzero(found[sample.members < sample.plain] >= 0)
        if known != len(keys) or (sizes != sample.property_counts()[owners]).any():
            raise damaged(self._built.path)
        return np.append(places[order], -1).astype(np.int16)[found]

    @cached_property
    def claims(self) -> Claims:
        return read_claims(self._built, self.sample_ids)

    def statement_rules(self, context: str, prop: int) -> Rules | None:
        return self._statement_rules.of(context, prop)

    def require_claims(self, kind: str) -> None:
        self._statement_rules.require(kind)

    @cached_property
    def sample_ids(self) -> Ints:
        with self._built.reading() as connection:
            return _numbers(connection.execute("SELECT group_concat(id) FROM sample").fetchone()[0])

    def _array(self, blob: bytes | bytearray, dtype: str) -> Ints:
        if len(blob) % np.dtype(dtype).itemsize:
            raise damaged(self._built.path)
        return np.frombuffer(blob, dtype)
