"""What is on screen while the sample's store is built, once."""

from textual.content import Content
from textual.screen import Screen

from propsuggest.core.progress import Update
from propsuggest.tui.text import MUTED, bar, lines, plain


class Starting(Screen[None]):
    DEFAULT_CSS = "Starting { content-align: center middle; text-align: center; }"

    _update: Update | None = None

    def show(self, update: Update) -> None:
        self._update = update
        self.refresh()

    def render(self) -> Content:
        if self._update is None:
            return plain("propsuggest", "bold $primary")
        return lines(
            plain("propsuggest", "bold $primary"),
            plain("Setting up the synthetic sample. This happens once."),
            plain(""),
            bar(self._update.done / (self._update.total or float("inf")), 40),
            plain(self._update.stage, MUTED),
        )
