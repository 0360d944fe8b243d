"""`wbs_propertypairs`: the rule table of Wikidata's own suggester."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Array
from propsuggest.core.terms import MAX_PROPERTY
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.parsed import SCHEMAS, Parsed
from propsuggest.store.readers.tables.columns import as_bools, reject
from propsuggest.store.readers.tables.table import WantedColumns, find_layout

CONTEXTS = ("item", "qualifier", "reference")
MAX_SUPPORT = 1e13
PAIRS = WantedColumns(
    dict.fromkeys(SCHEMAS["pairs"].names, ()),
    is_data=lambda cells: len(cells) == 6 and cells[0].isdecimal() and cells[5] in CONTEXTS,
)


def recognise(head: Head) -> InputFormat | None:
    layout = None if head.as_labels else find_layout(head.lines, PAIRS, head.name)
    return InputFormat.by_column("rules", layout, interpret_pairs) if layout else None


def interpret_pairs(columns: list[pa.Array]) -> Parsed:
    parsed = Parsed()
    first = _numbers(columns[0], r"P?(?P<n>[0-9]{1,10})(?:\.0)?")
    value = _numbers(columns[1], r"Q?(?P<n>[0-9]{1,10})(?:\.0)?")
    second = _numbers(columns[2], r"P?(?P<n>[0-9]{1,10})(?:\.0)?")
    count = _numbers(columns[3], r"(?P<n>[0-9]{1,12})(?:\.0)?")
    probability = _numbers(
        pc.replace_substring(columns[4], ",", "."), r"(?P<n>[0-9]*\.?[0-9]+(?:e-?[0-9]{1,2})?)"
    )
    context = pc.ascii_lower(columns[5])
    plain = as_bools(pc.is_in(columns[1], pa.array(["", "NULL", "\\N"])))
    checks = [
        ((first > 0) & (first <= MAX_PROPERTY), "the number of a property"),
        (plain | (value >= 0), "the number of an item"),
        ((second > 0) & (second <= MAX_PROPERTY), "the number of a property"),
        (count > 0, "a count"),
        ((probability > count / MAX_SUPPORT) & (probability <= 1), "a probability"),
        (as_bools(pc.is_in(context, pa.array(CONTEXTS))), "item, qualifier or reference"),
    ]
    good = np.ones(len(first), dtype=bool)
    for cells, (valid, expected) in zip(columns, checks, strict=True):
        good &= ~reject(parsed, good & ~valid, cells, expected)
    ids = [pa.array(column.astype(np.int64), mask=column <= 0) for column in (first, value, second, count)]
    parsed.tables["pairs"] = pa.table([*ids, probability, context], schema=SCHEMAS["pairs"]).filter(good)
    return parsed


def _numbers(texts: pa.Array, pattern: str) -> Array:
    """-1 where the text is no such number."""
    coded = texts.dictionary_encode()
    digits = pc.struct_field(pc.extract_regex(coded.dictionary, f"(?i)^{pattern}$"), "n")
    return np.asarray(digits.cast(pa.float64()).fill_null(-1).take(coded.indices))
