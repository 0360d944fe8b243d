"""A worklist in the terminal."""

from rich.text import Text

from propsuggest.store.reports.worklist import LEGEND, Worklist, percent
from propsuggest.tui.cli.tables import blank_table, terminal


def print_worklist(worklist: Worklist) -> None:
    """What there is to do wraps in one column, so that an item stays in one piece in any window."""
    table = blank_table()
    table.add_column("item", max_width=32, overflow="fold")
    table.add_column("complete", justify="right", no_wrap=True)
    table.add_column("need", justify="right", no_wrap=True)
    table.add_column("missing, and odd", overflow="fold")
    for each in worklist:
        missing = ", ".join(f"{found.name} {worklist.figure(found)}" for found in each.likely)
        odd = (Text.assemble(("Odd: ", "bold yellow"), f"{found.name}: {found.reason}") for found in each.odd)
        to_do = Text("\n").join([Text(missing) if missing else Text("nothing likely", "dim"), *odd])
        table.add_row(Text(each.name), percent(each.completeness), f"{each.need:.2f}", to_do)
    console = terminal()
    console.print(Text(worklist.title, "bold"))
    if worklist.items:
        console.print(table, Text(LEGEND, "dim"))
