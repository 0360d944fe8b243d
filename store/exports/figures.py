"""A chart as an SVG or PDF file, sized for one column of a paper."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from propsuggest.core.errors import UsageError
from propsuggest.core.runs import Origin, Run
from propsuggest.core.text import printable
from propsuggest.store.exports.files import replacing
from propsuggest.store.exports.svg import COLOURS
from propsuggest.store.reports.report import Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FIGURE_FORMATS = {"svg": ".svg", "pdf": ".pdf"}
_INCHES = 3.4, 2.4
_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    # Names are text, not formulas.
    "text.parse_math": False,
    "text.usetex": False,
    # Publishers refuse the Type 3 fonts that are the default.
    "pdf.fonttype": 42,
    # With no dates either, the same run gives the same file.
    "svg.hashsalt": "propsuggest",
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_LONGEST_PAIRED = 22
"""Two names of this length fit side by side in the legend."""


def figure_name(chart: Chart) -> str:
    """What `--figure` calls it."""
    if chart.kind == "bars":
        return "sizes"
    return chart.title.split()[0].lower() if " " in chart.y_label or chart.kind == "points" else chart.y_label


def chosen_chart(charts: Sequence[Chart], name: str | None, measure: str = "") -> Chart:
    """By default the curve that the measure is on, or else the first that compares the systems."""
    named = {figure_name(chart): chart for chart in sorted(charts, key=lambda chart: chart.kind == "bars")}
    if not named:
        raise UsageError("These results have no figure. Write their tables instead, such as to a .tex file.")
    if name is None:
        return named.get(measure.partition("@")[0]) or next(iter(named.values()))
    if name.lower() not in named:
        raise UsageError(f"This run has no figure {name!r}. It has: {', '.join(named)}.")
    return named[name.lower()]


def export_figure(chart: Chart, path: Path, format: str, run: Run) -> None:
    """It has no title, since a paper gives it a caption, but it does say if its data is synthetic."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    drawn = BytesIO()
    with rc_context(_STYLE):
        figure = Figure(_INCHES)
        axes = figure.add_subplot(xlabel=printable(chart.x_label), ylabel=_y_label(chart))
        _draw(axes, chart, list(run.systems))
        if caveats := run.typed(Origin).caveats:
            axes.set_title(printable(f"{' and '.join(caveats)} data"), loc="right", size=7, color="0.4")
        metadata = {"Title": printable(chart.title), **_UNDATED[format]}
        figure.savefig(drawn, format=format, bbox_inches="tight", pad_inches=0.02, metadata=metadata)
    with replacing(path) as file:
        file.buffer.write(drawn.getvalue())


def _y_label(chart: Chart) -> str:
    return printable(chart.y_label + "@k" * chart.title.endswith("@k"))


def _draw(axes: "Axes", chart: Chart, systems: list[str]) -> None:
    """A system's style goes by the order in which they were named, so it is the same in every figure."""
    from matplotlib.ticker import MaxNLocator

    axes.grid(axis="y", color="0.9")
    axes.set_axisbelow(True)
    if all(float(x).is_integer() for points in chart.series.values() for x, _ in points):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if chart.kind == "bars":
        for points in chart.series.values():
            axes.bar([x for x, _ in points], [y for _, y in points], color=COLOURS[0])
        return
    lines = []
    for name, points in chart.series.items():
        xs, ys = [x for x, _ in points], [y for _, y in points]
        if name not in systems:  # A guide, such as the diagonal of perfect probabilities.
            lines += axes.plot(xs, ys, color="0.6", linestyle="--", linewidth=0.8, zorder=1)
            continue
        number = systems.index(name)
        colour, marker = COLOURS[number % len(COLOURS)], "os^Dv"[number % 5]
        dashes = ("-", "--", ":")[number // len(COLOURS) % 3] if chart.kind == "lines" else "none"
        lines += axes.plot(xs, ys, color=colour, marker=marker, linestyle=dashes, markersize=3, linewidth=1)
    names = list(map(printable, chart.series))
    columns = 2 if max(map(len, names)) <= _LONGEST_PAIRED else 1
    axes.legend(lines, names, loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=columns, frameon=False)
