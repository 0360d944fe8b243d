"""The report of a run, with the tables that were asked for."""

from collections.abc import Callable, Sequence
from functools import partial

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.loop import PROTOCOLS
from propsuggest.core.runs import Run
from propsuggest.store.exports import evaluation_tables as evaluation
from propsuggest.store.exports.report import Report, Table
from propsuggest.store.exports.run_tables import cases_table, figures_table, measures_table, pairs_table

BRIEF = ("measures", "significance", "cost")
FULL = (*BRIEF, "classes", "sizes", "properties")


def _builders(run: Run) -> dict[str, Callable[[Run, str], Table]]:
    ranks_properties = run.kind in PROTOCOLS
    particular = {
        "classes": evaluation.classes_table,
        "sizes": evaluation.sizes_table,
        "properties": evaluation.properties_table,
        "cost": evaluation.cost_table,
        "paper": evaluation.paper_table,
    }
    return {
        "measures": measures_table,
        "significance": partial(pairs_table, neighbours=True),
        "pairs": pairs_table,
        "figures": figures_table,
        "items": lambda run, _: cases_table(run, evaluation.describers(run) if ranks_properties else {}),
        **(particular if ranks_properties else {}),
    }


def check_request(run: Run, tables: Sequence[str] | None, measure: str | None) -> str:
    """Refuse tables and measures that the run does not have, and give the measure to use."""
    known = _builders(run)
    if unknown := [key for key in tables or () if key not in known]:
        raise UsageError(f"This run has no table {unknown[0]!r}. It has: {', '.join(known)}.")
    return run.measure(measure or run.headline[0]).name


def run_report(run: Run, tables: Sequence[str] | None = None, measure: str | None = None) -> Report:
    """`measure` orders the systems and is the one that tests and breakdowns use."""
    builders, name = _builders(run), check_request(run, tables, measure)
    built = [builders[key](run, name) for key in tables or FULL if key in builders]
    filled = [table for table in built if table.rows] or built[:1]
    title = run.kind.capitalize() if run.id is None else f"Run {run.id}: {run.kind}"
    if run.kind in PROTOCOLS:
        return Report(title, evaluation.notes(run), filled, evaluation.charts(run))
    return Report(title, [", ".join(f"{key}: {value}" for key, value in run.settings.items())], filled)
