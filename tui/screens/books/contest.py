"""The challenge's tasks as they run: a leaderboard, and accuracy against diversity."""

import math

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll

from propsuggest.core.challenge.approaches import entrants
from propsuggest.core.challenge.measures import HEADLINE
from propsuggest.core.challenge.standings import Figures
from propsuggest.tui.themes import series
from propsuggest.tui.widgets.leaderboard import Leaderboard
from propsuggest.tui.widgets.plots import Plot

TASK_OF = {measure: task for task, measures in HEADLINE.items() for measure in measures}


class TradeOff(Plot):
    """Each approach is its letter from the leaderboard."""

    figures: Figures = {}

    def draw(self) -> None:
        self.clear()
        self.border_title, self.border_subtitle = "↑ F@20 against ILD@20 →", "top right is best"
        known = [(n, self.figures.get(name, {})) for n, name in enumerate(entrants(3))]
        points = [(n, figures["ild@20"], figures["f@20"]) for n, figures in known if "f@20" in figures]
        low = min([0.49, *(ild for _, ild, _ in points)])
        low = math.floor(low * 50) / 50
        self.set_xlimits(low - (0.5 - low) / 12, 0.5 + (0.5 - low) / 12)
        self.set_xticks([low, (low + 0.5) / 2, 0.5])
        self.set_ylimits(0, 1.1 * max([0.01, *(f for _, _, f in points)]))
        # The first are drawn last, so where two share a cell it is a baseline that is hidden.
        for n, ild, f in reversed(points):
            letter, colour = series(n, self.app.current_theme)
            self.scatter([ild], [f], letter, f"bold {colour}")


class Contest(Horizontal):
    def compose(self) -> ComposeResult:
        yield VerticalScroll(Leaderboard(digits=4, lettered=True), id="board", classes="pane")
        yield TradeOff()

    def show(self, figures: Figures, measure: str) -> None:
        task = TASK_OF[measure]
        board = {name: figures.get(name, {}).get(measure) for name in entrants(task)}
        self.query_one(Leaderboard).show(board, lower_is_better=task == 1)
        better = "lower" if task == 1 else "higher"
        self.query_one("#board").border_title = f"Task {task}: {measure}, {better} is better"
        plot = self.query_one(TradeOff)
        plot.figures, plot.display = figures, task == 3
        plot.draw()
