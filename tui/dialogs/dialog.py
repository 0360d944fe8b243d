"""What the app's dialogs have in common."""

from typing import TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button

from propsuggest.tui.guard import Guarded
from propsuggest.tui.text import plain

Answer = TypeVar("Answer")


class Dialog(Guarded, ModalScreen[Answer | None]):
    """Write `body`, and `action_accept` if there is a button to accept. Escape answers None."""

    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 70%;

        #dialog {
            width: 76;
            max-width: 100%;
            height: auto;
            max-height: 100%;
            padding: 1 2 0 2;
            border: round $primary;
            border-title-style: bold;
            border-subtitle-color: $foreground 62%;
            background: $background;
        }
        #buttons {
            height: 1;
            margin: 1 0;
            align-horizontal: right;
        }
        #buttons Button {
            margin-left: 2;
        }
        &.-short #dialog {
            padding: 0 2;
        }
        &.-short #buttons {
            margin: 1 0 0 0;
        }
    }
    """
    BINDINGS = [Binding("escape", "close", show=False)]

    def __init__(self, title: str, accept: str = "", close: str = "Cancel", keys: str = "") -> None:
        super().__init__()
        self.heading, self._accept, self._close, self._hint = title, accept, close, keys

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as box:
            box.border_title = plain(self.heading)
            box.border_subtitle = " · ".join(filter(None, [self._hint, f"Esc {self._close.lower()}"]))
            yield from self.body()
            with Horizontal(id="buttons"):
                if self._accept:
                    yield Button(self._accept, "primary", id="accept", compact=True)
                yield Button(self._close, id="close", compact=True)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def action_accept(self) -> object:
        raise NotImplementedError

    def action_close(self) -> None:
        self.answer(None)

    def answer(self, answer: Answer | None) -> None:
        # A second key may already be on its way when the first one closes the dialog.
        if self.app.screen is self:
            self.dismiss(answer)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "accept":
            self.action_accept()
        elif event.button.id == "close":
            self.action_close()
