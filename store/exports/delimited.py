"""CSV that a spreadsheet opens safely."""

import csv
from collections.abc import Iterable, Sequence
from io import StringIO

from propsuggest.core.text import printable
from propsuggest.store.reports.report import Report


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text = StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def to_csv(report: Report) -> str:
    """A CSV file holds one table: the report's first."""
    table = report.tables[0].flattened()
    return csv_text([table.columns, *table.rows])


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
