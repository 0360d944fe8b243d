"""`propsuggest review`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from propsuggest.core.errors import UsageError
from propsuggest.tui.cli.editing import AllOption, HideOption, WikiOption, opened_with, say_held
from propsuggest.tui.cli.options import ParamOption, StoreOption, parameters, takes
from propsuggest.tui.cli.output import progress_bar, say


class WorklistFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    html = "html"
    wikitable = "wikitable"


def review(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE",
            help="An id, a list of ids, a query's CSV, or what `build` reads; - is standard input. "
            "Without one, the store's own items.",
        ),
    ] = None,
    store: StoreOption = None,
    classes: Annotated[
        list[str] | None,
        typer.Option(
            "--class", metavar="CLASS", help="Only these items: Q5, human or P106=Q82955. Repeat it for more."
        ),
    ] = None,
    limit: Annotated[int, takes("N", "How many of the neediest to list.", min=1)] = 1000,
    odd: Annotated[bool, typer.Option("--odd", help="Only items with something odd, oddest first.")] = False,
    top: Annotated[int, takes("N", "How many missing properties an item gets.", min=1)] = 7,
    all: AllOption = False,
    hide: HideOption = None,
    wiki: WikiOption = None,
    ranker: Annotated[str, takes("NAME", "The ranker that says what is missing.")] = "neural",
    param: ParamOption = None,
    skip_broken: Annotated[bool, typer.Option("--skip-broken", help="Pass over broken lines.")] = False,
    allow_partial: Annotated[
        bool, typer.Option("--allow-partial", help="Review what there is of a source that is cut off.")
    ] = False,
    format: Annotated[
        WorklistFormat | None,
        typer.Option(
            "--format", case_sensitive=False, help="By default a table, or as --output's name says."
        ),
    ] = None,
    output: Annotated[Path | None, takes("FILE", "Write the list to this file.")] = None,
) -> None:
    """List items, the neediest first, with what each most likely lacks and what looks out of place."""
    from propsuggest.store.exports.files import check_output
    from propsuggest.store.exports.worklist import export_worklist, format_of, render_worklist

    written_as = format.value if format else format_of(output) if output else "table"
    if output:
        if written_as == "table":
            raise UsageError("A table is for the terminal. Choose another --format, or leave out --output.")
        check_output(output, store, *(sources or ()))
    source = opened_with(store, wiki)
    with progress_bar() as progress:
        worklist = source.review(
            sources or (),
            classes=classes or (),
            limit=limit,
            odd=odd,
            top=top,
            all=all,
            hide=hide or (),
            ranker=ranker,
            params=parameters(param),
            skip_broken=skip_broken,
            allow_partial=allow_partial,
            progress=progress,
        )
    if output:
        export_worklist(worklist, output, written_as)
        say(f"Wrote {output}: {worklist.title}.")
    elif written_as == "table":
        from propsuggest.tui.cli.worklist_table import print_worklist

        print_worklist(worklist)
    else:
        sys.stdout.write(render_worklist(worklist, written_as))
        sys.stdout.flush()
        if len(worklist) == limit < worklist.reviewed:
            say(f"Note: {worklist.title}. --limit lists more.")
    for note in worklist.notes:
        say(f"Note: {note}")
    say_held(source, worklist.held)
