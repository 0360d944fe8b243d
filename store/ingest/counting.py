"""From the distinct sets to the supports and the rules."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
from scipy import sparse

from propsuggest.core.arrays import Ints
from propsuggest.core.progress import Progress, Update
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS
from propsuggest.store.ingest.engine import Engine
from propsuggest.store.ingest.writer import Writer
from propsuggest.store.readers.parsed import from_blobs

CHUNK_SETS = 1 << 16
HANDED_AT_ONCE = 1 << 20
BYTES_PER_RULE = 160
"""Of the memory allowed, for each rule held outside DuckDB. Adding two matrices needs room for three."""


@dataclass(frozen=True)
class Counts:
    terms: Ints
    """Every antecedent, ascending: properties, then classes."""
    supports: Ints
    rules: int
    sets: int = 0
    sizes: dict[int, int] | None = None
    """How many items have each number of properties; None for a rule table."""


def count_rules(engine: Engine, writer: Writer, progress: Progress) -> Counts:
    """Write the sets, the antecedents and the rules.

    With a row of X for each set and W their counts, the rules are X'WX. A sparse product visits each pair
    once, without the self-join's rows; DuckDB adds up the partial products, which need not fit in memory.
    """
    sets = engine.number("SELECT count(*) FROM sets")
    terms = _antecedents(engine)
    properties = int(np.searchsorted(terms, MAX_PROPERTY, side="right"))
    supports = np.zeros(len(terms), np.int64)
    handed = np.zeros(len(terms), np.int64)
    sizes: Counter[int] = Counter()
    most = engine.memory // BYTES_PER_RULE
    held = empty = sparse.csr_array((len(terms), properties), dtype=np.int64)
    for chunk, (members, lengths, counts) in enumerate(_chunks(engine)):
        progress(Update("Counting rules", chunk * CHUNK_SETS, sets, "sets"))
        coded = pa.array(members).dictionary_encode()
        positions = np.searchsorted(terms, coded.dictionary.to_numpy()).astype(np.int32)[
            coded.indices.to_numpy()
        ]
        writer.set_chunk(chunk, lengths, positions, counts)

        bounds = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)
        has = sparse.csr_array(
            (np.ones(len(members), np.int64), positions, bounds), (len(counts), len(terms))
        )
        weighted = sparse.csr_array((np.repeat(counts, lengths), positions, bounds), has.shape).T.tocsr()
        has_property = has[:, :properties]
        supports += weighted.sum(axis=1)
        by_size = np.bincount(np.diff(has_property.indptr), counts)
        sizes.update({int(size): int(by_size[size]) for size in np.flatnonzero(by_size)})
        for part in _products(weighted, has_property, most // 2 + 1):
            held = held + part
            del part
            if held.nnz > most:
                handed += _hand_over(engine, held, terms)
                held = empty
    handed += _hand_over(engine, held, terms)
    del held
    engine.run("DROP TABLE sets")
    writer.antecedents(terms, supports, np.zeros(len(terms), np.int64))
    rules = _write_rules(engine, writer, terms, handed, progress)
    return Counts(terms, supports, rules, sets, dict(sorted(sizes.items())))


def _products(left: sparse.csr_array, right: sparse.csr_array, most: int) -> Iterator[sparse.csr_array]:
    """Parts that add up to the product, each of about `most` entries at most. A large item has millions."""
    bounds = np.minimum(left @ np.diff(right.indptr), right.shape[1])
    for start, end in _spans(bounds, most):
        first, last = left.indptr[[start, end]]
        rows = left.data[first:last], left.indices[first:last], left.indptr.clip(first, last) - first
        yield sparse.csr_array(rows, left.shape) @ right


def _spans(sizes: Ints, most: int) -> Iterator[tuple[int, int]]:
    """Ranges of positions whose sizes add up to about `most`."""
    starts = np.flatnonzero(np.diff(np.cumsum(sizes) // most, prepend=-1))
    return pairwise([*starts.tolist(), len(sizes)])


def _chunks(engine: Engine) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Members, sizes and counts of CHUNK_SETS sets at a time."""
    for start in range(0, engine.number("SELECT count(*) FROM sets"), CHUNK_SETS):
        query = "SELECT members, count FROM sets WHERE rowid >= $start AND rowid < $end"
        chunk = engine.run(query, start=start, end=start + CHUNK_SETS).to_arrow_table()
        yield *from_blobs(chunk["members"].combine_chunks()), chunk["count"].to_numpy()


def _antecedents(engine: Engine) -> Ints:
    for members, _, _ in _chunks(engine):
        engine.append("seen_terms", term=pa.array(members).unique().to_numpy())
    return np.asarray(engine.run("SELECT DISTINCT term FROM seen_terms ORDER BY term").fetchnumpy()["term"])


def _stored_order(terms: Ints) -> Ints:
    """The rules table is keyed by property and then value, and fills fastest in that order."""
    return np.argsort(terms & MAX_PROPERTY, kind="stable")


def _hand_over(engine: Engine, counts: sparse.csr_array, terms: Ints) -> Ints:
    """Returns how many rows each antecedent has added, in the stored order."""
    order = _stored_order(terms)
    own_property = np.searchsorted(terms, terms[order] & MAX_PROPERTY).astype(np.int32)
    handed = np.zeros(len(terms), np.int64)
    # In pieces, since each is copied several times on its way.
    for start, end in _spans(np.diff(counts.indptr)[order], HANDED_AT_ONCE):
        rules = counts[order[start:end]].tocoo()
        rows = (rules.row + start).astype(np.int32, copy=False)
        keep = rules.col != own_property[rows]
        consequents = rules.col[keep].astype(np.int32, copy=False)
        engine.append("partial_rules", antecedent=rows[keep], consequent=consequents, count=rules.data[keep])
        handed += np.bincount(rows[keep], minlength=len(terms))
    return handed


def _write_rules(engine: Engine, writer: Writer, terms: Ints, handed: Ints, progress: Progress) -> int:
    ordered = terms[_stored_order(terms)]
    rules = 0
    parts = (engine.batches("rules.sql", start=start, end=end) for start, end in engine.ranges(handed))
    for batch in chain.from_iterable(parts):
        positions, consequents, counts = (column.to_numpy() for column in batch.columns)
        antecedents = ordered[positions]
        writer.rules(antecedents & MAX_PROPERTY, antecedents >> PROPERTY_BITS, terms[consequents], counts)
        rules += len(batch)
        progress(Update("Writing rules", rules, None, "rules"))
    engine.run("DROP TABLE partial_rules")
    return rules
