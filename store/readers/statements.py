"""Statement tables, one statement a row, and KGTK's edge files: where their columns are."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from propsuggest.core.errors import InputError
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.ids import entity_of
from propsuggest.store.readers.statement_rows import AFTER_VALUE, interpret_statements
from propsuggest.store.readers.tables.table import Layout, WantedColumns, find_layout, split_line
from propsuggest.store.sources.broken import excerpt

_RANK = ("statement rank", "wikibase rank", "rank label")


def _is_statement(cells: list[str]) -> bool:
    return (
        len(cells) > 1
        and entity_of(cells[0]) > 0 > entity_of(cells[1])
        and re.match(AFTER_VALUE, "\t".join(cells[3:]), re.I) is not None
    )


def _with_labels(ids: dict[str, Sequence[str]], optional: Sequence[str] = ()) -> WantedColumns:
    """The query service names the labels of `?item` as `itemLabel`."""
    labels = {f"{name} label": [f"{other} label" for other in others] for name, others in ids.items()}
    return WantedColumns({**ids, "rank": _RANK, **labels}, optional=(*optional, "rank", *labels))


STATEMENTS = _with_labels(
    {
        "item": ("subject", "entity", "qid", "item id", "entity id", "subject id", "s", "head", "id"),
        "property": ("predicate", "pid", "prop", "property id", "predicate id", "p", "relation", "wdt", "wd"),
        "value": ("object", "value id", "object id", "o", "val", "obj", "tail", "target", "ps_"),
    },
    optional=["value"],
)
KGTK = _with_labels({"node1": (), "label": (), "node2": ()})


def recognise_kgtk(head: Head) -> InputFormat | None:
    if not (layout := find_layout(head.lines, KGTK, head.name)):
        return None
    # KGTK's own quotation marks are part of a value, unless a spreadsheet has quoted the header too.
    quoting = layout.separator != "\t" or '"' in head.lines[layout.skip - 1]
    layout = replace(layout, positions=_needed(layout.positions), quoting=quoting)
    return InputFormat.by_column(
        "items", layout, partial(interpret_statements, wanted=head.wanted, kgtk=True)
    )


def recognise(head: Head) -> InputFormat | None:
    columns = STATEMENTS if head.as_labels else replace(STATEMENTS, is_data=_is_statement)
    layout = find_layout(head.lines, columns, head.name)
    if layout is None:
        return None
    interpret = partial(interpret_statements, wanted=head.wanted)
    if not layout.header:
        return InputFormat.by_column(
            "items", _headless(layout, head.lines), partial(interpret, headless=True)
        )
    rows = [split_line(line, layout.separator) for line in head.lines[layout.skip :]]
    if head.as_labels and len(_needed(layout.positions)) == 4:
        return None
    positions = checked_positions(layout.header, layout.positions, rows, head.name)
    interpret = partial(interpret, valued=positions[2] is not None)
    return InputFormat.by_column("items", replace(layout, positions=positions), interpret)


def _headless(layout: Layout, head: Sequence[str]) -> Layout:
    width = len(split_line(head[layout.skip], layout.separator))
    return replace(layout, positions=(0, 1, 2, 3), width=width, open_ended=True)


def _needed(positions: Sequence[int | None]) -> tuple[int | None, ...]:
    return tuple(positions if any(position is not None for position in positions[4:]) else positions[:4])


def checked_positions(
    header: Sequence[str], positions: Sequence[int | None], rows: Sequence[Sequence[object]], name: str
) -> tuple[int | None, ...]:
    """Reading on without a column of items or of ranks would lose classes, or count deprecated rows."""
    for row in rows:
        for position, (column, cell) in enumerate(zip(header, map(str, row), strict=False)):
            if position in positions:
                continue
            if positions[2] is None and entity_of(cell) > 0:
                wanted, held = "value", "items"
            elif positions[3] is None and re.fullmatch(r"(?i)deprecated|\S*(deprecated|normal)rank>?", cell):
                wanted, held = "rank", "ranks"
            else:
                continue
            raise InputError(
                f"{name} has no column called {wanted}, but {excerpt(column)} holds {held}. "
                f"Rename it to {wanted}, or remove it."
            )
    return _needed(positions)
