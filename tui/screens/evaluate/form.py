"""The settings of an evaluation."""

import re

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Input, Label, Select, Static

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.evaluation.settings import SPLITS, Settings
from propsuggest.core.rankers.choice import Choice
from propsuggest.core.statements.questions import Target
from propsuggest.core.statements.registry import choices_of_target
from propsuggest.store.experiments.evaluations import Experiments
from propsuggest.tui.text import plain


class EvaluationForm(Vertical):
    def __init__(self, experiments: Experiments) -> None:
        super().__init__(classes="pane")
        self._of_properties: list[Choice] = []
        self._experiments = experiments
        self.border_title = "New evaluation"

    def compose(self) -> ComposeResult:
        with Horizontal(classes="fields"):
            yield Label("Target")
            yield Select(
                [(each.value, each.value) for each in Target], allow_blank=False, compact=True, id="target"
            )
            yield Label("Protocol", id="protocol-label")
            names = sorted(
                (name for name, each in PROTOCOLS.items() if each.target is Target.PROPERTY),
                key=lambda name: (name != self._experiments.usual.protocol, name == "history"),
            )
            yield Select([(name, name) for name in names], allow_blank=False, compact=True, id="protocol")
            yield Label("Items")
            yield Input(placeholder="default", compact=True, max_length=12, id="items")
        with Horizontal(classes="fields", id="second-store"):
            yield Label("Later store")
            yield Input(placeholder="the file of a store built at a later date", compact=True, id="later")
        with Horizontal(classes="fields"):
            yield Label("Seed")
            yield Input("0", compact=True, max_length=12, id="seed")
            yield Label("Split")
            yield Select([(name, name) for name in SPLITS], allow_blank=False, compact=True, id="split")
            yield Button("Rankers…", compact=True, id="rankers")
            yield Static(id="chosen", classes="line")
            yield Button("Start", "primary", compact=True, id="start")

    def on_mount(self) -> None:
        self._name_rankers()

    @property
    def target(self) -> Target:
        return Target(str(self.query_one("#target", Select).value))

    @property
    def choices(self) -> list[Choice]:
        return self._of_properties if self.target is Target.PROPERTY else choices_of_target(self.target)

    def choose(self, choices: list[Choice]) -> None:
        """The rankers of properties. The other targets have two, and both always run."""
        self._of_properties = choices
        if self.is_mounted:
            self._name_rankers()

    def _name_rankers(self) -> None:
        choices = self.choices
        self.query_one("#chosen", Static).update(
            plain(f"{len(choices)}: {', '.join(c.name for c in choices)}")
        )

    def on_select_changed(self) -> None:
        self.query_one("#second-store").display = self.protocol == "later"
        for field in self.query("#protocol, #protocol-label, #rankers"):
            field.display = self.target is Target.PROPERTY
        self._name_rankers()

    def show_sizes(self, sizes: tuple[int, int] | None) -> None:
        """The default number of items and the most, where they are known."""
        self.query_one("#items", Input).placeholder = str(sizes[0]) if sizes else "default"
        self.border_subtitle = f"up to {sizes[1]:,} items" if sizes else ""

    @property
    def protocol(self) -> str:
        chosen = str(self.query_one("#protocol", Select).value)
        return chosen if self.target is Target.PROPERTY else self.target.value

    @property
    def split(self) -> str:
        return str(self.query_one("#split", Select).value)

    @property
    def settings(self) -> Settings:
        later = ""
        if self.protocol == "later":
            if not (typed := self.query_one("#later", Input).value.strip().strip("'\"")):
                raise UsageError("The protocol later compares two stores. Type the path of the later one.")
            later = self._experiments.path_to(typed)
        return Settings(
            self.protocol, self._number("items"), self._number("seed") or 0, self.split, later=later
        )

    def _number(self, name: str) -> int | None:
        text = self.query_one(f"#{name}", Input).value.strip()
        if text and not re.fullmatch(r"[0-9]+|[0-9]{1,3}([,._ ][0-9]{3})+", text):
            raise UsageError(f"{name.capitalize()} must be a whole number, such as 1000, not {text!r}.")
        return int(re.sub(r"\D", "", text)) if text else None
