"""Systems in the order of one measure, as bars."""

from collections.abc import Mapping

from textual.content import Content
from textual.widget import Widget

from propsuggest.core.significance import Estimate
from propsuggest.tui.text import MUTED, bar, fitted, lines, plain
from propsuggest.tui.themes import series

_SMALL = 0.25
"""Bars run from 0 to 1, unless every figure is below this and they would all look alike."""


class Leaderboard(Widget):
    """Put it in a scrolling container. A system's letter and colour follow its place in `figures`."""

    DEFAULT_CSS = "Leaderboard { height: auto; text-wrap: nowrap; }"

    def __init__(self, digits: int = 3, lettered: bool = False, id: str | None = None) -> None:
        super().__init__(id=id)
        self._digits, self._lettered = digits, lettered
        self.figures: Mapping[str, float | Estimate | None] = {}
        self._lower_is_better = False

    def show(self, figures: Mapping[str, float | Estimate | None], lower_is_better: bool = False) -> None:
        """None stands for a system that has no figure yet."""
        resized = len(figures) != len(self.figures)
        self.figures, self._lower_is_better = figures, lower_is_better
        self.refresh(layout=resized)

    @property
    def standings(self) -> dict[str, float]:
        values = {
            n: f.value if isinstance(f, Estimate) else f for n, f in self.figures.items() if f is not None
        }
        return dict(sorted(values.items(), key=lambda pair: pair[1], reverse=not self._lower_is_better))

    def get_content_height(self, *_: object) -> int:
        return len(self.figures)

    def render(self) -> Content:
        standings, order = self.standings, list(self.figures)
        texts = {name: self._figure(self.figures[name]) for name in order}
        figure_width = max((text.cell_length for text in texts.values()), default=0)
        room = self.size.width - figure_width - 4 - 2 * self._lettered
        name_width = min(max((plain(name).cell_length for name in order), default=0), room)
        highest = max(standings.values(), default=0)
        full = highest if 0 < highest < _SMALL else max(1, highest)
        rows = []
        for place, name in enumerate([*standings, *(name for name in order if name not in standings)], 1):
            letter, colour = series(order.index(name), self.app.current_theme)
            known, cells = name in standings, room - name_width - 1
            rows.append(
                Content.assemble(
                    (f"{place:>2} " if known else "   ", MUTED),
                    (f"{letter} " if self._lettered else "", f"bold {colour}"),
                    fitted(plain(name, ("bold" if place == 1 else "") if known else MUTED), name_width),
                    " ",
                    bar(standings.get(name, 0) / full, cells, colour) + " "
                    if cells > 2
                    else " " * (cells + 1),
                    texts[name],
                )
            )
        return lines(*rows)

    def _figure(self, figure: float | Estimate | None) -> Content:
        digits = self._digits
        if isinstance(figure, Estimate):
            interval = f" [{figure.low:.{digits}f}, {figure.high:.{digits}f}]"
            return Content.assemble(f"{figure.value:.{digits}f}", (interval, MUTED))
        return plain("…", MUTED) if figure is None else plain(f"{figure:.{digits}f}")
