"""Help on what is in focus, on the screen, and on its keys."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.screens.page import Page
from propsuggest.tui.text import lines, plain


class Help(Dialog[None]):
    DEFAULT_CSS = """
    Help #dialog#dialog { height: 42; width: 80; }
    Help VerticalScroll { height: 1fr; }
    Help Static { margin: 0 1 1 0; }
    Help #keys { margin-bottom: 0; }
    """
    BINDINGS = [Binding("f1,question_mark,enter", "close", show=False)]

    def __init__(self, page: Page) -> None:
        super().__init__("Help", close="Close", keys="↑↓ scroll")
        self._topics = [
            *(page.topics() if page.available else ()),
            *page.passages(),
            (type(page).__name__, page.ABOUT),
        ]
        self._keys = [
            (page.app.get_key_display(binding).replace("^", "ctrl+"), binding.tooltip)
            for _, binding in page.commands()
            if not binding.action.startswith("show(")
        ]
        self._keys.append((f"1 to {len(page.app.pages)}", "Go to a screen, when you are not typing"))

    def body(self) -> ComposeResult:
        with VerticalScroll():
            for name, meaning in self._topics:
                yield Static(lines(plain(name, "bold $primary"), *map(plain, meaning.split("\n"))))
            keys = (Content.assemble((f"{key:<10}", "bold"), what) for key, what in self._keys)
            yield Static(lines(plain("Keys", "bold $primary"), *keys), id="keys")
