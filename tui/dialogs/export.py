"""Asking where to write a file, and in which format."""

from collections.abc import Mapping
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input, Label, Select, Static

from propsuggest.core.errors import UsageError
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.dialogs.messages import confirmed
from propsuggest.tui.guard import task
from propsuggest.tui.text import plain


class ExportDialog(Dialog[tuple[Path, str]]):
    """`formats` gives each one's suffix. The name's suffix and the chosen format follow each other."""

    DEFAULT_CSS = """
    ExportDialog .fields { margin-bottom: 1; }
    ExportDialog Label { width: 7; }
    ExportDialog Input { width: 1fr; }
    ExportDialog Select { width: 16; }
    """

    def __init__(self, title: str, stem: str, formats: Mapping[str, str]) -> None:
        super().__init__(title, "Export", keys="Enter export")
        self._stem, self._formats = stem, formats

    def body(self) -> ComposeResult:
        first, suffix = next(iter(self._formats.items()))
        with Horizontal(classes="fields"):
            yield Label("File")
            yield Input(self._stem + suffix, compact=True)
        with Horizontal(classes="fields"):
            yield Label("Format")
            yield Select(
                [(name, name) for name in self._formats], value=first, allow_blank=False, compact=True
            )
        yield Static(plain(f"A name with no folder goes in {Path.cwd()}"), classes="note")

    def _named_format(self) -> str | None:
        name = self.query_one(Input).value.strip().lower()
        return next(
            (format for format, suffix in self._formats.items() if suffix and name.endswith(suffix)), None
        )

    def on_input_changed(self) -> None:
        if format := self._named_format():
            self.query_one(Select).value = format

    def on_select_changed(self, event: Select.Changed) -> None:
        field, named = self.query_one(Input), self._named_format()
        if named != event.value:
            stem = field.value.strip().rpartition(".")[0] if named else field.value.strip()
            field.value = stem + self._formats[str(event.value)]

    def on_input_submitted(self) -> None:
        self.action_accept()

    @task
    async def action_accept(self) -> None:
        if not (name := self.query_one(Input).value.strip()):
            raise UsageError("The file has no name. Type one.")
        path = Path(name).expanduser().absolute()
        if not path.exists() or await confirmed(self, "Replace it?", f"{path} exists already.", "Replace"):
            self.answer((path, self._named_format() or str(self.query_one(Select).value)))
