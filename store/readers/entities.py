"""Entity JSON: dumps, JSON lines and saved API replies."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from propsuggest.core.editing.births import DATE_OF_BIRTH, dated, year_of
from propsuggest.core.errors import InputError
from propsuggest.core.terms import MAX_ITEM, PROPERTY_BITS, Item, make_item, parse_id
from propsuggest.store.readers.claims import QUALIFIERS, REFERENCES, UNITS, packed, with_claims
from propsuggest.store.readers.constraints import constraints_of
from propsuggest.store.readers.dialects import as_in_dump
from propsuggest.store.readers.entity_json import EntityJson, Statement, Value, decoder, text_table
from propsuggest.store.readers.formats import Head, InputFormat
from propsuggest.store.readers.histories import histories
from propsuggest.store.readers.parsed import SCHEMAS, Parsed, Wanted, item_table
from propsuggest.store.sources.blocks import line_blocks, whole_block
from propsuggest.store.sources.broken import BrokenLine, excerpt
from propsuggest.store.sources.streams import MAX_LINE_BYTES

_OTHER_KINDS = {"L": "lexemes", "M": "MediaInfo entities"}
_PARTS, _MEMBERS = msgspec.json.Decoder(msgspec.Raw), msgspec.json.Decoder(list[msgspec.Raw])
_BYTES_PER_VALUE = 64
"""Respelling a value takes as much memory as decoding this much of a dump."""
_UNREADABLE = (ValueError, RecursionError, msgspec.DecodeError)


def recognise(head: Head) -> InputFormat | None:
    if not re.match(rb'\s*+(?:\[\r?\n|\[\s*+(?:[{\]]|$)|\{\s*+["}])', head.data):
        return None
    if is_line_by_line(head.data):
        parse = partial(parse_entity_lines, wanted=head.wanted, longest=head.longest)
        return InputFormat("items", parse, partial(line_blocks, longest=head.longest))
    parse = partial(parse_entity_document, wanted=head.wanted, longest=head.longest)
    return InputFormat("items", parse, partial(whole_block, longest=head.longest))


def is_line_by_line(head: bytes) -> bool:
    """Whether JSON that starts so has an entity a line, and is not spread over lines by a pretty-printer."""
    line, newline, rest = head.lstrip(b"[ \t\r\n").partition(b"\n")
    line = line.rstrip()
    if not newline or rest.startswith(b'{"'):
        return True
    return line.rstrip(b",] ").endswith(b"}") or not line.endswith((b"{", b"[", b","))


def parse_entity_lines(block: bytes, wanted: Wanted, longest: int = MAX_LINE_BYTES) -> Parsed:
    found = _Entities(wanted)
    parsed = found.parsed
    one = decoder(wanted.languages)
    view, end = memoryview(block), 0
    while (start := end) < len(block):
        end, parsed.lines = block.find(b"\n", start) + 1 or len(block), parsed.lines + 1
        try:
            try:
                # A view, since copying every line would take a tenth of the time.
                found.add(one.decode(view[start : _before_comma(block, start, end)]))
            except msgspec.DecodeError:
                for entity in _decoded(_as_array(block[start:end], parsed), wanted, longest):
                    found.add(entity)
        except _UNREADABLE as error:
            parsed.add_broken(BrokenLine(parsed.lines, _reason(error)))
            parsed.cut = not block.endswith(b"\n", start, end) and _is_syntax_error(error)
    return found.finish()


def _before_comma(block: bytes, start: int, end: int) -> int:
    return block.rfind(b",", start, end) if block.endswith((b",\n", b",\r\n"), start, end) else end


def parse_entity_document(document: bytes, wanted: Wanted, longest: int = MAX_LINE_BYTES) -> Parsed:
    """Pretty-printed JSON: an entity, a reply or an array, or several in a row as `jq` writes them."""
    found = _Entities(wanted)
    try:
        for entity in _decoded(document, wanted, longest):
            found.add(entity)
    except _UNREADABLE as error:
        at = str(error).rpartition("(byte ")[2].rstrip(")")
        end = int(at) if at.isdecimal() else len(document) if _is_syntax_error(error) else 0
        found.parsed.add_broken(BrokenLine(document.count(b"\n", 0, end) + 1, _reason(error)))
    return found.finish()


def _decoded(text: bytes, wanted: Wanted, longest: int) -> Iterator[EntityJson[Any, Any]]:
    """The entities of some arrays or objects in a row, one at a time so that few are held."""
    one = decoder(wanted.languages)
    for part in _PARTS.decode_lines(text):
        for member in _MEMBERS.decode(part) if memoryview(part)[0] == ord("[") else [part]:
            try:
                yield one.decode(member)
            except msgspec.ValidationError as error:
                if bytes(member).count(b",") > (most := longest // _BYTES_PER_VALUE):
                    raise ValueError(
                        f"{error}; other forms than the dump's may have {most:,} values"
                    ) from error
                yield one.decode(msgspec.json.encode(as_in_dump(msgspec.json.decode(member))))


def entity_terms(text: str, language: str = "en") -> tuple[int, str | None, Item]:
    """The number, label and terms of the one item in pasted JSON."""
    document = text.strip().removeprefix("\ufeff").rstrip(",").encode("utf-8", "replace")
    parsed = parse_entity_document(document, Wanted(language=language))
    if parsed.first_broken:
        raise parsed.first_broken.error("The pasted text", "Paste the whole of one item's JSON.")
    items = parsed.tables["items"].to_pylist()
    if len(items) != 1:
        held = [f"{len(items)} items", *(f"{kind}: {count}" for kind, count in parsed.skipped.items())]
        raise InputError(" ".join([f"Paste one item's JSON. This holds {'; '.join(held)}.", *parsed.notes]))
    (item,) = items
    labels = (row["label"] for row in parsed.tables["labels"].to_pylist() if row["entity"] == item["item"])
    (born,) = parsed.tables["details"]["born"].to_pylist()
    terms = np.frombuffer(item["members"] + item["others"], "<i8").tolist()
    return item["item"], next(filter(None, labels), None), dated(make_item(terms), born)


class _Entities:
    """Collects decoded entities into columns."""

    def __init__(self, wanted: Wanted) -> None:
        self.parsed = Parsed()
        self._wanted = wanted
        self._ids: list[int] = []
        self._sizes: list[int] = []
        self._terms: list[int] = []
        self._code_sizes: list[int] = []
        self._codes = bytearray()
        self._named: list[tuple[Any, ...]] = []
        self._births: list[int | None] = []
        self._constraints: list[dict[str, Any]] = []

    def add(self, entity: EntityJson[Any, Any]) -> None:
        letter, digits = entity.id[:1].upper(), entity.id[1:]
        if entity.missing is not None:
            self.parsed.skip("missing entities")
            self.parsed.notes.append(
                f"The reply has no entity for {excerpt(str(entity.id or entity.title))}."
            )
        elif letter == "Q" and entity.claims is None and entity.labels:
            # As from `props=labels`. It says nothing of the statements, so must replace no earlier entity.
            self._named.append(
                (_number(entity.id, "Q"), entity.labels, entity.descriptions, entity.aliases, None)
            )
            self.parsed.skip("items given without their claims (labels only)")
        elif letter == "Q":
            usual = digits.isdecimal() and len(digits) <= 10 and digits[0] != "0"
            number, (terms, codes) = int(digits) if usual else _number(entity.id, "Q"), _terms(entity)
            self._ids.append(number)
            self._sizes.append(len(terms))
            self._terms += terms
            self._code_sizes.append(len(codes) // 8)
            self._codes += codes
            dates = entity.claims and entity.claims.get(f"P{DATE_OF_BIRTH}")
            self._births.append(_born(dates) if dates else None)
            self._named.append((number, entity.labels, entity.descriptions, entity.aliases, None))
            if entity.redirects and isinstance(entity.redirects, dict):
                self.parsed.notes.append(
                    f"{excerpt(str(entity.redirects.get('from')))} redirects to Q{number}."
                )
        elif letter == "P":
            texts = entity.labels, entity.descriptions, entity.aliases, entity.datatype
            self._named.append((-_number(entity.id, "P"), *texts))
            if isinstance(entity.claims, dict):
                row = {"property": _number(entity.id, "P"), "constraints": constraints_of(entity.claims)}
                self._constraints.append(row)
            self.parsed.skip("property entities (labels only)")
        elif letter:
            self.parsed.skip(_OTHER_KINDS.get(letter, "entities of other kinds"))
        elif entity.entities is not None:
            for inner in entity.entities.values() if isinstance(entity.entities, dict) else entity.entities:
                self.add(inner)
        elif entity.error is not None:
            said = entity.error.get("info", entity.error) if isinstance(entity.error, dict) else entity.error
            self.parsed.skip("API errors")
            self.parsed.notes.append(f"The API replied with an error: {str(said)[:200]!r}.")
        else:
            raise ValueError("it has no id")

    def finish(self) -> Parsed:
        ids, terms = np.array(self._ids, np.int64), np.array(self._terms, np.int64)
        owners = np.repeat(np.arange(len(ids)), self._sizes)
        items = item_table(ids, owners, terms, self._wanted.classifiers, whole=True)
        codes, sizes = np.frombuffer(self._codes, "<i8"), np.array(self._code_sizes, np.int64)
        self.parsed.tables["items"] = with_claims(items, codes, sizes)
        self.parsed.tables["labels"] = text_table(self._named, len(self._wanted.languages))
        details = [ids, histories(owners, terms, len(ids), self.parsed), self._births]
        self.parsed.tables["details"] = pa.table(details, schema=SCHEMAS["details"])
        self.parsed.tables["constraints"] = pa.Table.from_pylist(self._constraints, SCHEMAS["constraints"])
        return self.parsed


def _born(statements: list[Statement]) -> int | None:
    """The latest year that a date of birth gives."""
    dates = (s.mainsnak.datavalue.value for s in statements if s.rank != "deprecated")
    years = (year_of(str(date.time if type(date) is Value else date)) for date in dates)
    return max((year for year in years if year is not None), default=None)


def _terms(entity: EntityJson[Any, Any]) -> tuple[list[int], bytearray]:
    """With the codes of the statements that have more than a term."""
    terms: list[int] = []
    codes = bytearray()
    for key, statements in (entity.claims or {}).items():
        prop = _property(key)
        for statement in statements:
            if statement.rank == "deprecated":
                continue
            term, unit, value = prop, None, statement.mainsnak.datavalue.value
            if type(value) is Value:
                if value.kind == "item" and type(number := value.number) is int and 0 < number <= MAX_ITEM:
                    term = number << PROPERTY_BITS | prop
                elif value.id:
                    term = (parse_id(str(value.id), "Q") or 0) << PROPERTY_BITS | prop
                elif value.unit:
                    unit = UNITS[str(value.unit)]
            terms.append(term)
            qualifiers, references = statement.qualifiers, statement.references
            if unit or qualifiers or references:
                codes += packed(term)
                if unit:
                    codes += unit
                if qualifiers:
                    codes += QUALIFIERS[tuple(qualifiers)]
                for reference in references or ():
                    codes += REFERENCES[tuple(reference.snaks or ())]
    return terms, codes


@lru_cache(maxsize=1 << 16)
def _property(key: str) -> int:
    return _number(key, "P")


def _number(text: str, letter: str) -> int:
    number = parse_id(text, letter)
    if number is None:
        raise ValueError(f"{excerpt(text)} is not a valid {letter} id")
    return number


def _as_array(line: bytes, parsed: Parsed) -> bytes:
    """A line with a bracket, several entities or none, as an array of its own."""
    line = line.removeprefix(BOM_UTF8).strip()
    if line.startswith(b"["):
        line, parsed.array_open = line[1:], True
    if line.rstrip(b",").endswith(b"]") and line.rstrip(b",] \t")[-1:] in (b"", b"}"):
        line, parsed.array_open = line.rstrip(b",")[:-1], False
    # API replies end in no newline, so `cat` joins them.
    return b"[%b]" % re.sub(rb'\}\s*\{(?="\w+":)', b"},{", line.strip(b", \t"))


def _is_syntax_error(error: Exception) -> bool:
    return isinstance(error, msgspec.DecodeError) and not isinstance(error, msgspec.ValidationError)


def _reason(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    if isinstance(error, UnicodeDecodeError):
        return "it is not UTF-8 text"
    return f"it is not {'valid JSON' if _is_syntax_error(error) else 'a Wikibase entity'} ({error})"
