"""Pieces of text for the screen. Whatever comes from a store or a user passes through `plain`."""

from textual.content import Content

from propsuggest.core.text import counted as counted
from propsuggest.core.text import printable
from propsuggest.store.reports.worklist import percent as percent

MUTED = "$foreground 62%"
FAINT = "$foreground 22%"


def plain(text: str, style: str = "") -> Content:
    """Text as it is: never markup, and never a terminal escape."""
    return Content.styled(printable(text), style) if style else Content(printable(text))


def fitted(text: Content, width: int) -> Content:
    """Exactly this many cells wide."""
    return text.truncate(width, ellipsis=True, pad=True) if width > 0 else Content()


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with a text at either end. The left one gives way."""
    return fitted(left, width - right.cell_length) + right


def lines(*texts: Content) -> Content:
    return Content("\n").join(texts)


def bar(share: float, width: int, style: str = "$primary") -> Content:
    """A heavy line on a light one, so that it reads without colour. One cell wide, it grows upwards."""
    share = min(1.0, max(0.0, share))
    if width == 1:
        return Content.styled("▁▂▃▄▅▆▇"[round(share * 6)], style)
    filled = round(share * width)
    return Content.assemble(("━" * filled, style), ("─" * (width - filled), FAINT))
