"""From staged rows to one row an item."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from propsuggest.core.arrays import Ints
from propsuggest.store.build.engine import Engine
from propsuggest.store.build.staging import write_shard
from propsuggest.store.readers.parsed import from_blobs, item_table, run_starts


def group_items(engine: Engine, classifiers: Sequence[int]) -> int:
    """Make the view `items`. Returns how many entities a later one replaced.

    Most ids come once and need no work. The others are sorted and merged as they stream by, because a sort
    spills to disk and DuckDB's list aggregates do not.
    """
    engine.run("repeats.sql")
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
