"""The formats in which reports and runs leave the store."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.runs import Origin, Run
from propsuggest.core.text import printable
from propsuggest.store.exports.delimited import to_csv
from propsuggest.store.exports.figures import FIGURE_FORMATS, chosen_chart, export_figure
from propsuggest.store.exports.files import replacing
from propsuggest.store.exports.html import to_html
from propsuggest.store.exports.latex import to_latex
from propsuggest.store.exports.markdown import to_markdown
from propsuggest.store.exports.marks import marked
from propsuggest.store.exports.trec import export_trec
from propsuggest.store.reports.evaluation_tables import learned_from
from propsuggest.store.reports.kinds import kind_of
from propsuggest.store.reports.report import Cell, Report, Table
from propsuggest.store.reports.run_report import check_request, run_report

FORMATS = {
    "html": ".html",
    "csv": ".csv",
    "json": ".json",
    "markdown": ".md",
    "latex": ".tex",
    **FIGURE_FORMATS,
    "trec": "",
}
"""With each one's usual suffix. TREC files go into a folder."""


def to_json(report: Report, **more: Any) -> str:
    flat = (table.flattened() for table in report.tables)
    tables = {t.key: [dict(zip(t.columns, row, strict=True)) for row in t.rows] for t in flat}
    return (
        json.dumps(more | {"title": report.title, "notes": report.notes, "tables": tables}, indent=1) + "\n"
    )


_RENDERERS: dict[str, Callable[[Report], str]] = {
    "html": lambda report: "\n".join(map(printable, to_html(report).split("\n"))),
    "csv": to_csv,
    "json": to_json,
    "markdown": to_markdown,
    "latex": to_latex,
}


def render(report: Report, format: str) -> str:
    if format not in _RENDERERS:
        raise UsageError(f"This cannot be written as {format}. Choose one of: {', '.join(_RENDERERS)}.")
    return _RENDERERS[format](report)


def render_run(
    run: Run, format: str, tables: Sequence[str] | None = None, measure: str | None = None, stem: str = ""
) -> str:
    """`stem`, of the file's name, goes into LaTeX's labels, so that a paper can input several files."""
    tables = [tables] if isinstance(tables, str) else tables
    name = check_request(run, tables, measure, format)
    if format == "csv" and tables and tables[0] == "classes":
        tables = ["all-classes"]
    report = run_report(run, tables or (["measures"] if format == "csv" else None), measure)
    if format == "csv":
        report = replace(report, tables=[_standing_alone(report.tables[0], run)])
    if format == "latex":
        return to_latex(replace(report, tables=[marked(table, run, name) for table in report.tables]), stem)
    if format != "json":
        return render(report, format)
    details = {name: system.details for name, system in run.systems.items()}
    facts = {"items": run.size, "rankers": run.figures(), "run": run.id, "kind": run.kind}
    return to_json(report, **facts, settings=run.settings, details=details)


def _standing_alone(table: Table, run: Run) -> Table:
    """CSV has no place for a report's notes, so what is needed to read a figure goes in each row."""
    facts: dict[str, Callable[[list[Cell]], Cell]] = {"cases": lambda _: run.size}
    if caveats := " ".join(run.typed(Origin).caveats):
        facts["data"] = lambda _: caveats
    if table.key == "measures" and run.kind in PROTOCOLS:
        facts["learned from"] = lambda row: learned_from(run.systems[str(row[0])])
    if "twin" in run.cases and table.key == "measures":
        facts["cases with a twin"] = lambda _: int(run.cases["twin"].sum())
    if table.key == "measures" and all("length" in system.parts for system in run.systems.values()):
        for part, heading in (("length", "mean length"), ("empty", "no candidate")):
            facts[heading] = partial(_mean_of, run, part)
    rows = [[*row, *(fact(row) for fact in facts.values())] for row in table.rows]
    return replace(table, columns=[*table.columns, *facts], rows=rows)


def _mean_of(run: Run, part: str, row: list[Cell]) -> float:
    return float(run.systems[str(row[0])].parts[part].mean())


def format_of(path: Path) -> str:
    for format, suffix in FORMATS.items():
        if suffix and path.suffix.lower() == suffix:
            return format
    suffixes = ", ".join(filter(None, FORMATS.values()))
    raise UsageError(
        f"The name {path.name!r} does not tell the format. End it in one of {suffixes}, or name one."
    )


def export_run(
    run: Run,
    path: str | Path,
    format: str | None = None,
    tables: Sequence[str] | None = None,
    measure: str | None = None,
    figure: str | None = None,
) -> None:
    """Write a run's report, in the format that the file's suffix implies unless one is named.

    SVG and PDF hold one figure and no table.
    """
    path, kind = Path(path).expanduser(), kind_of(run)
    format = format or format_of(path)
    if format not in FORMATS:
        raise UsageError(f"This cannot be written as {format}. Choose one of: {', '.join(FORMATS)}.")
    if format in FIGURE_FORMATS:
        chart = chosen_chart(kind.charts(run), figure, check_request(run, None, measure))
        export_figure(chart, path, format, run)
        return
    if figure is not None:
        raise UsageError("A figure goes in a file of its own. End its name in .svg or .pdf.")
    if format == "trec":
        export_trec(run, path)
        return
    text = render_run(run, format, tables, measure, path.stem)
    with replacing(path) as file:
        file.write(text)
