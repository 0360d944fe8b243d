"""An item's terms as chips."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textual.binding import Binding
from textual.content import Content
from textual.events import Click
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from propsuggest.tui.text import MUTED, lines, plain

_WIDEST = 46
_COUNTER = len(" +1,000 more")


class Chip(NamedTuple):
    key: int
    text: str
    style: str = "on $panel"


class Chips(Widget):
    """They wrap up to the widget's `max-height`; a count stands for those that do not fit."""

    DEFAULT_CSS = "Chips { height: auto; max-height: 2; text-wrap: nowrap; }"
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("left,up", "move(-1)", show=False),
        Binding("right,down", "move(1)", show=False),
        Binding("delete,backspace,enter", "remove", "Remove", tooltip="Remove the highlighted term"),
        Binding("escape", "app.focus_next", show=False),
    ]

    @dataclass
    class Removed(Message):
        key: int

    def __init__(self, removable: bool = False, empty: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self.can_focus, self._empty = removable, empty
        self.chips: Sequence[Chip] = ()
        self._cursor = 0

    def show(self, chips: Sequence[Chip]) -> None:
        self.chips = chips
        self._cursor = min(self._cursor, len(chips) - 1) if self.has_focus else len(chips) - 1
        self.refresh(layout=self._height(self.size.width) != self.size.height)

    def _text(self, n: int) -> Content:
        chip = self.chips[n]
        text = plain(f" {chip.text}").truncate(_WIDEST, ellipsis=True) + (" × " if self.can_focus else " ")
        return text.stylize("bold reverse $primary" if self.has_focus and n == self._cursor else chip.style)

    def _wrap(self, width: int) -> list[list[int]]:
        rows: list[list[int]] = [[]]
        used = 0
        for n, chip in enumerate(self.chips):
            length = min(_WIDEST, plain(chip.text).cell_length + 1) + (4 if self.can_focus else 2)
            if rows[-1] and used + length > width + 1:
                rows.append([])
                used = 0
            rows[-1].append(n)
            used += length
        return rows

    def _height(self, width: int) -> int:
        most = int(self.styles.max_height.value) - self.gutter.height if self.styles.max_height else 1
        return min(len(self._wrap(width)), most)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._height(width)

    def _visible(self) -> list[list[int]]:
        """A removable list ends on the cursor, where new chips arrive. Another starts at its beginning."""
        width, height = self.size
        if len(rows := self._wrap(width)) <= height:
            return rows
        rows = self._wrap(width - _COUNTER)
        last = next(y for y, row in enumerate(rows) if max(0, self._cursor) in row) if self.can_focus else 0
        return rows[max(0, last + 1 - height) :][:height]

    def render(self) -> Content:
        if not self.chips or not self.size.height:
            return plain(self._empty, MUTED)
        rows = self._visible()
        unseen = len(self.chips) - sum(map(len, rows))
        texts = lines(*(Content(" ").join(map(self._text, row)) for row in rows))
        return texts + plain(f" +{unseen:,} more" if unseen else "", MUTED)

    def action_move(self, step: int) -> None:
        self._cursor = (self._cursor + step) % max(1, len(self.chips))
        self.refresh()

    def action_remove(self) -> None:
        if self.chips:
            self.post_message(self.Removed(self.chips[max(0, self._cursor)].key))

    def focus_on_click(self) -> bool:
        return False

    def on_click(self, event: Click) -> None:
        edge = 0
        rows = self._visible() if self.can_focus and self.chips else []
        for n in rows[event.y] if event.y < len(rows) else ():
            edge += self._text(n).cell_length + 1
            if event.x < edge:
                self.post_message(self.Removed(self.chips[n].key))
                return
