"""Tells a source's format from its first bytes."""

import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import replace
from pathlib import Path

from propsuggest.core.errors import InputError
from propsuggest.store.readers import entities, labels, parquet, propertypairs, sets, statements, truthy
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.parsed import Wanted
from propsuggest.store.readers.tables.table import HEADER_WITHIN
from propsuggest.store.sources.broken import excerpt
from propsuggest.store.sources.streams import Stream, not_utf8

FORMATS = (
    parquet.recognise,
    entities.recognise,
    truthy.recognise,
    statements.recognise_kgtk,
    propertypairs.recognise,
    statements.recognise,
    labels.recognise,
    sets.recognise,
)
"""The first to recognise a source reads it."""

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


def detect(stream: Stream, wanted: Wanted, scratch: Path, as_labels: bool = False) -> InputFormat:
    raw = stream.head()
    head = raw.removeprefix(BOM_UTF8)
    for pattern, refusal in _REFUSED.items():
        if re.match(pattern, head):
            raise InputError(f"{stream.name} {refusal}.")
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise not_utf8(stream.name)

    lines = head.splitlines(keepends=True)[: 2 * HEADER_WITHIN]
    texts = [line.decode("utf-8", "replace") for line in lines]
    shown = Head(stream.name, head, texts, wanted, as_labels, scratch)
    found = next(filter(None, (recognise(shown) for recognise in FORMATS)), None)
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
