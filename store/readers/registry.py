"""Tells a source's format from its first bytes."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal

from propsuggest.core.errors import InputError
from propsuggest.store.readers.blocks import Block, line_blocks, whole_block
from propsuggest.store.readers.columns import Interpret, parse_table
from propsuggest.store.readers.entities import is_line_by_line, parse_entity_document, parse_entity_lines
from propsuggest.store.readers.labels import bare_label_layout, label_layout, parse_labels
from propsuggest.store.readers.parquet import parquet_blocks, parse_parquet
from propsuggest.store.readers.parsed import Parse, Wanted
from propsuggest.store.readers.propertypairs import PAIRS, interpret_pairs
from propsuggest.store.readers.sets import first_set, parse_sets
from propsuggest.store.readers.sources import Stream, not_utf8
from propsuggest.store.readers.statements import KGTK, interpret_statements, statement_layout
from propsuggest.store.readers.table import HEADER_WITHIN, Layout, excerpt, find_layout
from propsuggest.store.readers.triples import is_blank, parse_triple
from propsuggest.store.readers.truthy import parse_truthy

Kind = Literal["items", "property sets", "rules", "labels"]

_REFUSED = {
    rb"\s*(?:<\?xml[^>]*>\s*)?<mediawiki": "is a MediaWiki XML export. Use the JSON dump, latest-all.json.gz",
    rb"(?i)\s*<(?:!doctype html|html)": "is a web page. Give the address or the download of the raw file",
    rb"\s*<\?xml": "is XML. Use entity JSON, N-Triples or a table",
    rb"(?i)\s*(?:#.*\n\s*)*+@?prefix\s+\w*:": "is Turtle. Use the truthy N-Triples dump or the JSON dump",
    rb"PK\x03\x04": "is a zip archive or a workbook. Unpack it, or save the sheet as CSV",
    rb"(?s).{257}ustar": "is a tar archive. Unpack it, and give the folder",
    rb"\xfd7zXZ|7z\xbc\xaf": "is packed with xz or 7z. Unpack it into a pipe, and give - as the source",
    rb"SQLite format 3": "is an SQLite database. A store is named with --store, and is not a source",
    rb'\s*\{\s*"head"\s*:': "is a query result in JSON. Download it as CSV or TSV",
}


@dataclass(frozen=True)
class Format:
    kind: Kind
    parse: Parse
    """Sent to other processes, so it must pickle."""
    blocks: Callable[[Stream, int], Iterator[Block]] = line_blocks
    start: int = 0
    """The position of the first data, after a byte-order mark, titles and the header."""
    lines_before: int = 0


def detect(stream: Stream, wanted: Wanted, scratch: Path, as_labels: bool = False) -> Format:
    raw = stream.head()
    head = raw.removeprefix(BOM_UTF8)
    if head.startswith(b"PAR1"):
        return Format(
            "items", partial(parse_parquet, wanted=wanted), partial(parquet_blocks, scratch=scratch)
        )
    for pattern, refusal in _REFUSED.items():
        if re.match(pattern, head):
            raise InputError(f"{stream.name} {refusal}.")
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise not_utf8(stream.name)

    lines = head.splitlines(keepends=True)[: 2 * HEADER_WITHIN]
    texts = [line.decode("utf-8", "replace") for line in lines]
    found = _json(head, wanted) or _triples(texts, wanted) or _table(texts, stream.name, wanted, as_labels)
    if found is None and not as_labels and (titles := first_set(texts)) is not None:
        found = Format("property sets", partial(parse_sets, wanted=wanted), lines_before=titles)
    if found is None:
        stream.check()
        first = next((line for line in texts if line.strip()), None)
        raise InputError(
            f"{stream.name} {f'starts with {excerpt(first)}' if first else 'is empty'}. "
            + (
                "Labels come from a table with the columns id and label, from entity JSON or from N-Triples."
                if as_labels
                else "A source is entity JSON, N-Triples, a table with the columns item, property and value, "
                "property sets or a wbs_propertypairs table."
            )
        )
    return replace(found, start=len(raw) - len(head) + sum(map(len, lines[: found.lines_before])))


def _json(head: bytes, wanted: Wanted) -> Format | None:
    if not re.match(rb'\s*+(?:\[\r?\n|\[\s*+(?:[{\]]|$)|\{\s*+["}])', head):
        return None
    if is_line_by_line(head):
        return Format("items", partial(parse_entity_lines, wanted=wanted))
    return Format("items", partial(parse_entity_document, wanted=wanted), whole_block)


def _triples(head: list[str], wanted: Wanted) -> Format | None:
    first = next((line for line in head if not is_blank(line)), "")
    return Format("items", partial(parse_truthy, wanted=wanted)) if parse_triple(first) else None


def _table(head: list[str], name: str, wanted: Wanted, as_labels: bool) -> Format | None:
    def table(kind: Kind, layout: Layout, parse: Parse) -> Format:
        return Format(kind, parse, partial(line_blocks, quoted=layout.quoting), lines_before=layout.skip)

    def by_column(kind: Kind, layout: Layout, interpret: Interpret) -> Format:
        return table(kind, layout, partial(parse_table, layout=layout, interpret=interpret))

    if layout := find_layout(head, KGTK, name):
        layout = replace(layout, quoting=layout.separator != "\t")
        return by_column("items", layout, partial(interpret_statements, wanted=wanted, kgtk=True))
    if not as_labels and (layout := find_layout(head, PAIRS, name)):
        return by_column("rules", layout, interpret_pairs)
    if not as_labels and (layout := statement_layout(head, name)):
        return by_column("items", layout, partial(interpret_statements, wanted=wanted))
    if layout := label_layout(head, name) or (bare_label_layout(head, name) if as_labels else None):
        return table("labels", layout, partial(parse_labels, layout=layout, wanted=wanted))
    return None
