"""`propsuggest rankers`"""

from propsuggest.tui.cli.options import Format, FormatOption
from propsuggest.tui.cli.output import print_report, say


def rankers(format: FormatOption = Format.table) -> None:
    """List the rankers and their parameters."""
    from propsuggest.core.errors import UsageError
    from propsuggest.core.rankers.choice import choose
    from propsuggest.core.rankers.registry import entries
    from propsuggest.store.reports.report import Cell, Report, Table

    rows: list[list[Cell]] = []
    for entry in entries():
        try:
            parameters = " ".join(
                f"{name}={value}" for name, value in choose([entry.name])[0].parameters.items()
            )
        except UsageError as error:
            say(f"Note: {error}")
            continue
        rows.append([entry.name, entry.description + (f" Parameters: {parameters}" if parameters else "")])
    print_report(Report("", [], [Table("rankers", "", ["ranker", "what it does"], rows)]), format)
