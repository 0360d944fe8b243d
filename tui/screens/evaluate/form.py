"""The settings of an evaluation."""

import re

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Input, Label, Select, Static

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.evaluation.settings import SPLITS, Settings
from propsuggest.core.rankers.choice import Choice
from propsuggest.tui.text import plain


class EvaluationForm(Vertical):
    def __init__(self, choices: list[Choice]) -> None:
        super().__init__(classes="pane")
        self.choices = choices
        self.border_title = "New evaluation"

    def compose(self) -> ComposeResult:
        with Horizontal(classes="fields"):
            yield Label("Protocol")
            yield Select([(name, name) for name in PROTOCOLS], allow_blank=False, compact=True, id="protocol")
            yield Label("Items")
            yield Input(placeholder="default", compact=True, max_length=12, id="items")
            yield Label("Seed")
            yield Input("0", compact=True, max_length=12, id="seed")
            yield Label("Split")
            yield Select([(name, name) for name in SPLITS], allow_blank=False, compact=True, id="split")
        with Horizontal(classes="fields"):
            yield Button("Rankers…", compact=True, id="rankers")
            yield Static(id="chosen", classes="line")
            yield Button("Start", "primary", compact=True, id="start")

    def on_mount(self) -> None:
        self.choose(self.choices)

    def choose(self, choices: list[Choice]) -> None:
        self.choices = choices
        self.query_one("#chosen", Static).update(
            plain(f"{len(choices)}: {', '.join(c.name for c in choices)}")
        )

    def show_sizes(self, default: int, most: int) -> None:
        self.query_one("#items", Input).placeholder = str(default)
        self.border_subtitle = f"up to {most:,} items"

    @property
    def settings(self) -> Settings:
        protocol, split = (str(self.query_one(f"#{name}", Select).value) for name in ("protocol", "split"))
        return Settings(protocol, self._number("items"), self._number("seed") or 0, split)

    def _number(self, name: str) -> int | None:
        text = self.query_one(f"#{name}", Input).value.strip()
        if text and not re.fullmatch(r"[0-9]+|[0-9]{1,3}([,._ ][0-9]{3})+", text):
            raise UsageError(f"{name.capitalize()} must be a whole number, such as 1000, not {text!r}.")
        return int(re.sub(r"\D", "", text)) if text else None
