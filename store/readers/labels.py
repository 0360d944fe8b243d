"""Label tables, and the labels that statement tables bring along."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from propsuggest.core.arrays import Bools, Ints
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.ids import entity_of
from propsuggest.store.readers.parsed import LabelRow, Parsed, Wanted, label_table
from propsuggest.store.readers.tables.columns import lengths, matches, text_lines
from propsuggest.store.readers.tables.table import (
    HEADER_WITHIN,
    Layout,
    WantedColumns,
    find_layout,
    read_table,
    split_line,
    split_rows,
)
from propsuggest.store.readers.triples import unescape
from propsuggest.store.sources.broken import BrokenLine, excerpt

LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]+)*|simple", re.ASCII)


def _is_full_row(cells: list[str]) -> bool:
    return len(cells) > 2 and bool(entity_of(cells[0]) and LANGUAGE.fullmatch(language_code(cells[1])))


_OPTIONAL = {
    "language": ("lang", "language code", "locale"),
    "description": ("descriptions", "desc", "itemDescription", "propertyDescription"),
    "aliases": ("alias", "also known as", "altLabel", "itemAltLabel", "propertyAltLabel"),
    "datatype": ("type", "propertyType"),
}


def _columns(key: str, ids: tuple[str, ...], label: str, labels: tuple[str, ...]) -> WantedColumns:
    more = {"description": f"{key}Description", "aliases": f"{key}AltLabel", "datatype": f"{key}Type"}
    rest = {name: (own, *_OPTIONAL[name]) for name, own in more.items()}
    return WantedColumns({key: ids, "language": _OPTIONAL["language"], label: labels, **rest}, [*_OPTIONAL])


LABELS = replace(
    _columns(
        "id",
        (
            "entity",
            "item",
            "property",
            "prop",
            "p",
            "qid",
            "pid",
            "entity id",
            "item id",
            "property id",
            "uri",
        ),
        "label",
        ("labels", "name", "itemLabel", "propertyLabel", "entityLabel"),
    ),
    is_data=_is_full_row,
)
_TWO_COLUMNS = WantedColumns(
    {"id": (), "label": ()}, is_data=lambda cells: len(cells) == 2 and bool(entity_of(cells[0]))
)
_TAGGED = re.compile(r"""(["'])(.*)\1@([\w-]+)""", re.DOTALL)


def language_code(text: str) -> str:
    return text.strip().lower().replace("_", "-")


def recognise(head: Head) -> InputFormat | None:
    # The query service names the label of any `?x` as `xLabel`.
    stems = re.findall(r"(?i)\b([a-z]\w{0,30}?)[ _]?label\b", "".join(head.lines[:HEADER_WITHIN]))
    paired = [_columns(stem, (), f"{stem}Label", ()) for stem in list(dict.fromkeys(stems))[:5]]
    layout = next(
        filter(None, (find_layout(head.lines, form, head.name) for form in (*paired, LABELS))), None
    )
    # Only a file that is given as labels is taken for an id and a label with no header.
    if not layout and head.as_labels and (bare := find_layout(head.lines, _TWO_COLUMNS, head.name)):
        layout = Layout(bare.separator, (0, None, 1, None, None, None), bare.width, (), bare.skip)
    if not layout or (layout.header and _holds_more(layout, head)):
        return None
    return InputFormat.by_row("labels", layout, partial(parse_labels, layout=layout, wanted=head.wanted))


def _holds_more(layout: Layout, head: Head) -> bool:
    """Whether the table seems to hold statements, which would vanish if it were read for its labels."""
    names = {position: name.lstrip("?").lower() for position, name in enumerate(layout.header) if name}
    key, label = (names[layout.positions[column] or 0] for column in (0, 2))
    if key == "item" and label.startswith("prop"):
        return True
    if head.as_labels:
        return False
    rows = (split_line(line, layout.separator) for line in head.lines[layout.skip :])
    with_ids = {position for row in rows for position, cell in enumerate(row) if entity_of(cell)}
    from_query = label != "label" and label.endswith("label")
    return bool(with_ids - set(layout.positions[:5]) or (from_query and names.keys() - set(layout.positions)))


def parse_labels(block: bytes, layout: Layout, wanted: Wanted) -> Parsed:
    lines = list(text_lines(block))
    parsed = Parsed(lines=len(lines))
    ranks = _ranks(wanted)
    rows: list[LabelRow] = []
    for row in split_rows(lines, layout):
        if isinstance(row, BrokenLine):
            parsed.add_broken(row)
            continue
        number, (name, language, *texts) = row
        entity, language = entity_of(name), language_code(language)
        if not entity and re.search(r"\b[LME][0-9]+(?:-[FS][0-9]+)?>?$", name):
            parsed.skip("labels of other kinds of entity")
        elif not entity:
            parsed.add_broken(BrokenLine(number, f"{excerpt(name)} is not an id such as P31 or Q5"))
        elif language in ranks:
            label, description, aliases, datatype = (_untagged(text)[0] or None for text in texts)
            rank = ranks[language] or ranks.get(_untagged(texts[0])[1], 0)
            rows.append((entity, rank, label, description, aliases, datatype and datatype_name(datatype)))
        elif not LANGUAGE.fullmatch(language):
            parsed.add_broken(BrokenLine(number, f"{excerpt(language)} is not a language code such as en"))
    parsed.tables["labels"] = label_table(rows)
    return parsed


def read_labels(path: Path) -> dict[str, list[str | None]]:
    """The label, description, aliases and datatype of each id in a small table of one language."""
    return {cells[0]: [cell or None for cell in cells[2:]] for _, cells in read_table(path, LABELS)}


def column_labels(entities: Ints, texts: pa.Array, wanted: Wanted, parsed: Parsed) -> list[LabelRow]:
    """From a column such as `itemLabel`. For an entity with no label, the query service writes its id."""
    rows = np.flatnonzero((entities != 0) & (lengths(texts) > 0))
    named = pa.table({"entity": entities[rows], "text": texts.take(rows)})
    distinct = named.group_by(named.column_names, use_threads=False).aggregate([])
    ranks = _ranks(wanted)
    found: list[LabelRow] = []
    for entity, written in zip(*distinct.to_pydict().values(), strict=True):
        text, language = _untagged(written.strip())
        if "\ufffd" in text:
            parsed.skip("labels that are not UTF-8")
        elif text and language in ranks and entity_of(text.strip('"')) != entity:
            found.append((entity, ranks[language], text, None, None, None))
    return found


def edge_labels(
    entities: Ints, fields: pa.Array, texts: pa.Array, rows: Bools, wanted: Wanted
) -> list[LabelRow]:
    """From KGTK's label, description and alias edges."""
    ranks = _ranks(wanted)
    rows = matches(texts, f"'@(?:{'|'.join(wanted.languages)})\\s*$", rows & (entities != 0))
    found: list[LabelRow] = []
    columns = (column.filter(rows).to_pylist() for column in (fields, texts))
    for entity, field, written in zip(entities[rows].tolist(), *columns, strict=True):
        text, language = _untagged(written.strip())
        label, description, alias = (text if field == n else None for n in ("label", "description", "alias"))
        found.append((entity, ranks[language], label, description, alias, None))
    return found


def datatype_name(written: str) -> str:
    """As entity JSON has it, also for RDF's `wikibase:ExternalId`."""
    name = re.split("[#:]", written.rstrip(">"))[-1]
    if name.lower() == "commonsmedia":
        return "commonsMedia"
    return re.sub(r"(?<=[a-z])([A-Z])", r"-\1", name).lower() if name[:1].isupper() else name


def _ranks(wanted: Wanted) -> dict[str, int]:
    return {"": 0} | {language: rank for rank, language in enumerate(wanted.languages)}


def _untagged(text: str) -> tuple[str, str]:
    """A text and its language, if any. The query service's TSV writes `"human"@en`, and KGTK `'human'@en`."""
    match = _TAGGED.fullmatch(text) if "@" in text else None
    return (unescape(match[2].replace("\\|", "|")), match[3].lower()) if match else (text, "")
