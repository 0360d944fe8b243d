"""Statements' qualifiers, references and units, from a source's spelling to the codes of `core.claims`."""

import re
import struct
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Ints
from propsuggest.core.claims import NEW_REFERENCE, QUALIFIER, SAME_REFERENCE, UNIT, code
from propsuggest.core.terms import ID_NUMBER, parse_id
from propsuggest.store.readers.ids import parse_ids
from propsuggest.store.readers.parsed import run_starts, to_blobs

_UNIT = re.compile(rf"(?:.*[/:])?Q({ID_NUMBER})")
_CACHED = 1 << 15


packed = struct.Struct("<q").pack


class _Codes(dict[Any, bytes]):
    """The few shapes that statements have come over and over, and a dict's look-up is the quickest cache."""

    def __init__(self, make: Callable[[Any], Iterable[int]]) -> None:
        self._make = make

    def __missing__(self, key: Any) -> bytes:
        if len(self) > _CACHED:
            self.clear()
        codes = self[key] = b"".join(map(packed, self._make(key)))
        return codes


def _properties(keys: tuple[str, ...]) -> list[int]:
    return list(dict.fromkeys(filter(None, (parse_id(key, "P") for key in keys))))


QUALIFIERS = _Codes(lambda keys: (code(QUALIFIER, prop) for prop in _properties(keys)))
REFERENCES = _Codes(
    lambda keys: (code(SAME_REFERENCE if n else NEW_REFERENCE, p) for n, p in enumerate(_properties(keys)))
)
"""Both are looked up by a tuple of the properties' ids."""
UNITS = _Codes(lambda unit: [code(UNIT, int(match[1]))] if (match := _UNIT.fullmatch(unit)) else [])
"""By the unit's URL. A bare number has the unit "1", which is none."""


def with_claims(items: pa.Table, codes: Ints, sizes: Ints) -> pa.Table:
    return items.set_column(items.schema.get_field_index("claims"), "claims", to_blobs(codes, sizes))


def with_qualified_rows(table: pa.Table, items: Ints, terms: Ints, tails: pa.Array) -> pa.Table:
    """WD50K's rows go on with qualifiers and their values. `table` has a row for each run of `items`."""
    (rows,) = ((terms > 0) & (np.asarray(pc.count_substring(tails, "\t")) > 0)).nonzero()
    if not len(rows):
        return table
    cells = pc.split_pattern(tails.take(rows), "\t")
    which = np.asarray(pc.list_parent_indices(cells), np.int64)
    props = parse_ids(cells.flatten()).of("P") * (
        (np.arange(len(which)) - np.asarray(cells.offsets)[which]) % 2 == 0
    )
    # A statement's own term sorts before its qualifiers, as 0.
    which, props = np.divmod(
        np.unique(np.concatenate([which << 32 | props, np.unique(which) << 32])), 1 << 32
    )
    codes = np.where(props > 0, -(props << 2 | QUALIFIER), terms[rows[which]])
    runs = (run_starts(items).cumsum() - 1)[rows[which]]
    return with_claims(table, codes, np.bincount(runs, minlength=len(table)))
