"""Tells a source's format from its first bytes."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import replace
from pathlib import Path

from propsuggest.core.errors import InputError
from propsuggest.store.readers import (
    entities,
    labels,
    parquet,
    propertypairs,
    rdf,
    refusals,
    sets,
    statements,
    truthy,
)
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.parsed import Wanted
from propsuggest.store.readers.tables.table import HEADER_WITHIN
from propsuggest.store.sources.streams import MAX_LINE_BYTES, Stream, not_utf8

FORMATS = (
    parquet.recognise,
    rdf.recognise,
    refusals.refuse_foreseen,
    entities.recognise,
    truthy.recognise,
    statements.recognise_kgtk,
    propertypairs.recognise,
    statements.recognise,
    labels.recognise,
    sets.recognise,
)
"""The first to recognise a source reads it."""


def detect(
    stream: Stream, wanted: Wanted, scratch: Path, as_labels: bool = False, longest: int = MAX_LINE_BYTES
) -> InputFormat:
    raw = stream.head()
    head = raw.removeprefix(BOM_UTF8)
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise not_utf8(stream.name)

    lines = head.splitlines(keepends=True)[: 2 * HEADER_WITHIN]
    texts = [line.decode("utf-8", "replace") for line in lines]
    shown = Head(stream.name, head, texts, wanted, as_labels, scratch, longest)
    found = next(filter(None, (recognise(shown) for recognise in FORMATS)), None)
    if found is None:
        stream.check()
        raise InputError(refusals.unknown(shown))
    if not found.by_line:
        return found
    return replace(found, start=len(raw) - len(head) + sum(map(len, lines[: found.lines_before])))
