"""Draws the sample of whole items."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from propsuggest.core.arrays import Ints
from propsuggest.core.terms import MAX_PROPERTY
from propsuggest.store.build.engine import Engine
from propsuggest.store.build.writer import Writer
from propsuggest.store.readers.parsed import from_blobs, item_table


@dataclass(frozen=True)
class Sampled:
    size: int = 0
    values: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The valued terms that the sample has, ascending."""
    counts: Ints = field(default_factory=lambda: np.empty(0, np.int64))


def draw_sample(engine: Engine, writer: Writer, size: int, numbered: bool) -> Sampled:
    engine.run("sample.sql", size=size)
    valued = []
    for batch in engine.batches("sample_rows.sql", numbered=numbered):
        terms, sizes = from_blobs(batch["terms"])
        valued.append(terms[terms > MAX_PROPERTY])
        ids = batch["item"].to_numpy()
        # With no classifiers the members are the properties, which sort before every other term.
        parts = item_table(ids, np.repeat(np.arange(len(ids)), sizes), terms, (), whole=True)
        ascending = pc.binary_join_element_wise(parts["members"], parts["others"], b"")
        writer.sample(ids, batch["label"].to_pylist(), ascending.to_pylist())
    values, counts = np.unique(np.concatenate(valued), return_counts=True)
    return Sampled(engine.number("SELECT count(*) FROM drawn"), values, counts)
