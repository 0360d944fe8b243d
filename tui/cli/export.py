"""`propsuggest export`"""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from propsuggest.core.text import counted
from propsuggest.tui.cli import controls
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
    say(f"Wrote {counted(written, 'rule')} to {'standard output' if printed else output}.{caveats}")


@app.command()
def cases(
    output: Annotated[Path, takes("FOLDER", "Where to write train.tsv and cases.jsonl.")],
    store: StoreOption = None,
    protocol: Annotated[str | None, takes("NAME", "history, later, or by default leave-one-out.")] = None,
    later: controls.LaterOption = None,
    items: controls.ItemsOption = None,
    seed: controls.SeedOption = None,
    draw_seed: controls.DrawSeedOption = None,
    split: controls.SplitOption = "test",
    show_classes: controls.ShowClassesOption = False,
    test_items: controls.TestItemsOption = None,
    shown: controls.ShownOption = None,
    without: controls.WithoutOption = None,
    train_fraction: controls.TrainFractionOption = None,
) -> None:
    """Write an evaluation's training items and cases, for a system that `evaluate --predictions` scores."""
    from propsuggest.store.experiments.controls import settings_from
    from propsuggest.store.experiments.reruns import command_of
    from propsuggest.store.exports.cases import export_cases

    source = opened(store)
    settings = settings_from(
        source.experiments,
        protocol=protocol or (None if later else "leave-one-out"),
        items=items,
        seed=controls.seeds(seed),
        split=split,
        show_classes=show_classes,
        later=later,
        draw_seed=draw_seed,
        test_items=test_items,
        shown=shown,
        without=without or (),
        train_fraction=train_fraction,
    )
    training, asked = export_cases(source.experiments.prepare(settings), output.expanduser())
    written = f"{counted(training, 'training item')} and {counted(asked, 'case')}"
    say(f"Wrote {written} to {shlex.quote(str(output))}.")
    if settings.protocol == "history":
        say("Answer each case alone: it gives away the answer to the step before it.")
    if source.summary.sample != source.summary.items and settings.train_fraction is None:
        say("Rankers also count the items outside the sample. For equal terms, add --train-fraction 1.")
    say(f"To score a TREC run: {command_of(source, [], settings)} --predictions NAME=FILE")


@app.command()
def judgements(
    output: Annotated[Path, takes("FILE", "A CSV file.")],
    store: StoreOption = None,
) -> None:
    """Write the marks that editors gave on the app's Judge screen."""
    from propsuggest.store.exports.judgements import export_judgements

    say(f"Wrote {counted(export_judgements(opened(store), output), 'judgement')} to {output}.")
