"""Which items to review."""

import re

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Checkbox, Input, Label

from propsuggest.core.errors import UsageError
from propsuggest.core.terms import parse_id
from propsuggest.store.review.request import ReviewOptions


class ReviewForm(Vertical):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "What to review"

    def compose(self) -> ComposeResult:
        with Horizontal(classes="fields"):
            yield Label("Items")
            yield Input(
                placeholder="the store's own; or ids, a query's CSV or a dump", compact=True, id="source"
            )
        with Horizontal(classes="fields"):
            yield Label("Class")
            yield Input(placeholder="any; or human, painter, country=Ghana", compact=True, id="class")
            yield Checkbox("Only odd", compact=True)
            yield Button("Review", "primary", compact=True)

    @property
    def sources(self) -> list[str]:
        """Ids, or else one file, which arrives in quotes if it is dragged into a terminal."""
        typed = self.query_one("#source", Input).value.strip().strip("'\"")
        if typed == "-":
            raise UsageError("The app cannot read standard input. Name a file.")
        words = re.findall(r"[^\s,;]+", typed)
        return words if all(parse_id(word, "Q") for word in words) else [typed]

    def toggle_odd(self) -> None:
        self.query_one(Checkbox).toggle()

    def request(self, all: bool, hide: tuple[str, ...]) -> ReviewOptions:
        typed = self.query_one("#class", Input).value.strip()
        return ReviewOptions([typed] if typed else [], odd=self.query_one(Checkbox).value, all=all, hide=hide)
