"""The pooled suggestions that an editor marks, with nothing to tell where each came from."""

from collections.abc import Mapping

from textual.content import Content
from textual.widgets import OptionList

from propsuggest.store.api import Store
from propsuggest.tui.text import MUTED, plain
from propsuggest.tui.widgets.ranker_columns import IDENTIFIER

_MARKS = {None: ("·", MUTED), True: ("✓ useful", "bold $success"), False: ("✗ not useful", "$error")}


class Ballot(OptionList):
    DEFAULT_CSS = """
    Ballot, Ballot:focus {
        max-height: 100%;
        text-wrap: nowrap;
        text-overflow: ellipsis;
        background-tint: transparent;

        & > .option-list--option-highlighted {
            background: $primary 32%;
            color: $foreground;
            text-style: bold;
        }
    }
    """

    def __init__(self, store: Store) -> None:
        super().__init__(classes="pane")
        self._store = store
        self.marks: dict[int, bool | None] = {}
        self._pointed: int | None = None

    @property
    def current(self) -> int | None:
        return None if self.highlighted is None else list(self.marks)[self.highlighted]

    def show(self, marks: Mapping[int, bool | None]) -> None:
        self.marks = dict(marks)
        self.set_options(map(self._line, self.marks))
        self.highlighted = 0 if marks else None
        self.go_to_unmarked()
        self._count()

    def mark(self, prop: int, useful: bool | None) -> None:
        self.marks[prop] = useful
        self.replace_option_prompt_at_index(list(self.marks).index(prop), self._line(prop))
        self._count()

    def on_option_list_option_highlighted(self) -> None:
        before, self._pointed = self._pointed, self.current
        for n, prop in enumerate(self.marks):
            if prop in (before, self._pointed):
                self.replace_option_prompt_at_index(n, self._line(prop))

    def go_to_unmarked(self) -> None:
        start, unmarked = (
            self.highlighted or 0,
            [n for n, mark in enumerate(self.marks.values()) if mark is None],
        )
        if unmarked:
            self.highlighted = min(unmarked, key=lambda n: (n < start, n))

    def _count(self) -> None:
        done, total = sum(mark is not None for mark in self.marks.values()), len(self.marks)
        self.border_title = "Would you add this to the item?"
        self.border_subtitle = f"{done} of {total} judged" + (
            " · Enter for the next item" if done == total else ""
        )

    def _line(self, prop: int) -> Content:
        entity = self._store.names.entity(f"P{prop}")
        about = f" {IDENTIFIER}  {entity.id}" if entity.is_identifier else f"  {entity.id}"
        here, (mark, style) = prop == self._pointed, _MARKS[self.marks[prop]]
        if here and self.marks[prop] is None:
            mark, style = "y or n?", "$primary"
        start = Content.assemble(("▶ " if here else "  ", "$primary"), (f"{mark:<13}", style))
        return start + plain(entity.label) + plain(about, MUTED)
