"""The worklist, a line an item."""

from dataclasses import dataclass

from textual.binding import Binding
from textual.content import Content
from textual.events import Click, MouseScrollDown, MouseScrollUp
from textual.message import Message
from textual.widget import Widget

from propsuggest.store.reports.worklist import Reviewed, Worklist, percent
from propsuggest.tui.text import MUTED, fitted, lines, plain
from propsuggest.tui.widgets.marks import ODD, ODD_STYLE

_FIGURES = len(" complete  need odd  ")


class WorkTable(Widget, can_focus=True):
    """It draws only the lines in view, so a long list costs nothing."""

    DEFAULT_CSS = "WorkTable { text-wrap: nowrap; }"
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "page(-1000000)", show=False),
        Binding("end", "page(1000000)", show=False),
        Binding("enter", "select", show=False),
    ]

    class Highlighted(Message):
        pass

    @dataclass
    class Selected(Message):
        item: Reviewed | None

    def __init__(self, empty: str) -> None:
        super().__init__(classes="pane")
        self.worklist: Worklist | None = None
        self._empty, self._cursor, self._first = empty, 0, 0

    @property
    def current(self) -> Reviewed | None:
        return self.worklist[self._cursor] if self.worklist else None

    def show(self, worklist: Worklist) -> None:
        self.worklist, self.border_title, self._cursor = worklist, plain(worklist.title), 0
        self._empty = " ".join(worklist.notes) or "No item has anything odd."
        self.action_move(0)

    def action_move(self, step: int) -> None:
        count = len(self.worklist or ())
        self._cursor = max(0, min(self._cursor + step, count - 1))
        self.border_subtitle = f"{self._cursor + 1:,} of {count:,}" if count else ""
        self.refresh()
        self.post_message(self.Highlighted())

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 1))

    def action_select(self) -> None:
        self.post_message(self.Selected(self.current))

    def render(self) -> Content:
        width, room = self.size.width, max(1, self.size.height - 1)
        if not self.worklist:
            return lines(Content(), *plain(self._empty, MUTED).wrap(max(8, width)))
        self._first = min(max(self._first, self._cursor - room + 1), self._cursor)
        named = min(48, (width - _FIGURES) // 2)
        rows = [fitted(plain("  item", "bold"), named) + plain(" complete  need odd  missing", "bold")]
        for place, each in enumerate(self.worklist.items[self._first : self._first + room], self._first):
            lit = place == self._cursor
            row = Content.assemble(
                fitted(plain(f"{'▶' if lit else ' '} {each.name}"), named),
                f"{percent(each.completeness):>9}{each.need:>6.2f} ",
                plain(f"{f'{ODD}{len(each.odd)}' if each.odd else '':>3}  ", ODD_STYLE),
                plain(", ".join(found.label for found in each.likely)),
            )
            rows.append(fitted(row, width).stylize_before("on $primary 32%" if lit else ""))
        return lines(*rows)

    def on_click(self, event: Click) -> None:
        place = event.get_content_offset(self)
        if place is not None and 0 < place.y <= len(self.worklist or ()) - self._first:
            self.action_move(self._first + place.y - 1 - self._cursor)
            if event.chain == 2:
                self.action_select()

    def on_mouse_scroll_down(self, event: MouseScrollDown) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self, event: MouseScrollUp) -> None:
        self.action_move(-1)
