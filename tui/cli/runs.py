"""`propsuggest runs`"""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from propsuggest.core.errors import PropsuggestError, UsageError
from propsuggest.tui.cli.options import Format, FormatOption, MeasureOption, StoreOption, TableOption, takes
from propsuggest.tui.cli.output import opened, print_report, say

if TYPE_CHECKING:
    from propsuggest.core.runs import Run
    from propsuggest.store.api import Store
    from propsuggest.store.sqlite.runs import Runs

app = typer.Typer(help="List, show, compare, export and delete the runs that a store keeps.")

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


def _runs(store: Path | None) -> Runs:
    # The default store also keeps runs on real data, so each run says for itself what it was made on.
    return opened(store, "the runs kept in {path}").runs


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
    from propsuggest.store.reports.run_list import list_report

    unreadable: list[PropsuggestError] = []
    entries = _runs(store).entries(unreadable.append)
    for error in unreadable:
        say(f"Note: {error}")
    if not entries and not unreadable:
        say("No runs yet. Make one with `propsuggest evaluate`.")
    print_report(list_report(entries), format)


@app.command()
def show(
    run: RunArgument = None,
    store: StoreOption = None,
    format: FormatOption = Format.table,
    table: TableOption = None,
    measure: MeasureOption = None,
) -> None:
    """Show a run's measures, tests and breakdowns."""
    print_run(_runs(store).load(run), format, table, measure)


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

    runs = _runs(store)
    print_report(comparison_report(runs.load(first), runs.load(second), measure), format)


@app.command()
def export(
    output: Annotated[Path, takes("FILE", "Where to write; for trec, a folder.")],
    run: RunArgument = None,
    store: StoreOption = None,
    format: Annotated[
        str | None,
        takes("NAME", "html, csv, json, markdown, latex, svg, pdf or trec. By default the suffix tells."),
    ] = None,
    table: TableOption = None,
    measure: MeasureOption = None,
    figure: Annotated[
        str | None,
        takes("NAME", "For svg and pdf: hit, recall, precision, mrr, reconstruction, reliability or sizes."),
    ] = None,
) -> None:
    """Write a run to a file. `--table items` gives the results for each item."""
    from propsuggest.store.exports.figures import FIGURE_FORMATS
    from propsuggest.store.exports.formats import export_run, format_of

    format = format.lower() if format else format_of(output)
    if table and format in FIGURE_FORMATS:
        raise UsageError(
            f"A {format.upper()} file holds a figure. Write tables to .tex, or leave out --table."
        )
    export_run(_runs(store).load(run), output, format, table, measure, figure)
    say(f"Wrote {output}.")


@app.command()
def delete(
    runs: Annotated[list[int], typer.Argument(metavar="RUN...", help="The runs' numbers.")],
    store: StoreOption = None,
) -> None:
    """Delete runs from the store, for good."""
    _runs(store).delete(*runs)
    say(f"Deleted run {', '.join(map(str, dict.fromkeys(runs)))}.")
