"""Blocks of a table as columns of text, and columns of text as ids, at the speed of Arrow."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from propsuggest.core.arrays import Array, Bools, Ints
from propsuggest.core.terms import ID_NUMBER, MAX_ITEM, MAX_PROPERTY
from propsuggest.store.readers.parsed import Parsed
from propsuggest.store.readers.tables.table import Layout, split_rows
from propsuggest.store.sources.broken import BrokenLine, excerpt

Interpret = Callable[[list[pa.Array]], Parsed]
"""Makes sense of a table's columns. It numbers broken rows from 1."""

_WRITTEN_ID = (
    r"(?i)^\s*<?(?:https?://\S*(?:/entity/|/prop/(?:[a-z-]+/)*|/wiki/(?:Item|Property):|wikidata\.org/wiki/)"
    rf"|[a-z]{{1,4}}:)?(?P<id>[PQLM]{ID_NUMBER})/?>?\s*$"
)
_IS_LETTER = np.isin(np.arange(256), list(b"PQLM"))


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
    names = [str(position) for position in range(layout.width)]
    used = [names[position] for position in layout.positions if position is not None]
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
    return [absent if n is None else table[names[n]].combine_chunks() for n in layout.positions]


class Ids(NamedTuple):
    letters: Array
    """Upper-case bytes; 0 where the text is no id."""
    numbers: Ints

    def of(self, letter: str) -> Ints:
        """The numbers of the ids with this letter, and 0 for all else."""
        most = MAX_PROPERTY if letter == "P" else MAX_ITEM
        return np.where((self.letters == ord(letter)) & (self.numbers <= most), self.numbers, 0)


def parse_ids(texts: pa.Array) -> Ids:
    """Entity ids, bare, prefixed or as URLs, in either case."""
    ids = _bare_ids(texts)
    rest = np.flatnonzero((ids.letters == 0) & (lengths(texts) > 0))
    if len(rest):
        found = pc.struct_field(pc.extract_regex(texts.take(rest), _WRITTEN_ID), "id")
        ids.letters[rest], ids.numbers[rest] = _bare_ids(found.fill_null(""))
    return ids


def _bare_ids(texts: pa.Array) -> Ids:
    ids = Ids(np.zeros(len(texts), np.uint8), np.zeros(len(texts), np.int64))
    size = lengths(texts)
    rows = np.flatnonzero((size > 1) & (size <= 11))
    if len(rows):
        _, offsets, data = texts.buffers()
        starts = np.frombuffer(offsets, np.int32)[texts.offset + rows]
        letters = np.frombuffer(data, np.uint8)[starts] & 0xDF
        digits = pc.binary_replace_slice(texts if len(rows) == len(texts) else texts.take(rows), 0, 1, "")
        valid = as_bools(pc.ascii_is_decimal(digits)) & _IS_LETTER[letters]
        valid &= np.frombuffer(data, np.uint8)[starts + 1] != ord("0")
        ids.letters[rows[valid]] = letters[valid]
        ids.numbers[rows[valid]] = (
            (digits if valid.all() else digits.filter(valid)).cast(pa.int64()).to_numpy()
        )
    return ids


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
        reason = f"{excerpt(cells[first].as_py())} is not {expected}"
        parsed.add_broken(BrokenLine(first + 1, reason), int(rows.sum()))
    return rows


def is_foreign(entity: str) -> bool:
    """Whether this is the URL of an entity outside Wikidata."""
    host = re.match(r"\s*<?https?://([^/]*)", entity.lower())
    return host is not None and host[1] not in ("wikidata.org", "www.wikidata.org", "m.wikidata.org")
