"""`propsuggest export`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from propsuggest.tui.cli.options import StoreOption, takes
from propsuggest.tui.cli.output import opened, say

app = typer.Typer(help="Write a store's contents for other programs.", no_args_is_help=True)


@app.command()
def rules(
    output: Annotated[Path, takes("FILE", "A plain CSV file, or - to print it.")],
    store: StoreOption = None,
    min_probability: Annotated[float, takes("P", "Keep the rules above this.")] = 0.01,
) -> None:
    """Write the rules as the wbs_propertypairs table that the PropertySuggester extension imports."""
    from propsuggest.store.exports.propertypairs import export_rules

    source = opened(store)
    printed = str(output) == "-"
    written = export_rules(source.path, sys.stdout if printed else output, min_probability)
    caveats = f" The store is {' and '.join(source.summary.caveats)}." if source.summary.caveats else ""
    say(f"Wrote {written:,} rules to {'standard output' if printed else output}.{caveats}")


@app.command()
def judgements(
    output: Annotated[Path, takes("FILE", "A CSV file.")],
    store: StoreOption = None,
) -> None:
    """Write the marks that editors gave on the app's Judge screen."""
    from propsuggest.store.exports.judgements import export_judgements

    say(f"Wrote {export_judgements(opened(store), output):,} judgements to {output}.")
