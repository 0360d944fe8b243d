"""`propsuggest build`"""

from pathlib import Path
from typing import Annotated

import typer

from propsuggest.tui.cli.options import PlainFormat, PlainFormatOption, takes
from propsuggest.tui.cli.output import print_report, progress_bar, say


def build(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE", help="Files, folders or URLs, or - for standard input."),
    ],
    store: Annotated[Path, takes("FILE", "The store to write.")],
    labels: Annotated[
        list[str] | None, takes("FILE", "A label table, or a dump to take labels from. Repeat it for more.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the store, keeping its runs and judgements.")
    ] = False,
    limit: Annotated[int | None, takes("N", "Stop after this many items.")] = None,
    language: Annotated[str, takes("CODE", "The language of the labels.")] = "en",
    classifier: Annotated[
        list[str] | None, takes("ID", "A classifying property, in place of P31 and P279. Repeat it for more.")
    ] = None,
    wikidata: Annotated[
        bool | None,
        typer.Option(
            "--wikidata/--other-wikibase",
            help="Whether Wikidata's bundled labels fit these ids. By default the data decides.",
            show_default=False,
        ),
    ] = None,
    allow_partial: Annotated[
        bool, typer.Option("--allow-partial", help="Use the part of a cut-off file that is there.")
    ] = False,
    skip_broken: Annotated[
        bool, typer.Option("--skip-broken", help="Pass over broken lines, and count them.")
    ] = False,
    sample: Annotated[int, takes("N", "The most items to keep whole.")] = 250_000,
    memory: Annotated[str, takes("SIZE", "The most memory to use.")] = "4GB",
    temp_dir: Annotated[
        Path | None, takes("FOLDER", "Where temporary files go. By default, beside the store.")
    ] = None,
    synthetic: Annotated[bool, typer.Option("--synthetic", help="Mark the store as made-up data.")] = False,
    format: PlainFormatOption = PlainFormat.table,
) -> None:
    """Count Wikidata's items into a store.

    A source is entity JSON, a saved API reply, RDF (N-Triples, Turtle and others), a statement table (CSV,
    TSV, Parquet, KGTK), property sets or a wbs_propertypairs table; plain, gzip, bzip2 or zstd. If a long
    build is interrupted, the same command carries on from its last checkpoint.
    """
    import msgspec

    from propsuggest.store.ingest import pipeline
    from propsuggest.store.ingest.workspace import workspace_of
    from propsuggest.store.reports.summary_report import summary_report

    try:
        with progress_bar() as progress:
            summary = pipeline.build(
                sources,
                store,
                labels=labels or (),
                force=force,
                progress=progress,
                language=language,
                classifiers=classifier or (),
                wikidata=wikidata,
                limit=limit,
                sample=sample,
                allow_partial=allow_partial,
                skip_broken=skip_broken,
                memory=memory,
                temp_dir=temp_dir,
                synthetic=synthetic,
            )
    except KeyboardInterrupt:
        kept = workspace_of(store).exists()
        say(f"Stopped. {'Run it again to carry on.' if kept else 'Nothing was changed.'}")
        raise
    if format is PlainFormat.json:
        print(msgspec.json.encode(summary).decode())
    else:
        print_report(summary_report(summary))
    say(f"Built {store} in {summary.seconds:,.1f} s.")
