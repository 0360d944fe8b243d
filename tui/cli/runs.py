"""`propsuggest runs`"""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from propsuggest.tui.cli.options import Format, FormatOption, MeasureOption, StoreOption, TableOption, takes
from propsuggest.tui.cli.output import opened, print_report, say

if TYPE_CHECKING:
    from propsuggest.core.runs import Run
    from propsuggest.store.api import Store

app = typer.Typer(help="List, show, compare and export the runs that a store keeps.")

RunArgument = Annotated[
    int | None, typer.Argument(metavar="RUN", help="The run's number. By default the latest.")
]


def print_run(run: Run, format: Format, tables: list[str] | None, measure: str | None) -> None:
    from propsuggest.store.exports.formats import render_run
    from propsuggest.store.reports.run_report import run_report

    if format is Format.table:
        print_report(run_report(run, tables, measure))
    else:
        sys.stdout.write(render_run(run, format, tables, measure))


def say_kept(runs: list[Run], store: Store, named: Path | None) -> None:
    """How to see these runs again. One that had to be kept elsewhere has had a note of its own."""
    there = {(entry.id, entry.created) for entry in store.runs.entries()}
    if kept := [str(run.id) for run in runs if (run.id, run.created) in there]:
        show = ["propsuggest", "runs", "show", kept[-1], *(["--store", str(named)] if named else [])]
        say(f"Kept as run {', '.join(kept)}. For the full report: {shlex.join(show)}")


@app.callback(invoke_without_command=True)
def _bare(context: typer.Context, store: StoreOption = None, format: FormatOption = Format.table) -> None:
    if context.invoked_subcommand is None:
        list_runs(store, format)
    else:
        chosen = {} if format is Format.table else {"format": format.value}
        context.default_map = {context.invoked_subcommand: {"store": store} | chosen}


@app.command("list")
def list_runs(store: StoreOption = None, format: FormatOption = Format.table) -> None:
    """List the runs, the latest first."""
    from propsuggest.store.reports.report import Cell, Report, Table

    rows: list[list[Cell]] = []
    for entry in opened(store).runs.entries():
        kind, seed = ", ".join([entry.kind, *entry.origin.caveats]), str(entry.origin.seed)
        best, figure = next(iter(entry.figures.items()))
        rows.append(
            [
                entry.id,
                entry.created,
                kind,
                entry.cases,
                seed,
                len(entry.figures),
                best,
                entry.measure,
                figure,
            ]
        )
    if not rows:
        say("No runs yet. Make one with `propsuggest evaluate`.")
    columns = ["run", "made", "kind", "cases", "seed", "systems", "best", "by", "figure"]
    print_report(Report("", [], [Table("runs", "", columns, rows)]), format)


@app.command()
def show(
    run: RunArgument = None,
    store: StoreOption = None,
    format: FormatOption = Format.table,
    table: TableOption = None,
    measure: MeasureOption = None,
) -> None:
    """Show a run's measures, tests and breakdowns."""
    print_run(opened(store).runs.load(run), format, table, measure)


@app.command()
def compare(
    first: Annotated[int, typer.Argument(help="The run to compare with.")],
    second: Annotated[int, typer.Argument(help="The run whose change is shown.")],
    store: StoreOption = None,
    format: FormatOption = Format.table,
    measure: MeasureOption = None,
) -> None:
    """Compare two runs, with a paired test if they have the same cases."""
    from propsuggest.store.reports.comparison import comparison_report

    runs = opened(store).runs
    print_report(comparison_report(runs.load(first), runs.load(second), measure), format)


@app.command()
def export(
    output: Annotated[Path, takes("FILE", "Where to write; for trec, a folder.")],
    run: RunArgument = None,
    store: StoreOption = None,
    format: Annotated[
        str | None, takes("NAME", "html, csv, json, markdown, latex or trec. By default the suffix tells.")
    ] = None,
    table: TableOption = None,
    measure: MeasureOption = None,
) -> None:
    """Write a run to a file. `--table items` gives the results for each item."""
    from propsuggest.store.exports.formats import export_run

    export_run(opened(store).runs.load(run), output, format and format.lower(), table, measure)
    say(f"Wrote {output}.")
