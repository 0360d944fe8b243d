"""The report of a run, with the tables that were asked for."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.loop import PROTOCOLS
from propsuggest.core.runs import Run
from propsuggest.store.exports import evaluation_tables as evaluation
from propsuggest.store.exports.report import Chart, Report, Table
from propsuggest.store.exports.run_tables import cases_table, figures_table, measures_table, pairs_table

BRIEF = ("measures", "significance", "cost")
FULL = (*BRIEF, "classes", "sizes", "properties")

Builder = Callable[[Run, str], Table]


class _Kind(NamedTuple):
    """What is particular to one kind of run."""

    tables: dict[str, Builder]
    notes: Callable[[Run], list[str]]
    charts: Callable[[Run], list[Chart]]


def _kind(run: Run) -> _Kind:
    if run.kind in PROTOCOLS:
        tables: dict[str, Builder] = {
            "classes": evaluation.classes_table,
            "sizes": evaluation.sizes_table,
            "properties": evaluation.properties_table,
            "cost": evaluation.cost_table,
            "paper": evaluation.paper_table,
            "items": lambda run, _: cases_table(run, evaluation.describers(run)),
        }
        return _Kind(tables, evaluation.notes, evaluation.charts)
    from propsuggest.store.challenge import tables as challenge

    tables = {"standings": challenge.standings_table, "items": lambda run, _: cases_table(run, {})}
    return _Kind(tables, lambda run: [*challenge.notes(run), challenge.CAVEAT], challenge.charts)


def _builders(run: Run) -> dict[str, Builder]:
    return {
        "measures": measures_table,
        "significance": partial(pairs_table, neighbours=True),
        "pairs": pairs_table,
        "figures": figures_table,
        **_kind(run).tables,
    }


def check_request(run: Run, tables: Sequence[str] | None, measure: str | None, format: str = "") -> str:
    """Refuse tables and measures that the run does not have, and give the measure to use."""
    if format == "csv" and tables and len(tables) > 1:
        raise UsageError("A CSV file holds one table. Export them one at a time.")
    known = _builders(run)
    if unknown := [key for key in tables or () if key not in known]:
        raise UsageError(f"This run has no table {unknown[0]!r}. It has: {', '.join(known)}.")
    return run.measure(measure or run.headline[0]).name


def run_report(run: Run, tables: Sequence[str] | None = None, measure: str | None = None) -> Report:
    """`measure` orders the systems and is the one that tests and breakdowns use."""
    builders, name = _builders(run), check_request(run, tables, measure)
    built = [builders[key](run, name) for key in tables or ("standings", *FULL) if key in builders]
    filled = [table for table in built if table.rows] or built[:1]
    title = run.kind.capitalize() if run.id is None else f"Run {run.id}: {run.kind}"
    kind = _kind(run)
    return Report(title, kind.notes(run), filled, kind.charts(run))
