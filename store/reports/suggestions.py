"""One item's suggestions, to take out of the app."""

from collections.abc import Mapping, Sequence

from propsuggest.core.rankers.fitted import Candidate
from propsuggest.core.terms import Item, without_implied
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.reports.report import Cell, Report, Table


def suggestions_report(
    store: Contents, title: str, item: Item, lists: Mapping[str, Sequence[Candidate]]
) -> Report:
    rows: list[list[Cell]] = [
        [name, rank, f"P{candidate.property}", store.names.label(candidate.property), candidate.score]
        for name, candidates in lists.items()
        for rank, candidate in enumerate(candidates, 1)
    ]
    notes = [f"It has: {', '.join(map(store.names.describe, without_implied(item))) or 'nothing yet'}."]
    notes += [f"The store is {' and '.join(caveats)}."] if (caveats := store.summary.caveats) else []
    columns = ["ranker", "rank", "property", "label", "score"]
    return Report(title, notes, [Table("suggestions", "Suggestions", columns, rows)])
