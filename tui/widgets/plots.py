"""Curves over k, and the histogram of item sizes."""

from collections.abc import Mapping, Sequence

from textual_plot import HiResMode, PlotWidget

from propsuggest.tui.themes import series

_MOST_BARS = 80
_COVERED = 0.995


class Plot(PlotWidget, can_focus=False):
    DEFAULT_CSS = """
    Plot > .plot--axis { color: $foreground 35%; }
    Plot > .plot--tick, Plot > .plot--label { color: $secondary; text-style: none; }
    """

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, classes="pane", allow_pan_and_zoom=False)

    def on_mount(self) -> None:
        self.margin_top, self.margin_bottom, self.margin_left = 0, 1, 7
        self.app.theme_changed_signal.subscribe(self, lambda _: self.draw())
        self.call_later(self.draw)

    def draw(self) -> None:
        raise NotImplementedError


class Curves(Plot):
    """Each curve carries its letter from the leaderboard, so colour is not all that names it."""

    curves: Mapping[str, Sequence[tuple[int, float]]] = {}

    def show(self, curves: Mapping[str, Sequence[tuple[int, float]]]) -> None:
        self.curves = curves
        self.draw()

    def draw(self) -> None:
        self.clear()
        ks = sorted({k for points in self.curves.values() for k, _ in points}) or [1, 10]
        self.set_xlimits(ks[0] - 0.2, ks[-1] + 0.2)
        self.set_xticks(ks)
        drawn = [(n, points) for n, points in enumerate(self.curves.values()) if points]
        for n, points in drawn:
            x, y = zip(*points, strict=True)
            self.plot(x, y, series(n, self.app.current_theme)[1], HiResMode.BRAILLE)
        for n, points in drawn:
            # Letters take turns along the axis, so close curves do not cover each other's.
            letter, colour = series(n, self.app.current_theme)
            x, y = zip(*(points[n % 3 :: 3] or points), strict=True)
            self.scatter(x, y, letter, f"bold {colour}")


class Histogram(Plot):
    def __init__(self, sizes: Mapping[int, int]) -> None:
        """`sizes` says how many items have each number of properties. The long tail is named, not drawn."""
        super().__init__()
        total, seen, self._bars = sum(sizes.values()), 0, {}
        for size in sorted(sizes):
            if seen < _COVERED * total and (size <= _MOST_BARS or seen < 0.9 * total):
                self._bars[size] = sizes[size]
                seen += sizes[size]
        self.border_title = "Items by their number of properties"
        if seen < total:
            self.border_subtitle = f"{total - seen:,} more have {max(self._bars) + 1} to {max(sizes):,}"

    def draw(self) -> None:
        self.clear()
        self.margin_left = len(str(max(self._bars.values()))) + 3
        self.set_xlimits(0, max(self._bars) + 1)
        self.set_ylimits(0, None)
        colour = series(0, self.app.current_theme)[1]
        self.bar(list(self._bars), list(self._bars.values()), 1.0, colour, HiResMode.QUADRANT)
