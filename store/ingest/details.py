"""Beyond their terms: sampled items' histories and births, and properties' constraints."""

import json
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from propsuggest.core.items import positions
from propsuggest.store.ingest.engine import Engine
from propsuggest.store.ingest.sampling import Sampled
from propsuggest.store.ingest.writer import Writer


def write_details(
    engine: Engine, writer: Writer, sampled: Sampled, unordered: Sequence[tuple[int, int]]
) -> tuple[int, int]:
    """Returns how many sampled items have an order, and how many lost it to sorted keys."""
    ordered = lost = 0
    bounds = np.array(unordered, np.int64).ravel()
    for batch in engine.batches("sample_details.sql"):
        is_sorted = bounds.searchsorted(batch["position"].to_numpy(), "right") % 2 == 1
        # A table may have added properties to the entity, at no known point of its history.
        sizes = sampled.sizes[positions(sampled.ids, batch["item"].to_numpy())]
        kept = batch.filter(~is_sorted & (pc.binary_length(batch["history"]).to_numpy() == 4 * sizes))
        writer.histories(kept["item"].to_numpy(), kept["history"].to_pylist())
        born = batch.drop_null()
        writer.insert_numbers("sample_births", born["item"].to_numpy(), born["born"].to_numpy())
        ordered, lost = ordered + len(kept), lost + int(is_sorted.sum())
    return ordered, lost


def write_constraints(engine: Engine, writer: Writer) -> int:
    """Returns how many properties have one."""
    query = "SELECT property, arg_max(constraints, position) FROM staged_constraints GROUP BY 1 ORDER BY 1"
    rows = [
        (prop, kind, json.dumps(parameters))
        for prop, constraints in engine.run(query).fetchall()
        for kind, parameters in json.loads(constraints)
    ]
    if rows:
        writer.insert("property_constraints", list(zip(*rows, strict=True)))
    return len({prop for prop, _, _ in rows})
