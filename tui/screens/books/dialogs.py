"""The Books screen's dialogs: which data, and which approaches."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Label, Static

from propsuggest.core.challenge.recipes import RECIPES
from propsuggest.core.errors import UsageError
from propsuggest.store.challenge.dataset import Dataset
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.dialogs.ticks import Tickable, TickDialog


class DatasetDialog(Dialog[Dataset]):
    DEFAULT_CSS = """
    DatasetDialog .fields { margin-top: 1; }
    DatasetDialog Label { width: 7; }
    DatasetDialog Input { width: 1fr; }
    """

    def __init__(self) -> None:
        super().__init__("Open a challenge's data", "Open", keys="Enter open")

    def body(self) -> ComposeResult:
        yield Static(
            "The folder holds files named mapping, features, train-binary and, for Task 1, train-ratings. "
            "The gold is for Tasks 2 and 3; without it they run on a split of the training data.",
            classes="note",
        )
        for name, placeholder in (
            ("Folder", "empty for the sample"),
            ("Gold", "optional; a file in that folder, or a path"),
        ):
            with Horizontal(classes="fields"):
                yield Label(name)
                yield Input(placeholder=placeholder, compact=True, id=name.lower())

    def on_input_submitted(self) -> None:
        self.action_accept()

    def action_accept(self) -> None:
        folder, gold = (
            self.query_one(f"#{name}", Input).value.strip().strip("\"'") for name in ("folder", "gold")
        )
        if not folder:
            if gold:
                raise UsageError("The sample has no gold file. Name the folder of the training data too.")
            self.answer(Dataset.sample())
            return
        data, path = Dataset.in_folder(folder), Path(gold).expanduser()
        if gold and not path.is_file() and not (path := Path(folder).expanduser() / path).is_file():
            raise UsageError(f"There is no file {gold}. Check the gold's name, or leave it empty.")
        self.answer(replace(data, binary_gold=path if gold else None))


class ApproachDialog(TickDialog):
    def __init__(self, chosen: Sequence[str]) -> None:
        super().__init__("Approaches", [Tickable(recipe.name, recipe.summary) for recipe in RECIPES], chosen)
