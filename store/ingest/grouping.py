"""From staged rows to one row an item, and from items to distinct sets."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Ints
from propsuggest.core.errors import InputError
from propsuggest.core.progress import Progress, Update
from propsuggest.store.ingest.engine import Engine
from propsuggest.store.ingest.staging import write_shard
from propsuggest.store.readers.parsed import from_blobs, item_table, run_starts

MAX_MEMBERS = 5000
"""Of one item. Its rules grow with the square of this."""


def group_items(engine: Engine, classifiers: Sequence[int]) -> int:
    """Make the view `items`. Returns how many entities a later one replaced.

    Most ids come once and need no work. The others are sorted and merged as they stream by, because a sort
    spills to disk and DuckDB's list aggregates do not.
    """
    slices = engine.slices(engine.number("SELECT count(*) FROM staged_items"))
    for part in range(slices):
        engine.run("repeats.sql", slices=slices, slice=part)
    shards = []
    for number, (ids, terms, sizes) in enumerate(_whole_runs(engine.batches("repeated_rows.sql"))):
        starts = run_starts(ids)
        owners = np.repeat(np.cumsum(starts) - 1, sizes)
        shards.append(engine.scratch / f"merged-{number}.parquet")
        write_shard(item_table(ids[starts], owners, terms, classifiers, whole=True), shards[-1])
    engine.attach("merged_items", shards)
    engine.run("items.sql")
    return engine.number(
        "SELECT count(*) FROM staged_items JOIN repeats USING (item) WHERE whole AND position < latest"
    )


def _whole_runs(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Ids, terms and sizes, cut so that no id is in two pieces."""
    ids = terms = sizes = np.empty(0, np.int64)
    for batch in batches:
        new_terms, new_sizes = from_blobs(batch["terms"])
        ids = np.concatenate([ids, batch["item"].to_numpy()])
        terms, sizes = np.concatenate([terms, new_terms]), np.concatenate([sizes, new_sizes])
        rows = np.searchsorted(ids, ids[-1])
        cut = sizes[:rows].sum()
        yield ids[:rows], terms[:cut], sizes[:rows]
        ids, terms, sizes = ids[rows:], terms[cut:], sizes[rows:]
    yield ids, terms, sizes


def group_sets(engine: Engine, progress: Progress) -> tuple[int, int]:
    """Make the table `sets`. Returns the numbers of items with and without a statement.

    Common sets collapse within each stretch of items, which leaves DuckDB a fraction of the rows to add up.
    """
    shards, done = [], 0
    total = engine.number("SELECT count(*) FROM items")
    rows = np.zeros(MAX_MEMBERS + 1, np.int64)
    for number, stretch in enumerate(_stretches(engine)):
        members, counts = pc.value_counts(stretch).flatten()
        sizes = pc.binary_length(members).to_numpy() // 8
        if sizes.max(initial=0) > MAX_MEMBERS:
            raise _too_large(engine)
        rows += np.bincount(sizes, minlength=len(rows))
        shards.append(engine.scratch / f"sets-{number}.parquet")
        write_shard(pa.table({"members": members, "size": sizes, "count": counts}), shards[-1])
        done += len(stretch)
        progress(Update("Grouping sets", done, total, "items"))
    engine.attach("partial_sets", shards)
    for start, end in engine.ranges(rows, rows * 8 * np.arange(len(rows))):
        engine.run("sets.sql", start=start, end=end)
    items = engine.number("SELECT sum(count) FROM sets")
    return items, total - items


def _stretches(engine: Engine) -> Iterator[pa.ChunkedArray]:
    held, size = [], 0
    for batch in engine.batches("SELECT members FROM items"):
        held.append(batch["members"])
        size += batch.nbytes
        if size > min(engine.memory // 24, 1 << 29):
            yield pa.chunked_array(held)
            held, size = [], 0
    yield pa.chunked_array(held, pa.binary())


def _too_large(engine: Engine) -> InputError:
    item = engine.number("SELECT arg_max(item, octet_length(members)) FROM items")
    return InputError(
        f"Item {item} has more than {MAX_MEMBERS:,} properties and classes, which no real item has. "
        "Check that the source keeps its items apart."
    )
