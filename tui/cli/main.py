"""The `propsuggest` command."""

from typing import Annotated

import typer

from propsuggest.tui.cli import (
    build,
    challenge,
    evaluate,
    export,
    info,
    rankers,
    review,
    runs,
    serve,
    suggest,
)
from propsuggest.tui.cli.running import run

app = typer.Typer(
    name="propsuggest",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(asked: bool) -> None:
    if asked:
        from propsuggest.store.home import product_version

        print(f"propsuggest {product_version()}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Suggest the properties that a Wikidata item is missing, and compare rankers.

    `propsuggest-tui` opens the app.
    """


app.command()(build.build)
app.command()(info.info)
app.command()(suggest.suggest)
app.command()(review.review)
app.command()(evaluate.evaluate)
app.command()(serve.serve)
app.command()(rankers.rankers)
app.add_typer(runs.app, name="runs")
app.add_typer(challenge.app, name="challenge")
app.add_typer(export.app, name="export")


def main() -> None:
    run(app)
