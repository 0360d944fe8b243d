"""One pass over whole items: it draws the sample, and counts the distinct values."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Ints
from propsuggest.core.items import scramble
from propsuggest.core.progress import Progress, Update
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS
from propsuggest.store.ingest.engine import BATCH_ROWS, Engine
from propsuggest.store.ingest.writer import Writer
from propsuggest.store.readers.parsed import from_blobs, item_table, run_starts

_SALT = int.from_bytes(b"sample")
"""Of its own, so that being drawn says nothing of an item's half in an evaluation."""


@dataclass(frozen=True)
class Sampled:
    ids: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    sizes: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """How many properties each item has."""
    values: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The valued terms that the sample has, ascending."""
    counts: Ints = field(default_factory=lambda: np.empty(0, np.int64))


def draw_sample(engine: Engine, size: int, items: int, progress: Progress) -> pa.Table:
    """The items with the lowest hashes, by id. All items' values go to the table `objects` on the way."""
    held: list[pa.Table] = []
    done, highest = 0, np.iinfo(np.uint64).max
    for batch in engine.batches("SELECT item, members, others FROM items WHERE members <> ''::BLOB"):
        values = np.sort(from_blobs(batch["others"])[0] >> PROPERTY_BITS)
        engine.append("objects", item=values[run_starts(values)])
        held.append(pa.table(batch.filter(priorities(batch["item"].to_numpy()) <= highest)))
        if sum(map(len, held)) > 2 * size:
            held = [_lowest(held, size)]
            highest = priorities(held[0]["item"].to_numpy()).max()
        done += len(batch)
        progress(Update("Drawing the sample", done, items, "items"))
    return _lowest(held, size).sort_by("item")


def write_sample(engine: Engine, writer: Writer, sample: pa.Table, numbered: bool) -> Sampled:
    engine.append("drawn", entity=sample["item"].to_numpy())
    labels = {} if numbered else dict(engine.run("sample_labels.sql").fetchall())
    valued, properties = [], []
    for batch in sample.to_batches(BATCH_ROWS):
        ids = batch["item"].to_numpy()
        terms, sizes = from_blobs(pc.binary_join_element_wise(batch["members"], batch["others"], b""))
        valued.append(terms[terms > MAX_PROPERTY])
        # With no classifiers the members are the properties, which sort before every other term.
        parts = item_table(ids, np.repeat(np.arange(len(ids)), sizes), terms, (), whole=True)
        properties.append(from_blobs(parts["members"].combine_chunks())[1])
        ascending = pc.binary_join_element_wise(parts["members"], parts["others"], b"")
        writer.sample(ids, [labels.get(number) for number in ids.tolist()], ascending.to_pylist())
    return Sampled(
        sample["item"].to_numpy(),
        np.concatenate(properties),
        *np.unique(np.concatenate(valued), return_counts=True),
    )


def count_values(engine: Engine, classes: Ints) -> int:
    """The number of distinct items that are some statement's value."""
    engine.append("objects", item=classes >> PROPERTY_BITS)
    slices = engine.slices(engine.number("SELECT approx_count_distinct(item) FROM objects"))
    query = "SELECT count(DISTINCT item) FROM objects WHERE hash(item) % $slices = $slice"
    count = sum(engine.number(query, slices=slices, slice=part) for part in range(slices))
    engine.run("DROP TABLE objects")
    return count


def _lowest(tables: list[pa.Table], size: int) -> pa.Table:
    items = pa.concat_tables(tables)
    if len(items) <= size:
        return items
    return items.take(np.argsort(priorities(items["item"].to_numpy()))[:size])


def priorities(ids: Ints) -> Ints:
    return scramble(ids, _SALT)
