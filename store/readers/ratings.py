"""Tables of users and items: ratings, binary feedback, pairs and submissions."""

import re
import warnings
from collections.abc import Callable

import numpy as np

from propsuggest.core.arrays import Bools, Floats
from propsuggest.core.errors import InputError, Notice
from propsuggest.store.challenge.cells import ID_CELL, NUMBER_CELL, identifier, numbers
from propsuggest.store.challenge.rows import Rows
from propsuggest.store.readers.sources import Source, name_of
from propsuggest.store.readers.table import BrokenLine, Columns, read_table

ITEM_HEADERS = ["DBbook_itemID", "item id", "book", "book id", "movie", "movie id"]
_IDS = {"user": ["DBbook_userID", "user id", "uid", "reader", "reader id"], "item": [*ITEM_HEADERS, "iid"]}
_RATING = ["rate", "ratings", "label", "liked", "like", "relevant", "relevance", "feedback", "stars", "value"]
_SCORE = ["prediction", "predicted", "predicted rating", "relevance score"]


def _begins_data(cells: list[str]) -> bool:
    return len(cells) > 1 and all(ID_CELL.fullmatch(cell) for cell in cells[:2])


def _is_rated(cells: list[str]) -> bool:
    """A fourth cell may be a timestamp. Any other could be the rest of a number with a decimal comma."""
    dated = len(cells) == 4 and re.fullmatch(r"1\d{9}|[89]\d{8}|\d{4}-\d\d-\d\d.*", cells[3]) is not None
    return _begins_data(cells) and (len(cells) == 3 or dated) and bool(NUMBER_CELL.fullmatch(cells[2]))


def read_ratings(source: Source, top: float = 5) -> Rows:
    """Graded ratings, from 0 to `top`."""
    rows = _read(source, {"rating": [*_RATING, "score"]}, _is_rated, bounded=True)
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
    rows = _read(source, {"rating": [*_RATING, "score"]}, _is_rated, bounded=True)
    advice = "Tasks 2 and 3 take binary feedback; graded ratings are for Task 1."
    _refuse(rows, ~np.isin(rows.value, (0, 1)), "is neither 0 nor 1", advice)
    return _once(rows)


def read_pairs(source: Source) -> Rows:
    """Users and items. Labels, if the file has them, are never read."""
    return _once(
        _read(source, {}, lambda cells: _is_rated(cells) or (len(cells) == 2 and _begins_data(cells)))
    )


def read_submission(source: Source, *, ratings: bool) -> Rows:
    """With its repeats, which the scorer names."""
    return _read(source, {"score": [*_SCORE, "rating", *_RATING]}, _is_rated, bounded=ratings)


def _read(
    source: Source, third: dict[str, list[str]], is_data: Callable[[list[str]], bool], bounded: bool = False
) -> Rows:
    name = name_of(source)
    lines: list[int] = []
    spellings: list[dict[str, int]] = [{} for _ in range(2 + len(third))]
    codes: list[int] = []
    for line, cells in read_table(source, Columns(_IDS | third, is_data=is_data)):
        lines.append(line)
        codes += [seen.setdefault(cell, len(seen)) for seen, cell in zip(spellings, cells, strict=True)]
    if not lines:
        raise InputError(f"{name} has a header and no rows. Check that it is the right file.")
    table = np.array(codes).reshape(len(lines), -1).T
    # Each distinct cell is parsed once, and is blamed on the line where it first stands.
    firsts = [np.take(lines, np.unique(column, return_index=True)[1]).tolist() for column in table]
    users, items = (
        [identifier(cell, kind, name, line) for cell, line in zip(seen, first, strict=True)]
        for kind, seen, first in zip(_IDS, spellings, firsts, strict=False)
    )
    values: Floats = np.zeros(len(lines))
    if third:
        values = numbers(dict(zip(spellings[2], firsts[2], strict=True)), next(iter(third)), name, bounded)[
            table[2]
        ]
    return Rows.of(name, users, items, table[0], table[1], values, np.array(lines))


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
