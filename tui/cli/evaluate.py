"""`propsuggest evaluate`"""

from pathlib import Path
from typing import Annotated

import typer

from propsuggest.core.errors import RankerError, UsageError
from propsuggest.tui.cli.options import (
    Format,
    FormatOption,
    MeasureOption,
    ParamOption,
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
    protocol: Annotated[
        str | None, takes("NAME", "history, later, leave-one-out, or by default reconstruction.")
    ] = None,
    later: Annotated[
        Path | None, takes("FILE", "A later store: measure on what the items gained in it.")
    ] = None,
    items: Annotated[
        int | None, takes("N", "Test items. By default 10,000, or a fifth of those that are eligible.")
    ] = None,
    seed: Annotated[int, takes("N", "The same seed gives the same figures.")] = 0,
    split: Annotated[str, takes("NAME", "test, or validation for tuning.")] = "test",
    show_classes: Annotated[
        bool, typer.Option("--show-classes", help="Never hide the classifying properties.")
    ] = False,
    paper: Annotated[
        bool, typer.Option("--paper", help="Run the 2016 paper's experiment, beside its published figures.")
    ] = False,
    param: ParamOption = None,
    format: FormatOption = Format.table,
    table: TableOption = None,
    measure: MeasureOption = None,
    output: Annotated[
        Path | None, takes("FILE", "Also write the report: .html, .csv, .json, .md or .tex.")
    ] = None,
) -> None:
    """Measure rankers on held-out items, and keep the run. Without --ranker, all that are built in."""
    from propsuggest.core.evaluation.protocols.registry import protocol_named
    from propsuggest.core.evaluation.published import ITEMS, TABLE_2
    from propsuggest.core.evaluation.settings import CorpusOrigin, Settings
    from propsuggest.core.evaluation.splits import sizes
    from propsuggest.store.exports.files import check_output
    from propsuggest.store.exports.formats import export_run, format_of
    from propsuggest.store.reports.run_report import BRIEF, FULL, check_request

    settings = Settings(protocol or ("later" if later else Settings.protocol), items, seed, split)
    formats = [format.value, *([] if output is None else [format_of(output)])]
    for each in formats:
        check_request(protocol_named(settings.protocol).blank_run(), table, measure, each)
    if paper and settings.protocol != "reconstruction":
        raise UsageError(
            "The paper's experiment is the reconstruction protocol. Leave out --protocol or --paper."
        )
    if output is not None:
        check_output(output)
    source = opened(store)
    if paper:
        ranker = [*TABLE_2, *(ranker or ())]
        items = min(ITEMS, sizes(source.experiments.protocol(settings))[1]) if items is None else items
    with progress_bar() as progress:
        run = source.evaluate(
            ranker,
            protocol=protocol,
            items=items,
            seed=seed,
            split=split,
            show_classes=show_classes,
            later=later,
            params=parameters(param),
            progress=progress,
        )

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
