"""A report's table, sortable by any column."""

from rich.text import Text
from textual.binding import Binding
from textual.widgets import DataTable

from propsuggest.core.significance import Estimate
from propsuggest.core.text import printable
from propsuggest.store.reports.report import Cell, Table, cell_text
from propsuggest.tui.text import plain

_WIDEST = 60
_SQUEEZES = ((False, False, 24), (False, True, 21), (True, False, 14), (False, True, 21))
"""Whether to close up, whether to fold headings, and how short a text may get. The last one scrolls."""


class ReportTable(DataTable[Text]):
    BINDINGS = [
        Binding("s", "sort", "Sort", tooltip="Sort by the highlighted column, or the other way round"),
    ]

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes, fixed_columns=1, cursor_foreground_priority="css")
        self.table = Table("", "", [], [])
        self._filled_width = 0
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

    def on_resize(self) -> None:
        if self.size.width != self._filled_width:
            place = self.cursor_coordinate
            self._fill()
            self.cursor_coordinate = place

    def _fill(self) -> None:
        self._filled_width, numeric = self.size.width, self.table.numeric()
        arrows = {} if self._sorted is None else {self._sorted[0]: "▼" if self._sorted[1] else "▲"}
        names = [arrows.get(n, "") + printable(name) for n, name in enumerate(self.table.columns)]
        for tight, folded, narrowest in _SQUEEZES:
            heads = [name.replace("_", "_\n") if folded else name for name in names]
            rows = [[self._text(cell, tight) for cell in self.table.rows[row]] for row in self._order]
            longest = [Text(max(head.split("\n"), key=len)) for head in heads]
            room = self.size.width - 1 - len(heads) * (1 if tight else 2)
            if sum(widths := _widths([longest, *rows], numeric, room, narrowest)) <= room:
                break

        def fit(text: Text, width: int, right: bool) -> Text:
            text.truncate(width, overflow="ellipsis")
            text.align("right" if right else "left", width)
            text.pad_right(tight)
            return text

        self.clear(columns=True)
        self.cell_padding, self.header_height = not tight, 1 + max((h.count("\n") for h in heads), default=0)
        for head, width, right in zip(heads, widths, numeric, strict=True):
            label = Text("\n").join(fit(Text(line), width, right) for line in head.split("\n"))
            self.add_column(label, width=width + tight)
        self.add_rows([*map(fit, row, widths, numeric)] for row in rows)

    def _text(self, cell: Cell, tight: bool) -> Text:
        digits = self.table.digits
        if not isinstance(cell, Estimate):
            return Text(printable(cell_text(cell, digits)))
        value, reach = cell_text(cell.value, digits), cell_text((cell.high - cell.low) / 2, digits)
        return Text.assemble(
            value.removeprefix("0") if tight else f"{value} ", (f"±{reach.removeprefix('0')}", "dim")
        )


def _widths(rows: list[list[Text]], numeric: list[bool], room: int, narrowest: int) -> list[int]:
    """Texts give way, the widest first. Figures never do."""
    widths = [min(_WIDEST, max(text.cell_len for text in column)) for column in zip(*rows, strict=True)]
    texts = [n for n in range(len(widths)) if not numeric[n]]
    while sum(widths) > room and max((widths[n] for n in texts), default=0) > narrowest:
        widths[max(texts, key=widths.__getitem__)] -= 1
    return widths


def _sort_key(cell: Cell) -> tuple[float, str]:
    if isinstance(cell, str | None):
        return float("-inf"), (cell or "").casefold()
    return cell.value if isinstance(cell, Estimate) else cell, ""
