"""Label tables."""

import re
from functools import partial
from pathlib import Path

from propsuggest.core.terms import parse_id
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.parsed import LabelRow, Parsed, Wanted, label_table
from propsuggest.store.readers.tables.columns import text_lines
from propsuggest.store.readers.tables.table import Layout, WantedColumns, find_layout, read_table, split_rows
from propsuggest.store.sources.broken import BrokenLine, excerpt

LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]+)*|simple", re.ASCII)


def _entity(text: str) -> int:
    return parse_id(text, "Q") or -(parse_id(text, "P") or 0)


def _is_full_row(cells: list[str]) -> bool:
    return len(cells) > 2 and bool(_entity(cells[0]) and LANGUAGE.fullmatch(language_code(cells[1])))


LABELS = WantedColumns(
    {
        "id": ("entity", "item", "property", "qid", "pid", "entity id", "uri"),
        "language": ("lang", "language code", "locale"),
        "label": ("labels", "name", "itemLabel", "propertyLabel", "entityLabel"),
        "description": ("descriptions", "desc", "itemDescription", "propertyDescription"),
        "aliases": ("alias", "also known as", "altLabel", "itemAltLabel", "propertyAltLabel"),
        "datatype": ("type", "propertyType"),
    },
    optional=("language", "description", "aliases", "datatype"),
    is_data=_is_full_row,
)
_TWO_COLUMNS = WantedColumns(
    {"id": (), "label": ()}, is_data=lambda cells: len(cells) == 2 and bool(_entity(cells[0]))
)
_TAGGED = re.compile(r'"(.*)"@[\w-]+')


def language_code(text: str) -> str:
    return text.strip().lower().replace("_", "-")


def recognise(head: Head) -> InputFormat | None:
    layout = find_layout(head.lines, LABELS, head.name)
    # Only a file that is given as labels is taken for an id and a label with no header.
    if not layout and head.as_labels and (bare := find_layout(head.lines, _TWO_COLUMNS, head.name)):
        layout = Layout(bare.separator, (0, None, 1, None, None, None), bare.width, (), bare.skip)
    return (
        InputFormat.by_row("labels", layout, partial(parse_labels, layout=layout, wanted=head.wanted))
        if layout
        else None
    )


def parse_labels(block: bytes, layout: Layout, wanted: Wanted) -> Parsed:
    lines = list(text_lines(block))
    parsed = Parsed(lines=len(lines))
    ranks = {"": 0} | {language: rank for rank, language in enumerate(wanted.languages)}
    rows: list[LabelRow] = []
    for row in split_rows(lines, layout):
        if isinstance(row, BrokenLine):
            parsed.add_broken(row)
            continue
        number, (name, language, *texts) = row
        entity, language = _entity(name), language_code(language)
        if not entity and re.search(r"\b[LME][0-9]+(?:-[FS][0-9]+)?>?$", name):
            parsed.skip("labels of other kinds of entity")
        elif not entity:
            parsed.add_broken(BrokenLine(number, f"{excerpt(name)} is not an id such as P31 or Q5"))
        elif language in ranks:
            label, description, aliases, datatype = (_untagged(text) or None for text in texts)
            rows.append((entity, ranks[language], label, description, aliases, datatype))
        elif not LANGUAGE.fullmatch(language):
            parsed.add_broken(BrokenLine(number, f"{excerpt(language)} is not a language code such as en"))
    parsed.tables["labels"] = label_table(rows)
    return parsed


def read_labels(path: Path) -> dict[str, list[str | None]]:
    """The label, description, aliases and datatype of each id in a small table of one language."""
    return {cells[0]: [cell or None for cell in cells[2:]] for _, cells in read_table(path, LABELS)}


def _untagged(text: str) -> str:
    """The query service's TSV writes a label as `"human"@en`."""
    match = _TAGGED.fullmatch(text) if text.startswith('"') else None
    return match[1].replace('\\"', '"') if match else text
