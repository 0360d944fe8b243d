"""Delimited tables as people and spreadsheets save them.

The separator is found from the header, whose names match in any case and order. Title rows above it, empty
rows, repeats of it and padding around cells are passed over.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice, product

from propsuggest.core.errors import InputError
from propsuggest.store.sources.blocks import MAX_RECORD_LINES
from propsuggest.store.sources.broken import BrokenLine, excerpt
from propsuggest.store.sources.streams import Source, name_of, read_lines

SEPARATORS = "\t,;|"
HEADER_WITHIN = 50
"""How many lines may precede the header."""
_RULE = re.compile(r"(?::?--+:?)?")
"""A cell of the line under a Markdown table's header."""
_SPREADSHEET_ERROR = re.compile(r"#N/A|#NV\b|#[A-Z_/0]+[!?]|###+(?:[\t,;|]|$)")


@dataclass(frozen=True)
class WantedColumns:
    """What a reader wants from a table."""

    names: Mapping[str, Sequence[str]]
    """Each column, with the other headers that it may have. Case and punctuation do not matter."""
    optional: Sequence[str] = ()
    is_data: Callable[[list[str]], bool] | None = None
    """Tells a row of data, for tables that may come with no header and the columns in this order."""

    def locate(self, header: Sequence[str]) -> tuple[int | None, ...] | None:
        """The position of each column in this header, or None if it is not the header."""
        cells = [_plain(cell) for cell in header]
        positions = []
        for name, others in self.names.items():
            found = next((cell for cell in map(_plain, (name, *others)) if cell in cells), None)
            if found is None and name not in self.optional:
                return None
            positions.append(None if found is None else cells.index(found))
        return tuple(positions)


@dataclass(frozen=True)
class Layout:
    """Where a table keeps the wanted columns."""

    separator: str
    positions: tuple[int | None, ...]
    width: int
    header: tuple[str, ...]
    """Empty if the table has none."""
    skip: int
    """The lines before the data."""
    quoting: bool = True
    open_ended: bool = False
    """The columns are in order, and the last takes all further cells, joined by tabs."""


NumberedRow = tuple[int, list[str]]
"""A line number, and the wanted cells in order. An absent cell is empty."""


def read_table(source: Source, columns: WantedColumns) -> Iterator[NumberedRow]:
    name = name_of(source)
    lines = read_lines(source)
    head = list(islice(lines, HEADER_WITHIN))
    layout = find_layout(head, columns, name)
    if layout is None:
        wanted = ", ".join(column for column in columns.names if column not in columns.optional)
        first = next((line for line in head if line.strip()), None)
        found = "is empty" if first is None else f"starts with {excerpt(first)}"
        raise InputError(f"{name} {found}. It should be a table with the columns {wanted}.")
    for row in split_rows(chain(head[layout.skip :], lines), layout, layout.skip + 1):
        if isinstance(row, BrokenLine):
            raise row.error(name)
        yield row


def find_layout(head: Sequence[str], columns: WantedColumns, name: str) -> Layout | None:
    """The layout that the first lines of a table show, or None if they are not such a table."""
    lines = list(enumerate(head[:HEADER_WITHIN]))
    # Spaces come last, or a title that mentions the columns would pass for the header.
    for (number, line), separator in chain(product(lines, SEPARATORS), product(lines, " ")):
        cells = split_line(line, separator)
        if positions := columns.locate(cells):
            _refuse_twins(cells, positions, name)
            return Layout(separator, positions, len(cells), tuple(cells), number + 1)
        spaces_in_cells = separator == " " and "\t" in line.strip()
        if columns.is_data and any(cells) and not spaces_in_cells and columns.is_data(_trimmed(cells)):
            _refuse_lost_rows(head[:number], separator, len(_trimmed(cells)), columns, name)
            width = max(len(cells), len(columns.names))
            return Layout(separator, tuple(range(len(columns.names))), width, (), number)
    return None


def _refuse_twins(header: list[str], positions: Sequence[int | None], name: str) -> None:
    plain = [_plain(cell) for cell in header]
    for position in positions:
        if position is not None and plain.count(plain[position]) > 1:
            raise InputError(
                f"{name} has two columns called {excerpt(header[position])}. Remove or rename one."
            )


def _refuse_lost_rows(
    above: Sequence[str], separator: str, width: int, columns: WantedColumns, name: str
) -> None:
    """A full row above the data is no title: it is a broken row, or a header in an unknown order."""
    for number, line in enumerate(above, 1):
        cells = _trimmed(split_line(line, separator))
        full = len(cells) == width if separator == " " else len(cells) >= width
        if full and width > 1 and not is_remark(line):
            reason = f"{excerpt(line)} is neither a row of data nor a known header"
            named = [column for column in columns.names if not column.endswith(" label")]
            raise BrokenLine(number, reason).error(name, f"Name the columns {', '.join(named)}.")


def split_rows(
    lines: Iterable[str], layout: Layout, first_line: int = 1
) -> Iterator[NumberedRow | BrokenLine]:
    """The data rows in these lines, which keep their newlines."""
    header = _trimmed(list(layout.header))
    records = _records if layout.quoting else _unquoted_records
    for number, cells in records(iter(lines), layout.separator, first_line):
        if cells is None:
            yield BrokenLine(number, "a quotation mark is not closed")
        elif (
            not any(cells)
            or _is_comment(cells, layout)
            or cells[: len(header) or None] == header
            or ("--" in cells[1 % len(cells)] and all(map(_RULE.fullmatch, cells)))
        ):
            continue
        elif layout.open_ended:
            last = len(layout.positions) - 1
            yield number, [*(cells + [""] * last)[:last], "\t".join(cells[last:]).rstrip("\t")]
        elif any(cells[layout.width :]):
            yield BrokenLine(
                number, f"it has {len(_trimmed(cells))} cells, and the table {layout.width} columns"
            )
        else:
            cells += [""] * (layout.width - len(cells))
            yield number, ["" if position is None else cells[position] for position in layout.positions]


def _is_comment(cells: list[str], layout: Layout) -> bool:
    """Where the first column is not the id, it can be text such as "#1 hit"."""
    return is_remark(cells[0]) and (layout.positions[0] == 0 or not any(cells[1:]))


def _unquoted_records(lines: Iterator[str], separator: str, first: int) -> Iterator[tuple[int, list[str]]]:
    return ((number, _split_unquoted(line, separator)) for number, line in enumerate(lines, first))


def _records(lines: Iterator[str], separator: str, number: int) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's first line number and cells. A quoted cell may span lines."""
    ahead: list[str] = []
    while line := (ahead.pop(0) if ahead else next(lines, "")):
        cells, used = split_line(line, separator), 1
        if separator != " " and line.count('"') % 2 and _opens_quote(line, separator):
            ahead += islice(lines, MAX_RECORD_LINES - len(ahead))
            reader = csv.reader([line, *ahead], delimiter=separator, strict=True, skipinitialspace=True)
            try:
                spanning = next(reader)
            except csv.Error:
                spanning = None
            # Most tab-separated files are written with no quoting, so there a stray mark is text.
            if separator == "\t" and (spanning is None or "\t" in "".join(spanning)):
                cells = _split_unquoted(line, separator)
            elif spanning is None:
                yield number, None
                cells = []
            else:
                cells, used = [cell.strip() for cell in spanning], reader.line_num
                del ahead[: used - 1]
        yield number, cells
        number += used


def _opens_quote(line: str, separator: str) -> bool:
    between = re.escape(separator)
    cell = rf'(?: *+"(?:[^"]++|"")*+"[^{between}]*+|(?! *")[^{between}]*+)'
    return re.fullmatch(rf'(?:{cell}{between})*+ *"(?:[^"]++|"")*+', line) is not None


def split_line(line: str, separator: str) -> list[str]:
    line = line.removeprefix("\ufeff")  # Files joined end to end keep their byte-order marks.
    if '"' not in line:
        return _split_unquoted(line, separator)
    try:
        cells = next(
            csv.reader([line.strip(" \r\n")], delimiter=separator, strict=True, skipinitialspace=True)
        )
    except csv.Error:
        if separator == " ":
            return line.split()
        # Such as `"text"@en`, a literal of the query service, or `"text" ,`.
        cells = re.findall(
            rf'(?:^|{re.escape(separator)})( *"(?:[^"\t]++|"")*+"[^{separator}]*|[^{separator}]*)', line
        )
        cells = [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]
    return [cell.strip() for cell in cells]


def _split_unquoted(line: str, separator: str) -> list[str]:
    return line.split() if separator == " " else [cell.strip() for cell in line.split(separator)]


def is_remark(text: str) -> bool:
    """Whether a comment or a Markdown fence starts here. A spreadsheet's `#N/A` or `#REF!` is lost data."""
    return text.startswith(("#", "```")) and not _SPREADSHEET_ERROR.match(text)


@lru_cache(4096)
def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: max((index + 1 for index, cell in enumerate(cells) if cell), default=0)]
