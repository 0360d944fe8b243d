"""What every reader makes of a block of its source: the same columns, whatever the format."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import SupportsInt

import numpy as np
import pyarrow as pa

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.items import in_sets
from propsuggest.core.terms import DEFAULT_CLASSIFIERS, MAX_PROPERTY
from propsuggest.store.sources.broken import BrokenLine

SCHEMAS = {
    # A whole item, or a part to be joined with others of its id. `members` holds its properties and classes
    # and `others` its remaining values, each as ascending int64 terms. `claims` holds the int64 codes
    # of its statements that have a qualifier, a reference or a unit.
    "items": pa.schema(
        {"item": "int64", "whole": "bool", "members": "binary", "others": "binary", "claims": "binary"}
    ),
    # `entity` is an item's number or minus a property's; `language` is a position in `Wanted.languages`.
    "labels": pa.schema(
        {"entity": "int64", "language": "int8"}
        | dict.fromkeys(("label", "description", "aliases", "datatype"), "string")
    ),
    # `history` holds a whole entity's properties in the order of their keys, as int32; it is null for a row.
    "details": pa.schema({"item": "int64", "history": "binary", "born": "int64"}),
    # A triple about a statement's node: its item's link, its value or its rank. What it does not tell is 0.
    "nodes": pa.schema({"node": "binary"} | dict.fromkeys(("item", "term", "rank", "born"), "int64")),
    # `constraints` is a JSON list of a kind's number and its parameters.
    "constraints": pa.schema({"property": "int64", "constraints": "string"}),
    "pairs": pa.schema(
        dict.fromkeys(("pid1", "qid1", "pid2", "count"), "int64")
        | {"probability": "float64", "context": "string"}
    ),
}

LabelRow = tuple[int, int, str | None, str | None, str | None, str | None]


@dataclass(frozen=True)
class Wanted:
    """What a build asks of its readers."""

    classifiers: tuple[int, ...] = DEFAULT_CLASSIFIERS
    language: str = "en"

    @property
    def languages(self) -> tuple[str, ...]:
        """In order of preference."""
        return tuple(dict.fromkeys((self.language, "mul", "en")))


@dataclass
class Parsed:
    tables: dict[str, pa.Table] = field(default_factory=dict)
    """By their names in SCHEMAS."""
    lines: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    broken: int = 0
    first_broken: BrokenLine | None = None
    """Numbered within the block."""
    cut: bool = False
    """The last line stops in the middle."""
    array_open: bool | None = None
    """Whether a JSON array is open at the end; None if the block has no bracket."""
    on_wikidata: bool | None = None
    """What the ids' URLs say; None if they are no URLs."""

    keys: int = 0
    sorted_keys: int = 0
    """Of the keys of `claims` that follow another, those of items whose keys are all in sorted order."""

    def add_broken(self, broken: BrokenLine, count: int = 1) -> None:
        self.broken += count
        if self.first_broken is None or broken.line < self.first_broken.line:
            self.first_broken = broken

    def skip(self, reason: str, count: SupportsInt = 1) -> None:
        if count:
            self.skipped[reason] += int(count)


Parse = Callable[[bytes], Parsed]


def label_table(rows: Sequence[LabelRow]) -> pa.Table:
    schema = SCHEMAS["labels"]
    return pa.table(list(zip(*rows, strict=True)), schema=schema) if rows else schema.empty_table()


def item_table(ids: Ints, owners: Ints, terms: Ints, classifiers: Sequence[int], *, whole: bool) -> pa.Table:
    """One row for each id. `owners` gives each term's position in `ids`; terms may repeat."""
    valued = np.flatnonzero(terms > MAX_PROPERTY)
    coded = pa.array(np.concatenate([terms, terms[valued] & MAX_PROPERTY])).dictionary_encode()
    distinct, ranks = np.unique(coded.dictionary.to_numpy(), return_inverse=True)
    # An owner and a term's rank fit one integer, and NumPy sorts those far faster than pairs.
    keys = np.concatenate([owners, owners[valued]], dtype=np.int64) << 32 | ranks[coded.indices.to_numpy()]
    keys.sort()
    keys = keys[run_starts(keys)]
    is_member = in_sets(distinct, classifiers)[keys & 0xFFFFFFFF]
    members, others = (
        to_blobs(distinct[part & 0xFFFFFFFF], np.bincount(part >> 32, minlength=len(ids)))
        for part in (keys[is_member], keys[~is_member])
    )
    no_claims = to_blobs(terms[:0], np.zeros(len(ids), np.int64))
    return pa.table([ids, np.full(len(ids), whole), members, others, no_claims], schema=SCHEMAS["items"])


def part_table(items: Ints, terms: Ints, classifiers: Sequence[int]) -> pa.Table:
    """One row for each run of statements about an item. A term of 0 only says that the item exists."""
    starts = run_starts(items)
    real = terms != 0
    return item_table(items[starts], (np.cumsum(starts) - 1)[real], terms[real], classifiers, whole=False)


def run_starts(values: Ints) -> Bools:
    starts = np.ones(len(values), dtype=bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def from_blobs(blobs: pa.Array) -> tuple[Ints, Ints]:
    """The terms in a column of `members` or `others`, end to end, and how many each row has."""
    _, offsets, data = blobs.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(blobs) + 1, blobs.offset * 4)
    terms = np.frombuffer(data or b"", "<i8", (bounds[-1] - bounds[0]) // 8, bounds[0])
    return terms, np.diff(bounds) // 8


def to_blobs(terms: Ints, sizes: Ints, dtype: str = "<i8") -> pa.Array:
    bounds = np.concatenate([[0], np.cumsum(sizes * np.dtype(dtype).itemsize)]).astype(np.int32)
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(terms.astype(dtype, copy=False))]
    return pa.Array.from_buffers(pa.binary(), len(sizes), buffers)
