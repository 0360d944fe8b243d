"""Draws the sample of whole items."""

from dataclasses import dataclass, field

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.terms import MAX_PROPERTY
from propsuggest.store.build.engine import Engine
from propsuggest.store.build.writer import Writer
from propsuggest.store.readers.parsed import from_blobs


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
        items = np.split(terms.copy(), np.cumsum(sizes)[:-1])
        for item in items:
            item.sort()
        writer.sample(
            batch["item"].to_numpy(), batch["label"].to_pylist(), [item.tobytes() for item in items]
        )
    values, counts = np.unique(np.concatenate(valued), return_counts=True)
    return Sampled(engine.number("SELECT count(*) FROM drawn"), values, counts)
