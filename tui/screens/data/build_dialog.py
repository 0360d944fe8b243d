"""Asking what to build a store from."""

from pathlib import Path
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Button, Input, Label, Static
from textual_fspicker import FileOpen

from propsuggest.core.errors import UsageError
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.dialogs.messages import confirmed
from propsuggest.tui.guard import task


class Order(NamedTuple):
    source: str
    labels: str
    store: Path
    replace: bool
    language: str = "en"
    classifiers: str = ""


class BuildDialog(Dialog[Order]):
    DEFAULT_CSS = """
    BuildDialog .fields { margin-top: 1; }
    BuildDialog Label { width: 11; }
    BuildDialog Input { width: 1fr; }
    """

    def __init__(self, last: Order | None) -> None:
        super().__init__("Build a store", "Build", keys="Enter build")
        self._last = last or Order("", "", Path("wikidata.db"), False)

    def body(self) -> ComposeResult:
        yield Static(
            "From an entity dump, truthy triples, a statement table, property sets or a propertypairs table; "
            "plain or compressed. `propsuggest build` has more options.",
            classes="note",
        )
        for name, value, hint in (
            ("source", self._last.source, "a file, a folder or a URL"),
            ("labels", self._last.labels, "optional: a table of labels"),
        ):
            with Horizontal(classes="fields"):
                yield Label(name.capitalize())
                yield Input(value, hint, compact=True, id=name)
                yield Button("Browse…", compact=True, name=name)
        with Horizontal(classes="fields"):
            yield Label("Language")
            yield Input(self._last.language, "en", compact=True, id="language")
            yield Label("Classifier")
            yield Input(self._last.classifiers, "P31, P279", compact=True, id="classifiers")
        with Horizontal(classes="fields"):
            yield Label("New store")
            yield Input(str(self._last.store), compact=True, id="store")

    def _typed(self, name: str) -> str:
        """A file that is dragged into a terminal arrives in quotes."""
        return self.query_one(f"#{name}", Input).value.strip().strip("'\"")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.name:
            self._browse(self.query_one(f"#{event.button.name}", Input))

    @task
    async def _browse(self, field: Input) -> None:
        if path := await self.app.push_screen_wait(FileOpen(Path.cwd(), "Choose a file")):
            field.value = str(path)
            field.focus()

    def on_input_submitted(self) -> None:
        self.action_accept()

    @task
    async def action_accept(self) -> None:
        source, labels, name = map(self._typed, ("source", "labels", "store"))
        if not source or not name or "-" in (source, labels):
            raise UsageError("A build needs a source and a name for the new store. Fill in both.")
        store = Path(name).expanduser().absolute()
        question = (
            f"{store} exists. If it is a store, its runs and judgements are kept and its counts replaced."
        )
        if not store.exists() or await confirmed(self, "Rebuild it?", question, "Rebuild"):
            language, classifiers = self._typed("language") or "en", self._typed("classifiers")
            self.answer(Order(source, labels, store, store.exists(), language, classifiers))
