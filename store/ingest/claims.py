"""Qualifiers, references and units: exact counts over all items, and whole statements for the sample.

Counts cannot be summed while reading, since a later entity may replace an earlier. So every item's codes are
staged, but without their values unless the item may be drawn. What is left repeats, and packs to a few bytes.
"""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Ints
from propsuggest.core.claims import KINDS, Claims
from propsuggest.core.items import positions
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS
from propsuggest.store.ingest.engine import Engine
from propsuggest.store.ingest.sampling import Sampled, priorities
from propsuggest.store.ingest.writer import Writer
from propsuggest.store.readers.claims import with_claims
from propsuggest.store.readers.parsed import from_blobs, run_starts, to_blobs

_SPARE = 2
"""Times the sample's size, since an item loses its place if a later entity of its id is empty."""
_ROWS = 1000
"""Written at once, which keeps their copies small enough for the processor's cache."""
_CONTEXTS = ("qualifier", "reference")


class Thinning:
    """Knows which items can no longer be drawn, because enough with lower hashes have been read."""

    def __init__(self, sample: int) -> None:
        self._most, self._highest = _SPARE * sample + 1000, np.iinfo(np.uint64).max
        self._lowest: list[Ints] = []
        self._held = 0

    def thinned(self, items: pa.Table) -> pa.Table | None:
        """The items without the values that no sample can need, or None if there are none such."""
        hashes = priorities(items["item"].to_numpy())
        drawable = hashes <= self._highest
        self._lowest.append(hashes[drawable & (pc.binary_length(items["members"]).to_numpy() > 0)])
        self._held += len(self._lowest[-1])
        if self._held > 2 * self._most:
            lowest = np.sort(np.concatenate(self._lowest))
            lowest = lowest[np.append(True, lowest[1:] != lowest[:-1])][: self._most]
            self._lowest, self._held = [lowest], len(lowest)
            self._highest = lowest[-1] if len(lowest) == self._most else self._highest
        if drawable.all():
            return None
        codes, sizes = from_blobs(items["claims"].combine_chunks())
        spent = (codes > MAX_PROPERTY) & ~drawable.repeat(sizes)
        return (
            with_claims(items, np.where(spent, codes & MAX_PROPERTY, codes), sizes) if spent.any() else None
        )


def write_claims(engine: Engine, writer: Writer, sampled: Sampled) -> dict[str, int]:
    """Returns how many statements have a qualifier, a reference and a unit, where any has."""
    totals: Counter[str] = Counter()
    tallies: dict[str, list[tuple[Ints, Ints]]] = {context: [] for context in _CONTEXTS}
    drawn = []
    for batch in engine.batches("claims.sql"):
        claims = _claims(batch)
        totals["unit"] += len(claims.units())
        for context, held in tallies.items():
            held.append(claims.tally(context))
            held[:] = [_summed(held)] if len(held) > 32 else held
        drawn.append(batch.filter(positions(sampled.ids, claims.ids) >= 0))
    if not drawn:
        return {}
    for context, held in tallies.items():
        pairs, counts = _summed(held)
        props, members = pairs >> PROPERTY_BITS, pairs & MAX_PROPERTY
        supports, rules = counts[pairs.searchsorted(props << PROPERTY_BITS)], members > 0
        writer.statement_rules(context, *(column[rules] for column in (props, members, counts, supports)))
        totals[context] = int(counts[~rules].sum())
    _write_sample(writer, pa.Table.from_batches(drawn))
    for batch in drawn:  # Units need their labels.
        engine.append("wanted", entity=np.unique(_claims(batch).units()))
    return {kind: totals[kind] for kind in KINDS if totals[kind]}


def _claims(batch: pa.RecordBatch) -> Claims:
    codes, sizes = from_blobs(batch["claims"])
    return Claims(batch["item"].to_numpy(), sizes, codes)


def _summed(tallies: list[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    pairs, counts = map(np.concatenate, zip(*tallies, strict=True))
    distinct, which = np.unique(pairs, return_inverse=True)
    return distinct, np.bincount(which, counts, len(distinct)).astype(np.int64)


def _write_sample(writer: Writer, drawn: pa.Table) -> None:
    """A table's rows about one item may lie apart, and are joined in the order in which they were read."""
    drawn = drawn.sort_by([("item", "ascending"), ("position", "ascending")])
    for batch in drawn.combine_chunks().to_batches():
        claims = _claims(batch)
        (first,) = run_starts(claims.ids).nonzero()
        joined = to_blobs(claims.codes, np.add.reduceat(claims.sizes, first))
        for at in range(0, len(first), _ROWS):
            writer.statements(claims.ids[first[at : at + _ROWS]], joined[at : at + _ROWS].to_pylist())
