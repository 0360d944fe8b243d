"""The histogram of properties per item."""

from collections.abc import Mapping
from math import ceil

from textual.content import Content
from textual.widget import Widget

from propsuggest.tui.text import MUTED, lines, plain

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_COVERED = 0.99


class Histogram(Widget):
    """Bars are whole cells wide, so none is lost to rounding. The long tail is named, not drawn."""

    DEFAULT_CSS = "Histogram { text-wrap: nowrap; }"

    def __init__(self, sizes: Mapping[int, int]) -> None:
        """`sizes` says how many items have each number of properties."""
        super().__init__(classes="pane")
        self._sizes, total, seen = sizes, sum(sizes.values()), 0
        for self._largest in sorted(sizes):
            seen += sizes[self._largest]
            if seen >= _COVERED * total:
                break
        self.border_title = "Items by number of properties"
        if seen < total:
            self.border_subtitle = f"{total - seen:,} more have up to {max(sizes):,}"

    def render(self) -> Content:
        margin = len(f"{sum(self._sizes.values()):,}") + 1
        width, height = max(1, self.size.width - margin), max(1, self.size.height - 1)
        step, cells = ceil(self._largest / width), max(1, min(6, width // self._largest))
        starts = range(1, self._largest + 1, step)
        counts = [
            sum(self._sizes.get(n, 0) for n in range(s, min(s + step, self._largest + 1))) for s in starts
        ]
        eighths = [ceil(8 * height * count / max(counts)) for count in counts]
        gap = " " * (cells > 2)
        rows = []
        for level in range(height, 0, -1):
            tick = f"{round(max(counts) * level / height):,}" if (height - level) % 4 == 0 else ""
            bars = (_EIGHTHS[max(0, min(8, n - 8 * (level - 1)))] * (cells - len(gap)) + gap for n in eighths)
            rows.append(Content.assemble((f"{tick:>{margin - 1}} ", MUTED), ("".join(bars), "$primary")))
        axis = ""
        for n, start in enumerate(starts):
            wanted = n == 0 or cells > 2 or (start + step - 1) % 5 < step
            if wanted and (n == 0 or len(axis) < n * cells) and n * cells + len(str(start)) <= width:
                axis = axis.ljust(n * cells) + str(start)
        return lines(*rows, plain(" " * margin + axis, MUTED))
