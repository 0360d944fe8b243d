"""Dialogs that say one thing: an error, a question or a command."""

from traceback import extract_tb

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.dom import DOMNode
from textual.widgets import Static

from propsuggest.core.errors import PropsuggestError
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.text import lines, plain


class ErrorDialog(Dialog[None]):
    DEFAULT_CSS = """
    ErrorDialog #dialog#dialog { border: round $error; }
    ErrorDialog VerticalScroll { height: auto; max-height: 16; }
    """
    AUTO_FOCUS = "#close"

    def __init__(self, error: Exception) -> None:
        super().__init__(
            error.title if isinstance(error, PropsuggestError) else "Unexpected error", close="Close"
        )
        self.error = error

    def body(self) -> ComposeResult:
        error, text = self.error, str(self.error)
        if not isinstance(error, PropsuggestError):
            places = [
                f"at {frame.filename}, line {frame.lineno}" for frame in extract_tb(error.__traceback__)
            ]
            advice = "You can go on working. Please report this."
            text = "\n".join([f"{type(error).__name__}: {error}", *places[-1:], "", advice])
        with VerticalScroll():
            yield Static(lines(*map(plain, text.split("\n"))))


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "#close"

    def __init__(self, title: str, question: str, accept: str) -> None:
        super().__init__(title, accept, "Back", "Tab choose")
        self._question = question

    def body(self) -> ComposeResult:
        yield Static(plain(self._question))

    def action_accept(self) -> None:
        self.answer(True)


async def confirmed(asker: DOMNode, title: str, question: str, accept: str) -> bool:
    answer: bool | None = await asker.app.push_screen_wait(Confirm(title, question, accept))
    return bool(answer)


class CommandDialog(Dialog[None]):
    AUTO_FOCUS = "#close"

    def __init__(self, command: str) -> None:
        super().__init__("The same, from the command line", close="Close")
        self.command = command

    def body(self) -> ComposeResult:
        yield Static(plain(self.command, "bold"))
        advice = "It is on the clipboard if your terminal allows that. It is also printed when you quit."
        yield Static(f"\n{advice}", classes="note")
