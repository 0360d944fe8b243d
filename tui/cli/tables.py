"""A report in the terminal."""

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from propsuggest.core.significance import Estimate
from propsuggest.core.text import printable
from propsuggest.store.reports.report import Cell, Report, Table, cell_text

_PIPE_WIDTH = 10_000
_GAP = 2


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def terminal() -> Console:
    console = _Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    return console


def blank_table() -> RichTable:
    return RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)


def print_tables(report: Report) -> None:
    console = terminal()
    for line, style in [(report.title, "bold"), *((note, "") for note in report.notes)]:
        if line:
            console.print(Text(printable(line), style))
    for table in report.tables:
        if table.title:
            console.print(Text("\n" + printable(table.title), "bold"))
        for number, part in enumerate(_fitted(table, console.width)):
            console.print(*([""] if number else []), part)
        if table.note:
            console.print(Text(printable(table.note), "dim"))


def _text(cell: Cell, digits: int) -> Text:
    if isinstance(cell, Estimate):
        reach = cell_text((cell.high - cell.low) / 2, digits)
        return Text.assemble(cell_text(cell.value, digits), (f" ±{reach}", "dim"))
    return Text(printable(cell_text(cell, digits)))


def _fitted(table: Table, width: int) -> list[RichTable]:
    """A table too wide for the terminal goes on below, with its first column again. No figure is cut."""
    rows = [[_text(cell, table.digits) for cell in row] for row in table.rows]
    numeric = table.numeric()
    widths = [
        max([cell_len(name), *(row[n].cell_len for row in rows)]) for n, name in enumerate(table.columns)
    ]
    groups = [[0]]
    for column in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[n] + _GAP for n in groups[-1]) + widths[column] > width:
            groups.append([0])
        groups[-1].append(column)
    parts = []
    for group in groups:
        part = blank_table()
        part.show_header = any(table.columns)
        for n in group:
            heading = Text(printable(table.columns[n]))
            part.add_column(
                heading, justify="right" if numeric[n] else "left", no_wrap=numeric[n], overflow="fold"
            )
        for row in rows:
            part.add_row(*(row[n] for n in group))
        parts.append(part)
    return parts
