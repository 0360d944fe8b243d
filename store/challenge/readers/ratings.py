"""Tables of users and items: ratings, binary feedback, pairs and submissions."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from propsuggest.core.arrays import Bools, Floats
from propsuggest.core.challenge.rows import Rows
from propsuggest.core.errors import InputError, Notice
from propsuggest.store.challenge.readers.headers import RatingColumns
from propsuggest.store.readers.tables.cells import ID_CELL, NUMBER_CELL, identifiers, numbers
from propsuggest.store.readers.tables.table import HEADER_WITHIN, NumberedRow, find_layout, split_rows
from propsuggest.store.sources.broken import BrokenLine, excerpt
from propsuggest.store.sources.streams import Source, name_of, read_lines

ITEM_HEADERS = ["DBbook_itemID", "item id", "book", "book id", "movie", "movie id"]
_IDS = {"user": ["DBbook_userID", "user id", "uid", "reader", "reader id"], "item": [*ITEM_HEADERS, "iid"]}
_MOVIELENS = re.compile(r"[^\s:,;|]+(::[^\s:;|]+){1,3}\s*$")
"""A line with two colons between its cells."""


def _is_data(cells: list[str]) -> bool:
    """Two ids with digits, or any two and a number.

    A fourth cell may be a timestamp. Any other could be the rest of a number with a decimal comma.
    """
    if len(cells) == 4 and re.fullmatch(r"1\d{9}|[89]\d{8}|\d{4}-\d\d-\d\d.*", cells[3]):
        cells = cells[:3]
    if len(cells) not in (2, 3) or re.search("[\t;|]", "".join(cells)):
        return False
    return all(map(ID_CELL.fullmatch, cells[:2])) or (
        len(cells) == 3 and bool(NUMBER_CELL.fullmatch(cells[2]))
    )


def read_ratings(source: Source, top: float = 5) -> Rows:
    """Graded ratings, from 0 to `top`."""
    rows = _read(source, "rating", bounded=True)
    _refuse(
        rows,
        (rows.value < 0) | (rows.value > top),
        f"is not a rating from 0 to {top:g}",
        "Correct it, or name the top of the scale with --max-rating.",
    )
    if len(rows) > 20 and top > 1 and np.isin(rows.value, (0, 1)).all():
        raise InputError(
            f"{rows.name} holds only 0 and 1, like the binary feedback of Tasks 2 and 3. "
            "Task 1 takes graded ratings; if this is the scale, say --max-rating 1."
        )
    return _once(rows)


def read_binary(source: Source) -> Rows:
    rows = _read(source, "rating", bounded=True)
    advice = "Tasks 2 and 3 take binary feedback; graded ratings are for Task 1."
    _refuse(rows, ~np.isin(rows.value, (0, 1)), "is neither 0 nor 1", advice)
    return _once(rows)


def read_pairs(source: Source) -> Rows:
    """Users and items. Labels, if the file has them, are never read."""
    return _once(_read(source))


def read_submission(source: Source, *, ratings: bool) -> Rows:
    """With its repeats, which the scorer names."""
    return _read(source, "score", bounded=ratings)


def _read(source: Source, *third: str, bounded: bool = False) -> Rows:
    name = name_of(source)
    lines: list[int] = []
    spellings: list[dict[str, int]] = [{} for _ in range(2 + len(third))]
    codes: list[int] = []
    for line, cells in _rows(source, RatingColumns(_IDS | {kind: [] for kind in third}, is_data=_is_data)):
        lines.append(line)
        codes += [seen.setdefault(cell, len(seen)) for seen, cell in zip(spellings, cells, strict=True)]
    if not lines:
        raise InputError(f"{name} has a header and no rows. Check that it is the right file.")
    table = np.array(codes).reshape(len(lines), -1).T
    firsts = [next(iter(seen)) for seen in spellings]
    if firsts == ["0", "1", "2"][: len(firsts)] and len(lines) > 20 and np.count_nonzero(table[0] == 0) == 1:
        reason = "this looks like a header of column numbers, and not a row of user 0"
        raise BrokenLine(lines[0], reason).error(name, "Remove it or, if it is data, move it down.")
    # Each distinct cell is parsed once, and is blamed on the line where it first stands.
    distinct = [
        dict(zip(seen, np.take(lines, np.unique(column, return_index=True)[1]).tolist(), strict=True))
        for seen, column in zip(spellings, table, strict=True)
    ]
    users, items = identifiers(distinct[0], "user", name), identifiers(distinct[1], "item", name)
    values: Floats = np.zeros(len(lines))
    for kind in third:
        values = numbers(distinct[2], kind, name, bounded)[table[2]]
    return Rows.of(name, users, items, table[0], table[1], values, np.array(lines))


def _rows(source: Source, columns: RatingColumns) -> Iterator[NumberedRow]:
    name, lines = name_of(source), read_lines(source)
    head = list(islice(lines, HEADER_WITHIN))
    if any(map(_MOVIELENS.match, head)):
        head, lines = (
            [line.replace("::", "\t") for line in head],
            (line.replace("::", "\t") for line in lines),
        )
    layout = find_layout(head, columns, name)
    if layout is None:
        found = next((f"starts with {excerpt(line)}" for line in head if line.strip()), "is empty")
        raise InputError(f"{name} {found}. It should be a table with the columns {', '.join(columns.names)}.")
    whole = split_rows(head[layout.skip :], replace(layout, positions=tuple(range(layout.width))))
    columns.refuse_rivals(layout.header, [row[1] for row in whole if not isinstance(row, BrokenLine)], name)
    for row in split_rows(chain(head[layout.skip :], lines), layout, layout.skip + 1):
        if isinstance(row, BrokenLine):
            raise row.error(name)
        yield row


def _refuse(rows: Rows, wrong: Bools, complaint: str, advice: str) -> None:
    if wrong.any():
        at = wrong.argmax()
        raise BrokenLine(int(rows.line[at]), f"{rows.value[at]:g} {complaint}").error(rows.name, advice)


def _once(rows: Rows) -> Rows:
    rows.refuse_conflicts()
    repeats = rows.repeats()
    if repeats.any():
        first = f"first on line {rows.line[repeats.argmax()]:,}"
        message = f"{rows.name} repeats {repeats.sum():,} of its rows ({first}). Each counts once."
        warnings.warn(message, Notice, stacklevel=3)
    return rows.where(~repeats)
