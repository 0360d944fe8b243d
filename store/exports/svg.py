"""Charts as inline SVG, so that a report needs no script and no network."""

from html import escape
from math import ceil, floor, log10

from propsuggest.store.reports.report import Chart

_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 520, 320, 60, 16, 12, 44
# Okabe and Ito's colours. Dashes and markers tell series apart as well.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
_DASHES = ("none", "6 3", "2 3")
_MARKERS = ("M-3-3h6v6h-6z", "M0-4l4 7h-8z", "M0-4l4 4-4 4-4-4z", "M0 4l4-7h-8z", "M-3 0a3 3 0 1 0 0-.01z")


class _Axis:
    def __init__(self, values: list[float], start: float, end: float) -> None:
        low, high = min(values), max(values)
        rough = (high - low or abs(high) or 1) / 6
        power = 10.0 ** floor(log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        first = floor(low / step)
        self.ticks = [n * step for n in range(first, max(first + 1, ceil(high / step)) + 1)]
        self._start, self._scale = start, (end - start) / (self.ticks[-1] - self.ticks[0])

    def __call__(self, value: float) -> float:
        return round(self._start + (value - self.ticks[0]) * self._scale, 1)


def figure(chart: Chart) -> str:
    xs, ys = (
        list(values) for values in zip(*(p for series in chart.series.values() for p in series), strict=True)
    )
    bars = chart.kind == "bars"
    x = _Axis([min(xs) - 1, max(xs) + 1] if bars else xs, _LEFT, _WIDTH - _RIGHT)
    y = _Axis([0, *ys] if bars else ys, _HEIGHT - _BOTTOM, _TOP)
    shapes = _frame(chart, x, y)
    legend = []
    for number, (name, points) in enumerate(chart.series.items()):
        if bars:
            stroke = f'stroke="{COLOURS[0]}" stroke-width="{max(1, 0.8 * (x(1) - x(0))):.1f}"'
            shapes += [f'<path d="M{x(a)} {y(0)}V{y(b)}" {stroke}/>' for a, b in points]
            continue
        placed = [(x(a), y(b), f"{name}: {a:.4g}, {b:.4g}") for a, b in points]
        shapes.append(_series(number, placed, joined=chart.kind == "lines"))
        key = _series(number, [(-9, 6, ""), (14, 6, ""), (37, 6, "")], joined=chart.kind == "lines")
        legend.append(f'<span><svg width="28" height="12">{key}</svg> {escape(name)}</span>')
    return (
        f"<figure><figcaption>{escape(chart.title)}</figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{escape(chart.title)}">'
        f'{"".join(shapes)}</svg><p class="key">{" ".join(legend)}</p></figure>'
    )


def _frame(chart: Chart, x: _Axis, y: _Axis) -> list[str]:
    def text(a: float, b: float, content: str, anchor: str = "middle", turn: int = 0) -> str:
        place = f"translate({a} {b}) rotate({turn})"
        return f'<text transform="{place}" text-anchor="{anchor}">{escape(content)}</text>'

    return [
        *(f'<path class="grid" d="M{_LEFT} {y(tick)}H{_WIDTH - _RIGHT}"/>' for tick in y.ticks),
        *(text(_LEFT - 6, y(tick) + 4, f"{tick:,g}", "end") for tick in y.ticks),
        *(text(x(tick), _HEIGHT - _BOTTOM + 16, f"{tick:,g}") for tick in x.ticks),
        text((_LEFT + _WIDTH - _RIGHT) / 2, _HEIGHT - 8, chart.x_label),
        text(14, (_TOP + _HEIGHT - _BOTTOM) / 2, chart.y_label, turn=-90),
    ]


def _series(number: int, points: list[tuple[float, float, str]], *, joined: bool) -> str:
    colour, marker = COLOURS[number % len(COLOURS)], _MARKERS[number % len(_MARKERS)]
    dashes = _DASHES[number // len(COLOURS) % len(_DASHES)]
    through = " ".join(f"{a},{b}" for a, b, _ in points)
    line = f'<polyline points="{through}" fill="none" stroke="{colour}" stroke-dasharray="{dashes}"/>'
    marks = (
        f'<path d="{marker}" transform="translate({a} {b})" fill="{colour}">'
        f"<title>{escape(tip)}</title></path>"
        for a, b, tip in points
    )
    return (line if joined else "") + "".join(marks)
