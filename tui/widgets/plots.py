"""Plots in the app's theme, and the curves over k."""

from collections.abc import Mapping, Sequence

from textual_plot import HiResMode, PlotWidget

from propsuggest.tui.themes import series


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
