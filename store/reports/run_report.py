"""The report of a run, with the tables that were asked for."""

from collections.abc import Sequence
from functools import partial

from propsuggest.core.errors import UsageError
from propsuggest.core.runs import Run
from propsuggest.store.reports.kinds import Builder, kind_of
from propsuggest.store.reports.report import Report
from propsuggest.store.reports.run_tables import figures_table, measures_table, pairs_table

BRIEF = ("measures", "seeds", "significance", "lists", "twins", "calibration", "cost")
FULL = (*BRIEF, "classes", "sizes", "properties")


def _builders(run: Run) -> dict[str, Builder]:
    return {
        "measures": measures_table,
        "significance": partial(pairs_table, neighbours=True),
        "pairs": pairs_table,
        "figures": figures_table,
        **kind_of(run).tables,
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
    kind = kind_of(run)
    named = tables and not set(BRIEF) <= set(tables)
    empty = [f"The table {t.key} has no rows. {t.note}".strip() for t in built if named and t not in filled]
    return Report(title, kind.notes(run) + empty, filled, kind.charts(run))
