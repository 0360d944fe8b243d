"""`propsuggest evaluate`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from propsuggest.core.errors import RankerError, UsageError
from propsuggest.tui.cli import controls
from propsuggest.tui.cli.options import (
    Format,
    FormatOption,
    MeasureOption,
    RankerOption,
    StoreOption,
    TableOption,
    parameters,
    takes,
)
from propsuggest.tui.cli.output import opened, progress_bar
from propsuggest.tui.cli.runs import print_run, say_kept


def evaluate(
    store: StoreOption = None,
    ranker: RankerOption = None,
    target: controls.TargetOption = "property",
    protocol: Annotated[
        str | None, takes("NAME", "history, later, leave-one-out, or by default reconstruction.")
    ] = None,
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
    predictions: Annotated[
        list[str] | None,
        takes(
            "NAME=FILE", "An outside system's TREC run on the cases of `export cases`. Repeat it for more."
        ),
    ] = None,
    paper: Annotated[
        bool, typer.Option("--paper", help="Run the 2016 paper's experiment, beside its published figures.")
    ] = False,
    param: Annotated[
        list[str] | None,
        takes("NAME=VALUE", "A parameter, or RANKER.NAME=VALUE. Several values give a variant each."),
    ] = None,
    format: FormatOption = Format.table,
    table: TableOption = None,
    measure: MeasureOption = None,
    output: Annotated[
        Path | None, takes("FILE", "Also write the report: .html, .csv, .json, .md or .tex.")
    ] = None,
) -> None:
    """Measure rankers on held-out items, and keep the run. Without --ranker, all that are built in."""
    from propsuggest.core.evaluation.protocols.registry import protocol_for, protocol_named
    from propsuggest.core.evaluation.published import ITEMS, TABLE_2
    from propsuggest.core.evaluation.settings import CorpusOrigin, Settings
    from propsuggest.core.evaluation.splits import sizes
    from propsuggest.store.experiments.controls import choices_for, settings_from
    from propsuggest.store.exports.files import check_output
    from propsuggest.store.exports.formats import export_run, format_of
    from propsuggest.store.reports.run_report import BRIEF, FULL, check_request

    settings = Settings(protocol_for(target, protocol, later), items, split=split)
    formats = [format.value, *([] if output is None else [format_of(output)])]
    for each in formats:
        check_request(protocol_named(settings.protocol).blank_run(), table, measure, each)
    if paper and settings.protocol != "reconstruction":
        raise UsageError(
            "The paper's experiment is the reconstruction protocol. Leave out --protocol or --paper."
        )
    files = _files(predictions)
    if output is not None:
        check_output(output, test_items, *files.values())
    source = opened(store)
    settings = settings_from(
        source.experiments,
        target=target,
        protocol=protocol,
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
    if paper:
        ranker = [*TABLE_2, *(ranker or ())]
        if items is None and not settings.only:
            settings = replace(settings, items=min(ITEMS, sizes(source.experiments.protocol(settings))[1]))
    choices = choices_for(settings, ranker, _grid(param), bool(files))
    with progress_bar() as progress:
        run = source.experiments.run_and_keep(choices, settings, progress, files)

    def tables(format: str) -> list[str]:
        usual = {"table": BRIEF, "csv": ()}.get(format, FULL)
        return table or [*usual, *(["paper"] if paper else [])]

    say_kept([run], source, store)
    # The file comes first, since a pipe may close; if it fails, the result is still printed.
    try:
        if output is not None:
            export_run(run, output, tables=tables(formats[1]), measure=measure)
    finally:
        print_run(run, format, tables(format), measure)
    if failed := run.typed(CorpusOrigin).failed:
        raise RankerError(f"{' and '.join(failed)} failed, as noted above. Correct that and evaluate again.")


def _grid(pairs: list[str] | None) -> dict[str, object]:
    from propsuggest.core.evaluation.grid import Several

    given: dict[str, Several] = {}
    for pair in pairs or ():
        ((name, value),) = parameters([pair]).items()
        given.setdefault(name, Several()).append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in given.items()}


def _files(predictions: list[str] | None) -> dict[str, str]:
    files: dict[str, str] = {}
    for pair in predictions or ():
        name, _, file = (part.strip() for part in pair.partition("="))
        if not file:
            raise UsageError(f"--predictions {pair} needs a name and a file. Write --predictions NAME=FILE.")
        if name in files:
            raise UsageError(f"Two sets of predictions are called {name}. Give each a name of its own.")
        files[name] = file
    return files
