"""Statement tables, one statement a row, and KGTK's edge files."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from propsuggest.core.arrays import Bools
from propsuggest.core.errors import InputError
from propsuggest.core.terms import PROPERTY_BITS, parse_id
from propsuggest.store.readers.births import BIRTH, birth_table
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.parsed import LabelRow, Parsed, Wanted, label_table, part_table
from propsuggest.store.readers.tables.columns import (
    Ids,
    as_bools,
    is_foreign,
    lengths,
    matches,
    parse_ids,
    reject,
)
from propsuggest.store.readers.tables.table import Layout, WantedColumns, find_layout, split_line
from propsuggest.store.sources.broken import excerpt


def _is_statement(cells: list[str]) -> bool:
    return len(cells) in (2, 3) and bool(parse_id(cells[0], "Q") and parse_id(cells[1], "P"))


STATEMENTS = WantedColumns(
    {
        "item": ("subject", "entity", "qid", "item id", "entity id", "subject id", "s", "head", "id"),
        "property": ("predicate", "pid", "prop", "property id", "predicate id", "p", "relation", "wdt"),
        "value": ("object", "value id", "object id", "o", "val", "obj", "tail", "target"),
        "rank": (),
    },
    optional=("value", "rank"),
    is_data=_is_statement,
)
KGTK = WantedColumns({"node1": (), "label": (), "node2": (), "rank": ()}, optional=("rank",))

# An export of triples also holds statement nodes, blank nodes and other vocabularies. They are no mistakes.
_NODE = r"^\s*<?(?:https?://|\w+:\w|[PQLM][0-9]+[-$])"
_PREDICATE = r"^\s*<?(?:\w+:|a$)"
_UNKNOWN = r"(?:some|no|unknown)[ _-]?value|unknown|none|null|nan?|n/a|\\N|t[0-9]+|-"
_NO_CLASS = rf"{_NODE}[^\s|,;]*\s*$|^\s*(?:{_UNKNOWN})?\s*$"
_KGTK_TEXT = re.compile(r"'(.*)'@([\w-]+)")
_KGTK_FIELDS = ("label", "description", "alias")


def recognise_kgtk(head: Head) -> InputFormat | None:
    if not (layout := find_layout(head.lines, KGTK, head.name)):
        return None
    interpret = partial(interpret_statements, wanted=head.wanted, kgtk=True)
    return InputFormat.by_column("items", replace(layout, quoting=layout.separator != "\t"), interpret)


def recognise(head: Head) -> InputFormat | None:
    layout = None if head.as_labels else statement_layout(head.lines, head.name)
    return (
        InputFormat.by_column("items", layout, partial(interpret_statements, wanted=head.wanted))
        if layout
        else None
    )


def statement_layout(head: Sequence[str], name: str) -> Layout | None:
    layout = find_layout(head, STATEMENTS, name)
    if layout and not layout.header:
        return replace(
            layout,
            positions=(0, 1, 2, None),
            width=max(3, len(split_line(head[layout.skip], layout.separator))),
        )
    if layout and layout.positions[2] is None:
        rows = [split_line(line, layout.separator) for line in head[layout.skip :]]
        refuse_unnamed_values(layout.header, layout.positions, rows, name)
    return layout


def refuse_unnamed_values(
    header: Sequence[str], positions: Sequence[int | None], rows: Sequence[Sequence[object]], name: str
) -> None:
    """Reading on without a column of items would lose every class in silence."""
    for row in rows:
        for position, (column, cell) in enumerate(zip(header, row, strict=False)):
            if position not in positions and parse_id(str(cell), "Q"):
                raise InputError(
                    f"{name} has no column called value, but {excerpt(column)} holds items. "
                    "Rename it to value, or remove it."
                )


def interpret_statements(columns: list[pa.Array], wanted: Wanted, kgtk: bool = False) -> Parsed:
    subjects, predicates, values, ranks = columns
    parsed = Parsed(foreign=is_foreign(subjects[0].as_py()))
    subject_ids, value_ids = _parse_runs(subjects), parse_ids(values)
    coded = predicates.dictionary_encode()
    items, properties = subject_ids.of("Q"), parse_ids(coded.dictionary).of("P")[coded.indices.to_numpy()]
    is_item = items > 0
    not_property = is_item & (properties == 0) & (lengths(predicates) + lengths(values) > 0)

    if kgtk:
        aside = as_bools(pc.is_in(predicates, pa.array(_KGTK_FIELDS)))
        parsed.tables["labels"] = label_table(_kgtk_labels(subject_ids, columns, aside, wanted))
        aside |= reject(parsed, lengths(subjects) == 0, subjects, "a node")
    else:
        classifying = is_item & np.isin(properties, wanted.classifiers, kind="sort")
        aside = np.zeros(len(items), dtype=bool)
        for cells, odd, harmless, expected in (
            (subjects, subject_ids.letters == 0, _NODE, "an item id such as Q42"),
            (predicates, not_property, _PREDICATE, "a property id such as P31"),
            (values, classifying & (value_ids.letters == 0), _NO_CLASS, "an item id, as a class must be"),
        ):
            aside |= reject(parsed, odd & ~aside & ~matches(cells, harmless, odd), cells, expected)

    parsed.skip("rows that are not about an item", np.count_nonzero(~is_item & ~aside))
    parsed.skip("rows whose predicate is not a property", np.count_nonzero(not_property & ~aside))
    deprecated = matches(ranks, "deprecated", lengths(ranks) > len("preferred"))
    terms = (value_ids.of("Q") << PROPERTY_BITS | properties) * ((properties > 0) & ~deprecated)
    keep = is_item & ~aside
    parsed.tables["items"] = part_table(items[keep], terms[keep], wanted.classifiers)
    parsed.tables["details"] = birth_table(items, values, keep & (terms == BIRTH))
    return parsed


def _parse_runs(texts: pa.Array) -> Ids:
    """An item's rows are mostly adjacent, so each run's id is parsed once."""
    runs = pc.run_end_encode(texts)
    sizes = np.diff(runs.run_ends.to_numpy(), prepend=0)
    return Ids(*(np.repeat(column, sizes) for column in parse_ids(runs.values)))


def _kgtk_labels(subjects: Ids, columns: list[pa.Array], rows: Bools, wanted: Wanted) -> list[LabelRow]:
    entities = subjects.of("Q") - subjects.of("P")
    languages = wanted.languages
    rows = matches(columns[2], f"'@(?:{'|'.join(languages)})$", rows & (entities != 0))
    found: list[LabelRow] = []
    fields, texts = (column.filter(rows).to_pylist() for column in columns[1:3])
    for entity, field, written in zip(entities[rows].tolist(), fields, texts, strict=True):
        if match := _KGTK_TEXT.fullmatch(written):
            text = re.sub(r"\\(['\"|\\])", r"\1", match[1])
            label, description, alias = (text if field == name else None for name in _KGTK_FIELDS)
            found.append((entity, languages.index(match[2].lower()), label, description, alias, None))
    return found
