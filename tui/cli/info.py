"""`propsuggest info`"""

import json
from dataclasses import replace

from propsuggest.tui.cli.options import PlainFormat, PlainFormatOption, StoreOption
from propsuggest.tui.cli.output import opened, print_report

_SHOWN = 15


def info(store: StoreOption = None, format: PlainFormatOption = PlainFormat.table) -> None:
    """Show what a store holds, what its build skipped, and which values classify its items."""
    import msgspec

    from propsuggest.store.reports.summary_report import discovered_table, summary_report

    source = opened(store)
    discovered = discovered_table(source)
    if format is PlainFormat.json:
        listed = [dict(zip(discovered.columns, row, strict=True)) for row in discovered.rows]
        print(json.dumps(msgspec.to_builtins(source.summary) | {"discovered": listed}))
    else:
        report = summary_report(source.summary)
        more = len(discovered.rows) - _SHOWN
        note = discovered.note + (f" --format json lists {more} more." if more > 0 else "")
        best = replace(discovered, rows=discovered.rows[:_SHOWN], note=note)
        print_report(replace(report, tables=[*report.tables, *([best] if best.rows else [])]))
