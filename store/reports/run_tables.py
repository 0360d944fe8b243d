"""The tables that any run has, whatever its kind."""

from collections.abc import Callable
from itertools import pairwise

from propsuggest.core.runs import Origin, Run
from propsuggest.core.significance import compare, estimates
from propsuggest.core.text import counted
from propsuggest.store.reports.kinds import kind_of
from propsuggest.store.reports.report import Cell, PValue, Table

_FULL_LIST = 6.95
"""What rounds to seven."""


def measures_table(run: Run, measure: str) -> Table:
    names = list(dict.fromkeys([*run.headline, measure]))
    figures = estimates(run, names)
    rows: list[list[Cell]] = [[system, *figures[system].values()] for system in run.standings(measure)]
    caveats = "".join(f", {caveat} data" for caveat in run.typed(Origin).caveats)
    # Where statements are completed, a row is an item's mean over many cases.
    title = f"Measures on {counted(run.size, 'item' if 'questions' in run.cases else 'case')}{caveats}"
    return Table(
        "measures",
        title,
        [kind_of(run).system, *names],
        rows,
        "With 95% bootstrap intervals." + _short_lists(run),
        kind_of(run).digits,
    )


def _short_lists(run: Run) -> str:
    """A table is often shown alone, and precision favours a list that is cut short."""
    lengths = {name: s.parts["length"].mean() for name, s in run.systems.items() if "length" in s.parts}
    short = ", ".join(f"{name} {length:.1f}" for name, length in lengths.items() if length < _FULL_LIST)
    return f" Lists of 7 were not full; their mean length: {short}." if short else ""


def pairs_table(run: Run, measure: str, *, neighbours: bool = False) -> Table:
    wanted = set(pairwise(run.standings(measure)))
    rows: list[list[Cell]] = [
        [c.better, c.worse, c.difference, PValue(c.mann_whitney), PValue(c.wilcoxon)]
        for c in compare(run, measure)
        if not neighbours or (c.better, c.worse) in wanted
    ]
    return Table(
        "significance" if neighbours else "pairs",
        f"{f'Each {kind_of(run).system} against the next' if neighbours else 'Every pair'}, by {measure}",
        [kind_of(run).system, "against", "difference", "Mann-Whitney p", "Wilcoxon p"],
        rows,
        "Both tests are two-sided. Wilcoxon's is paired, and Holm-corrected over all pairs.",
        kind_of(run).digits,
    )


def figures_table(run: Run, measure: str) -> Table:
    figures = run.figures()
    rows: list[list[Cell]] = [
        [m.name, *(figures[system][m.name] for system in run.systems)] for m in run.measures
    ]
    return Table("figures", "Every measure", ["measure", *run.systems], rows, digits=kind_of(run).digits)


def cases_table(run: Run, describe: dict[str, Callable[[int], str]]) -> Table:
    """A row for each system and case, with every per-case value that the run keeps."""
    shared = [[*map(describe.get(name, lambda v: v), values.tolist())] for name, values in run.cases.items()]
    parts = [name for name, values in next(iter(run.systems.values())).parts.items() if values.ndim == 1]
    rows: list[list[Cell]] = [
        [name, *row]
        for name, system in run.systems.items()
        for row in zip(*shared, *(system.parts[part].tolist() for part in parts), strict=True)
    ]
    return Table(
        "items",
        "Results for each case",
        [kind_of(run).system, *run.cases, *parts],
        rows,
        digits=kind_of(run).digits,
    )
