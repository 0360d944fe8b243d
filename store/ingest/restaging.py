"""What the readers could not settle within a block: statement nodes, and another Wikibase's classes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from propsuggest.store.ingest.engine import Engine
from propsuggest.store.ingest.staging import with_positions, write_shard
from propsuggest.store.readers.nodes import DEPRECATED
from propsuggest.store.readers.parsed import SCHEMAS, from_blobs, item_table, part_table

BARE_NODES = (
    "Some values are statement nodes, which give no classes. Export the direct values (wdt:), "
    "or the nodes' own (ps:) too."
)


def join_nodes(engine: Engine, classifiers: Sequence[int]) -> list[str]:
    """Add the statements of the staged nodes to the staged items. Returns notes."""
    shards: dict[str, list[Path]] = {"items": [], "details": []}
    bare = False
    for number, batch in enumerate(engine.batches("node_statements.sql", deprecated=DEPRECATED)):
        born = batch.drop_null()
        tables = {
            "items": part_table(batch["item"].to_numpy(), batch["term"].to_numpy(), classifiers),
            "details": pa.table([born["item"], pa.nulls(len(born)), born["born"]], schema=SCHEMAS["details"]),
        }
        for name, table in tables.items():
            shards[name].append(engine.scratch / f"joined-{name}-{number}.parquet")
            write_shard(with_positions(table, 0), shards[name][-1])
        bare |= batch["described"].false_count > 0
    for name, paths in shards.items():
        engine.extend(f"staged_{name}", paths)
    return [BARE_NODES] if bare else []


def reclassify(engine: Engine, classifiers: Sequence[int]) -> None:
    """Part each staged item's classes from its other values anew."""
    shards = []
    query = "SELECT item, whole, members || others AS terms, claims, position FROM staged_items"
    for number, batch in enumerate(engine.batches(query)):
        terms, sizes = from_blobs(batch["terms"])
        owners = np.repeat(np.arange(len(batch)), sizes)
        table = item_table(batch["item"].to_numpy(), owners, terms, classifiers, whole=True)
        shards.append(engine.scratch / f"reclassified-{number}.parquet")
        kept = {name: batch[name] for name in ("whole", "claims", "position")}
        write_shard(pa.table(dict(zip(table.column_names, table.columns, strict=True)) | kept), shards[-1])
    if shards:
        engine.attach("staged_items", shards)
