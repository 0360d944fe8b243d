"""A leaderboard beside the curves over k, for a running evaluation or a finished one."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Static

from propsuggest.core.runs import Measure
from propsuggest.tui.text import plain
from propsuggest.tui.widgets.leaderboard import Leaderboard
from propsuggest.tui.widgets.plots import Curves


class Standings(Horizontal):
    def compose(self) -> ComposeResult:
        yield VerticalScroll(
            Leaderboard(lettered=True), Static(id="meaning", classes="note"), id="board", classes="pane"
        )
        yield Curves()

    def show(
        self, names: Sequence[str], figures: Mapping[str, Mapping[str, float]], measure: Measure
    ) -> None:
        board = {name: figures[name][measure.name] if name in figures else None for name in names}
        self.query_one(Leaderboard).show(board, measure.lower_is_better)
        self.query_one("#meaning", Static).update(plain(measure.description))
        better = "lower" if measure.lower_is_better else "higher"
        self.query_one("#board").border_title = f"{measure.name}, {better} is better"
        known = next(iter(figures.values()), {})
        family = measure.name.partition("@")[0]
        if known and f"{family}@1" not in known:
            family = next(iter(known)).partition("@")[0]
        ks = [int(name.partition("@")[2]) for name in known if name.startswith(f"{family}@")]
        curves = self.query_one(Curves)
        curves.border_title, curves.border_subtitle = f"{family}@k", "k, the length of the list"
        curves.show({n: [(k, figures[n][f"{family}@{k}"]) for k in ks if n in figures] for n in names})
