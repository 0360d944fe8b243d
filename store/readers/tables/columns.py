"""Blocks of a table as columns of text, at the speed of Arrow."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from propsuggest.core.arrays import Array, Bools
from propsuggest.store.readers.parsed import Parsed
from propsuggest.store.readers.tables.table import Layout, split_rows
from propsuggest.store.sources.broken import BrokenLine, excerpt

_SEVERAL_IDS = re.compile(r"\b([PQ])[0-9]+>?[\s|,;]+(?:\S*[/:])?\1[0-9]")

Interpret = Callable[[list[pa.Array]], Parsed]
"""Makes sense of a table's columns. It numbers broken rows from 1."""


def parse_table(block: bytes, layout: Layout, interpret: Interpret) -> Parsed:
    """Arrow splits a regular block. One with anything amiss goes row by row through the tolerant reader."""
    columns = _split_regular(block, layout)
    if columns is not None and not (parsed := interpret(columns)).broken:
        parsed.lines = len(columns[0])
        return parsed
    lines = list(text_lines(block, "replace"))
    rows, broken = [], []
    for row in split_rows(lines, layout):
        if isinstance(row, BrokenLine):
            broken.append(row)
        else:
            rows.append(row)
    columns = [pa.array([cells[n] for _, cells in rows], pa.string()) for n in range(len(layout.positions))]
    parsed = interpret(columns) if rows else Parsed()
    if parsed.first_broken:
        parsed.first_broken = replace(parsed.first_broken, line=rows[parsed.first_broken.line - 1][0])
    if broken:
        parsed.add_broken(broken[0], len(broken))
    parsed.lines = len(lines)
    return parsed


def text_lines(block: bytes, errors: str = "strict") -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(block), "utf-8", errors)


def _split_regular(block: bytes, layout: Layout) -> list[pa.Array] | None:
    if layout.open_ended and layout.width > len(layout.positions):
        return None
    if layout.quoting and layout.separator == "\t" and block.startswith(b'"'):
        return None
    names = [str(position) for position in range(layout.width)]
    used = [name for name in map(str, layout.positions) if name in names]
    quote = '"' if layout.quoting and layout.separator != "\t" else False
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(delimiter=layout.separator, quote_char=quote, ignore_empty_lines=False),
            csv.ConvertOptions(include_columns=used, column_types=dict.fromkeys(used, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if quote and b'"' in block and len(table) != len(block.splitlines()):
        return None
    absent = pa.repeat("", len(table))
    return [table[str(n)].combine_chunks() if str(n) in used else absent for n in layout.positions]


def lengths(texts: pa.Array) -> Array:
    return np.asarray(pc.binary_length(texts))


def as_bools(flags: pa.Array) -> Bools:
    return np.array(flags.fill_null(False), dtype=bool)


def matches(texts: pa.Array, pattern: str, among: Bools) -> Bools:
    """Which of the chosen texts have a match of this pattern, in any case."""
    found = np.zeros(len(texts), dtype=bool)
    if among.any():
        found[among] = as_bools(pc.match_substring_regex(texts.filter(among), pattern, ignore_case=True))
    return found


def reject(parsed: Parsed, rows: Bools, cells: pa.Array, expected: str) -> Bools:
    """Mark these rows as broken, quoting the first one's cell, and return them."""
    if rows.any():
        first = int(rows.argmax())
        cell = cells[first].as_py()
        reason = f"{excerpt(cell)} is not {expected}"
        if _SEVERAL_IDS.search(cell[:1000]):
            reason += ": it holds several ids, and each statement needs a row of its own"
        parsed.add_broken(BrokenLine(first + 1, reason), int(rows.sum()))
    return rows
