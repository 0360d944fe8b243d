"""Ranked lists side by side, with one cursor for all of them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from textual.binding import Binding
from textual.content import Content
from textual.events import Click, MouseScrollDown, MouseScrollUp
from textual.message import Message
from textual.widget import Widget

from propsuggest.tui.text import lines
from propsuggest.tui.widgets.column import ONE_LINE_WIDTH, Column, Frame, Row, draw


class Columns(Widget, can_focus=True):
    """Rows take up to three lines, as the height allows. Columns that do not fit scroll with the cursor."""

    DEFAULT_CSS = "Columns { height: 1fr; text-wrap: nowrap; }"
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("left", "move(-1, 0)", show=False),
        Binding("right", "move(1, 0)", show=False),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("enter", "select", show=False),
    ]

    class Highlighted(Message):
        """The cursor moved, or the lists under it changed."""

    @dataclass
    class Selected(Message):
        row: Row

    def __init__(
        self,
        depth: int = 7,
        narrowest: int = 24,
        row_height: int = 0,
        id: str | None = None,
    ) -> None:
        """Rows are as high as lets `depth` of them show. Longer lists scroll."""
        super().__init__(id=id)
        self.depth, self.narrowest, self._row_height = depth, narrowest, row_height
        self.columns: Sequence[Column] = ()
        self._x = self._y = self._first = self._top = 0
        self.moved = False
        """The user has moved the cursor."""

    @property
    def column(self) -> Column | None:
        return self.columns[self._x] if self.columns else None

    @property
    def row(self) -> Row | None:
        rows = self.column.rows if self.column else ()
        return rows[min(self._y, len(rows) - 1)] if rows else None

    @property
    def key(self) -> Hashable:
        return self.row and self.row.key

    def show(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.place(self._x, self._y)

    def place(self, x: int, y: int) -> None:
        self._x = max(0, min(x, len(self.columns) - 1))
        self._y = max(0, min(y, max([self.depth, *(len(c.rows) for c in self.columns)]) - 1))
        self.refresh()
        self.post_message(self.Highlighted())

    def action_move(self, right: int, down: int) -> None:
        self.moved = True
        last = len(self.column.rows) - 1 if down and self.column and self.column.rows else self.depth
        self.place(self._x + right, min(min(self._y, last) + down, last))

    def action_select(self) -> None:
        if self.row:
            self.post_message(self.Selected(self.row))

    def _frames(self) -> dict[int, Frame]:
        width, height = self.size
        fitting = max(1, min(len(self.columns), width // self.narrowest))
        self._first = min(max(self._first, self._x - fitting + 1), self._x, len(self.columns) - fitting)
        left, right = self._first, len(self.columns) - self._first - fitting
        longest = max(len(column.rows) for column in self.columns)
        highest = 3 if longest <= self.depth else 1 if width // fitting >= ONE_LINE_WIDTH else 2
        row_height = self._row_height or max(1, min(highest, (height - 2) // self.depth))
        in_view = max(1, (height - 2) // row_height)
        self._top = min(max(self._top, self._y + 1 - in_view), self._y)
        return {
            left + n: Frame(
                width * (n + 1) // fitting - width * n // fitting,
                height,
                row_height,
                max(0, min(self._top, len(self.columns[left + n].rows) - in_view)),
                self.key,
                current=left + n == self._x,
                before=f" ‹ {left} more " if left and n == 0 else "",
                after=f" {right} more › " if right and n == fitting - 1 else "",
            )
            for n in range(fitting)
        }

    def render(self) -> Content:
        if not self.columns or self.size.height < 3 or self.size.width < 12:
            return Content()
        drawn = [draw(self.columns[n], frame) for n, frame in self._frames().items()]
        return lines(*(Content().join(parts) for parts in zip(*drawn, strict=True)))

    def on_click(self, event: Click) -> None:
        edge, self.moved = 0, True
        for n, frame in self._frames().items() if self.columns else ():
            edge += frame.width
            if event.x >= edge:
                continue
            y = frame.first_row + (event.y - 1) // frame.row_height
            if event.y == frame.height - 1:
                self.place(n + bool(frame.after) - bool(frame.before), self._y)
            elif 0 <= y < len(self.columns[n].rows):
                self.place(n, y)
                if event.chain == 2:
                    self.action_select()
            else:
                self.place(n, self._y)
            return

    def on_mouse_scroll_down(self, event: MouseScrollDown) -> None:
        self.action_move(*((1, 0) if event.shift else (0, 1)))

    def on_mouse_scroll_up(self, event: MouseScrollUp) -> None:
        self.action_move(*((-1, 0) if event.shift else (0, -1)))
