"""A pane of text that changes with the cursor."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from propsuggest.tui.text import MUTED, lines, plain


class Passage(Widget):
    """It is wrapped when it is drawn, so a change costs no layout. The help shows what does not fit."""

    DEFAULT_CSS = "Passage { text-wrap: nowrap; }"

    title, cut = "", False
    _footnote: Content | None = None
    rows: Sequence[tuple[Content, Content]] = ()
    """Each a gutter, and a text that wraps beside it."""

    @property
    def text(self) -> str:
        return "\n".join(text.plain for _, text in self.rows)

    def show(
        self, title: str, rows: Sequence[tuple[Content, Content]], footnote: Content | None = None
    ) -> None:
        """The footnote is shown only if there is room to spare."""
        self.title, self.rows, self._footnote = title, rows, footnote
        self.border_title = plain(title)
        self.refresh()

    def render(self) -> Content:
        width, height = self.size
        texts: list[Content] = []
        for gutter, text in self.rows[: height + 1]:
            indent = gutter.cell_length
            first, *rest = [line.rstrip() for line in text.wrap(max(8, width - indent))] or [text]
            texts += [gutter + first, *(line.pad_left(indent) for line in rest)]
        self.cut = len(texts) > height > 0
        if self.cut:
            more = plain(" … more: ?", MUTED)
            texts[height - 1 :] = [texts[height - 1].truncate(max(1, width - more.cell_length)) + more]
        footnote = [line.rstrip() for line in self._footnote.wrap(max(8, width))] if self._footnote else []
        if (spare := height - len(texts) - len(footnote)) > 0:
            texts += [Content()] * spare + footnote
        return lines(*texts)
