"""Results to standard output; progress and messages to standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from propsuggest.core.progress import Progress, Update

if TYPE_CHECKING:
    from propsuggest.store.api import Store
    from propsuggest.store.reports.report import Report
    from propsuggest.tui.cli.bar import Bar


def say(message: str) -> None:
    from propsuggest.core.text import printable

    print(printable(message), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar with rate and time left. It costs nothing unless the work reports."""
    bar: Bar | None = None

    def report(update: Update) -> None:
        nonlocal bar
        if bar is None:
            from propsuggest.tui.cli.bar import Bar

            bar = Bar()
        bar.show(update)

    try:
        yield report
    finally:
        if bar is not None:
            bar.close()


def opened(path: Path | None, default: str = "the bundled synthetic sample") -> Store:
    from propsuggest.store.api import open_store

    with progress_bar() as progress:
        store = open_store(path, progress)
    if path is None:
        say(f"No --store given: using {default.format(path=store.path)}.")
    return store


def print_report(report: Report, format: str = "table") -> None:
    if format == "table":
        from propsuggest.tui.cli.tables import print_tables

        print_tables(report)
    else:
        from propsuggest.store.exports.formats import render

        sys.stdout.write(render(report, format))
