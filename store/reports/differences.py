"""The items on which two rankers of a run differ most."""

from contextlib import suppress

from propsuggest.core.errors import PropsuggestError
from propsuggest.core.evaluation.breakdowns import differing_most
from propsuggest.core.evaluation.settings import CorpusOrigin
from propsuggest.core.runs import Run
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.items import item_id
from propsuggest.store.reports.report import Cell, Table

_MOST = 40


def differences_table(
    store: Contents, run: Run, first: str, second: str, measure: str
) -> tuple[Table, list[int]]:
    """With the number of each row's item."""
    cases = differing_most(run, first, second, measure, _MOST)
    numbers: list[int] = run.cases["item"][cases].tolist()
    numbered = run.typed(CorpusOrigin).numbered
    figures = (run.per_case(system, measure)[cases].tolist() for system in (first, second))
    rows: list[list[Cell]] = [
        [_name(store, number, numbered), size, ours, theirs, ours - theirs]
        for number, size, ours, theirs in zip(
            numbers, run.cases["size"][cases].tolist(), *figures, strict=True
        )
    ]
    columns = ["item", "properties", first, second, "difference"]
    return Table("differences", f"Where they differ most in {measure}", columns, rows, digits=2), numbers


def _name(store: Contents, number: int, numbered: bool) -> str:
    name = item_id(number, numbered)
    # The store may have been rebuilt from other data since.
    with suppress(PropsuggestError):
        if not numbered and (label := store.items.get(number).label) != name:
            return f"{name} {label}"
    return name
