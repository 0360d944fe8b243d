"""The `propsuggest-tui` command."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from propsuggest.core.errors import UsageError
from propsuggest.tui.cli.editing import WikiOption
from propsuggest.tui.cli.options import ParamOption, RankerOption, parameters
from propsuggest.tui.cli.running import run

command = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@command.command(context_settings={"help_option_names": ["-h", "--help"]})
def launch(
    store: Annotated[
        Path | None, typer.Argument(metavar="STORE", help="The store. Without one, the synthetic sample.")
    ] = None,
    ranker: RankerOption = None,
    param: ParamOption = None,
    wiki: WikiOption = None,
) -> None:
    """Open the app, which shows rankers side by side, replays, evaluates and judges them."""
    # Importing makes many objects that live for good, and the collector would walk them again and again.
    gc.disable()
    from propsuggest.core.rankers.choice import choose
    from propsuggest.core.rankers.registry import built_in
    from propsuggest.store.api import open_store
    from propsuggest.store.lookup.wiki import Wiki

    choices = choose(ranker or (built_in() if param else []), parameters(param))
    opened = None if store is None else open_store(store, wiki=wiki)
    if wiki:
        Wiki(wiki)
    if opened and ranker:
        for choice in choices:
            opened.corpus.require(choice.factory.needs, f"The ranker {choice.name}")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("The app needs a terminal. In a script or a pipe, use `propsuggest`.")
    # A key waits for the next frame, and for any thread that is loading a ranker. Both waits get short.
    os.environ.setdefault("TEXTUAL_FPS", "240")
    sys.setswitchinterval(0.001)
    from propsuggest.tui.app import Propsuggest

    app = Propsuggest(opened, choices, shown=bool(ranker), wiki=wiki)
    gc.freeze()
    gc.enable()
    app.run()
    if app.command:
        print(app.command)
    raise typer.Exit(app.return_code or 0)


def main() -> None:
    run(command)
