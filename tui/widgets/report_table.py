"""A report's table, sortable by any column."""

from rich.text import Text
from textual.binding import Binding
from textual.widgets import DataTable

from propsuggest.core.significance import Estimate
from propsuggest.core.text import printable
from propsuggest.store.exports.report import Cell, Table, cell_text
from propsuggest.tui.text import plain

_WIDEST = 44


class ReportTable(DataTable[Text]):
    BINDINGS = [
        Binding("s", "sort", "Sort", tooltip="Sort by the highlighted column, or the other way round"),
    ]

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes, fixed_columns=1, cursor_foreground_priority="css")
        self.table = Table("", "", [], [])
        self._order: list[int] = []
        self._sorted: tuple[int, bool] | None = None

    @property
    def current(self) -> int | None:
        """The position in `table.rows` of the row under the cursor."""
        return self._order[self.cursor_row] if self._order else None

    @property
    def heading(self) -> str:
        return self.table.columns[self.cursor_column] if self.table.columns else ""

    def show(self, table: Table, hint: str = "") -> None:
        self.border_title, self.border_subtitle = plain(table.title), plain(hint or table.note)
        self.table, self._order, self._sorted = table, list(range(len(table.rows))), None
        self._fill()

    def action_sort(self, column: int | None = None) -> None:
        if not self._order:
            return
        column = self.cursor_column if column is None else column
        numeric = self.table.numeric()[column]
        descending = not numeric if self._sorted == (column, numeric) else numeric
        cells = [row[column] for row in self.table.rows]
        self._order.sort(key=lambda row: _sort_key(cells[row]), reverse=descending)
        self._sorted = column, descending
        self._fill()
        self.move_cursor(row=0, column=column)

    def on_data_table_header_selected(self, event: DataTable.HeaderSelected) -> None:
        self.action_sort(event.column_index)

    def _fill(self) -> None:
        self.clear(columns=True)
        numeric = self.table.numeric()
        for n, name in enumerate(self.table.columns):
            arrow = {(n, True): " ▼", (n, False): " ▲"}.get(self._sorted or (-1, False), "")
            self.add_column(Text(printable(name) + arrow, justify="right" if numeric[n] else "left"))
        for row in self._order:
            self.add_row(*map(self._text, self.table.rows[row], numeric))

    def _text(self, cell: Cell, numeric: bool) -> Text:
        digits = self.table.digits
        text = Text(
            printable(cell_text(cell, digits, intervals=False)), justify="right" if numeric else "left"
        )
        if isinstance(cell, Estimate):
            text.append(f" ±{cell_text((cell.high - cell.low) / 2, digits).removeprefix('0')}", "dim")
        text.truncate(_WIDEST, overflow="ellipsis")
        return text


def _sort_key(cell: Cell) -> tuple[float, str]:
    if isinstance(cell, str | None):
        return float("-inf"), (cell or "").casefold()
    return cell.value if isinstance(cell, Estimate) else cell, ""
