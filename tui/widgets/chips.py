"""An item's terms as chips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from textual.binding import Binding
from textual.content import Content
from textual.events import Click
from textual.geometry import Size
from textual.message import Message
from textual.widget import Widget

from propsuggest.tui.text import MUTED, lines, plain

_WIDEST = 46
_COUNTER = len(" +100 more")


class Chip(NamedTuple):
    key: int
    text: str
    style: str = "on $panel"


class Chips(Widget):
    """They wrap up to the widget's `max-height`; a count stands for those that do not fit."""

    DEFAULT_CSS = "Chips { height: auto; max-height: 2; text-wrap: nowrap; text-overflow: ellipsis; }"
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("left,up", "move(-1)", show=False),
        Binding("right,down", "move(1)", show=False),
        Binding("delete,backspace,enter", "remove", "Remove", tooltip="Remove the highlighted term"),
    ]

    @dataclass
    class Removed(Message):
        key: int

    class Opened(Message):
        """The count of the chips that do not fit was clicked."""

    def __init__(
        self, removable: bool = False, empty: str = "", id: str | None = None, opens: str = ""
    ) -> None:
        """`opens` is the key that shows them all, if there is one."""
        super().__init__(id=id)
        self.can_focus, self._empty = removable, empty
        self._opens = opens and f" {opens}"
        self._counter = _COUNTER + len(self._opens)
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

    def _wrap(self, width: int, order: range) -> Iterator[list[int]]:
        row: list[int] = []
        used = 0
        for n in order:
            length = min(_WIDEST, plain(self.chips[n].text).cell_length + 1) + (4 if self.can_focus else 2)
            if row and used + length > width + 1:
                yield row
                row, used = [], 0
            row.append(n)
            used += length
        yield row

    def _height(self, width: int) -> int:
        most = int(self.styles.max_height.value) - self.gutter.height if self.styles.max_height else 1
        return len([*islice(self._wrap(width, range(len(self.chips))), most)])

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self._height(width)

    def _visible(self) -> list[list[int]]:
        """From the first chip on; or, if the cursor is not among those, up to the cursor."""
        (width, height), count = self.size, len(self.chips)
        rows = [*islice(self._wrap(width, range(count)), height)]
        if sum(map(len, rows)) < count:
            rows = [*islice(self._wrap(width - self._counter, range(count)), height)]
        if not self.can_focus or self._cursor <= rows[-1][-1]:
            return rows
        backwards = islice(self._wrap(width - self._counter, range(self._cursor, -1, -1)), height)
        return [row[::-1] for row in backwards][::-1]

    def render(self) -> Content:
        if not self.chips or not self.size.height:
            return plain(self._empty, MUTED)
        rows = self._visible()
        unseen = len(self.chips) - sum(map(len, rows))
        texts = lines(*(Content(" ").join(map(self._text, row)) for row in rows))
        more = plain(f" +{unseen:,} more{self._opens}", "$primary" if self._opens else MUTED)
        return texts + more if unseen else texts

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
        if event.y == len(rows) - 1 and sum(map(len, rows)) < len(self.chips):
            self.post_message(self.Opened())
