"""Files that people bring and a build cannot use: what each is, and a step that works."""

import json
import re

from propsuggest.core.errors import InputError
from propsuggest.core.terms import ID_NUMBER
from propsuggest.store.readers.formats import Head
from propsuggest.store.readers.ids import entity_of
from propsuggest.store.readers.tables.table import is_remark
from propsuggest.store.readers.triples import parse_triple
from propsuggest.store.sources.broken import QUERY_FAILURES, excerpt

_EVERY_STATEMENT = "?item ?direct ?value . ?property wikibase:directClaim ?direct ."
QUERY = f"SELECT ?item ?property ?value WHERE {{ ?item wdt:P31 wd:Q23413 . {_EVERY_STATEMENT} }}"
_AS_ROWS = "A statement table has a row for each statement, under the header item, property, value"
_AS_TABLE = "Download it as CSV or TSV"
_JSON_RESULT = f"is a query result in JSON. {_AS_TABLE}"
_NO_ROWS = "is the query service's error, with no row: the query timed out, or failed. Ask for fewer items"
_QUICK = "is a file of QuickStatements commands, which are edits and not whole items"

_BY_START = {
    rb"\s*(?:<\?xml[^>]*>\s*)?<mediawiki": "is a MediaWiki XML export. Use the JSON dump, latest-all.json.gz",
    rb"(?i)\s*(?:<!--[^>]*>\s*+)*+<(?:!doctype html|html)": (
        "is a web page. Give the address or the download of the raw file"
    ),
    rb"\x1f\x8b|BZh[1-9]1AY|\x28\xb5\x2f\xfd": "is compressed twice. Unpack it once, and give the result",
    rb"\xd0\xcf\x11\xe0": "is a workbook or another Office file. Save the sheet as CSV",
    rb"\s*(?:<\?xml[^>]*>\s*)?<sparql": f"is a query result in XML. {_AS_TABLE}",
    rb"\s*<\?xml": "is XML. Use entity JSON, RDF or a table",
    rb"PK\x03\x04": "is a zip archive or a workbook. Unpack it, or save the sheet as CSV",
    rb"(?s).{257}ustar": "is a tar archive. Unpack it, and give the folder",
    rb"\xfd7zXZ|7z\xbc\xaf": "is packed with xz or 7z. Unpack it into a pipe, and give - as the source",
    rb"SQLite format 3": "is an SQLite database. A store is named with --store, and is not a source",
    rb'\s*\{\s*"(?:head"\s*:|query"\s*:\s*"|results"\s*:\s*\{)': _JSON_RESULT,
    rb"[\s\[]*+\{'\w+': ": "is data as Python prints it, which is not JSON. Write it with json.dumps",
    rb'(?s)\s*\{\s*"[PQ][0-9]+"\s*:\s*\{(?=.*"(?:claims|statements)"\s*:)': (
        "is a map of ids to entities. Put one on each line, with `jq -c '.[]'`"
    ),
    rb'\s*\{\s*"(?:\S*[/:])?[PQ][0-9]+"\s*:\s*["{]': (
        "is a map of ids to labels. Make it a table for --labels, with "
        "`jq -r 'to_entries[] | [.key, (.value | objects.label // objects.en // .)] | @csv'`"
    ),
    rb"(?:[^\n0-9]*\n)?[^\n]*(?:%b)" % b"|".join(map(re.escape, QUERY_FAILURES)): _NO_ROWS,
}
_COMMAND = re.compile(
    rf'(?m)^(?:CREATE\s*$|(?:LAST|MERGE|-Q{ID_NUMBER})[\t|]|Q{ID_NUMBER}[\t|](?:[LDAS][a-z_-]+[\t|]"'
    rf"|P{ID_NUMBER}[\t|].*(?:[\t|]!?S{ID_NUMBER}[\t|]|/\*.*\*/)))"
)


def refuse_foreseen(head: Head) -> None:
    """For a file that a reader might take for its own."""
    if refusal := _foreseen(head):
        raise InputError(refusal)


def _foreseen(head: Head) -> str | None:
    for start, refusal in _BY_START.items():
        if re.match(start, head.data):
            return f"{head.name} {refusal}."
    lines = _lines(head)
    if not lines:
        return None
    if re.match(rb"\s*+(?:\[\s*+)?\{|\s*+\[\r?\n", head.data):
        return _other_json(head)
    text = "\n".join(lines)
    first = excerpt(next(line for line in head.lines if line.strip()))
    above = f"with a log or other text above it, from {first} on. Delete those lines"
    keys = "type|id|pageid|entities|claims|@context|@graph"
    if opening := re.search(rf'(?m)^\[?\{{(\s*)"({keys})" ?:', text):
        pipe = "" if "\n" in opening[1] else ", or pass it through `grep '^{'` and give - as the source"
        return f"{head.name} is {'JSON-LD' if '@' in opening[2] else 'entity JSON'} {above}{pipe}."
    if not parse_triple(lines[0]) and (re.search(r"(?m)^@prefix ", text) or any(map(parse_triple, lines))):
        return f"{head.name} is RDF {above}. Wikibase's dumpRdf keeps them apart with --output."
    if head.as_labels:
        return None
    step = f"Make the edits, and then export the items' statements: {QUERY}"
    if re.match(r"CREATE|LAST|MERGE|-?Q[0-9]+[\t|]", lines[0]) and _COMMAND.search("\n".join(lines)):
        return f"{head.name} {_QUICK}. {step}"
    key, *others = _words(lines[0]) or [""]
    if key.lower() == "qid" and any(re.fullmatch(r"-?[Pp][0-9]+|[LDA][a-z]{2}", word) for word in others):
        return f"{head.name} {_QUICK}, with a column for each property. {step}"
    return None


def _other_json(head: Head) -> str | None:
    """By its first object. With an id among its keys, that would pass for an entity with no statements."""
    try:
        first, _ = json.JSONDecoder().raw_decode(head.data.decode("utf-8", "replace").lstrip("[ \t\r\n"))
    except (ValueError, RecursionError):
        return None
    if not isinstance(first, dict) or first.keys() & {"claims", "statements", "entities", "error", "missing"}:
        return None
    if any(entity_of(key) < 0 for key in first) and not head.as_labels:
        return (
            f"{head.name} is JSON with properties outside an entity's claims. "
            'Write each item as {"id": "Q42", "claims": {"P31": ["Q5"]}}.'
        )
    cells = (
        cell.get("value") if isinstance(cell, dict) else cell for key, cell in first.items() if key != "id"
    )
    is_row = not first.keys() & {"type", "title", "labels"} and any(entity_of(str(cell)) for cell in cells)
    return f"{head.name} {_JSON_RESULT}." if is_row else None


def unknown(head: Head) -> str:
    """For a file that no reader took."""
    lines = _lines(head)
    if not lines:
        return f"{head.name} is empty. Check the path, or fetch it again."
    starts = f"{head.name} starts with {excerpt(lines[0])}"
    if head.as_labels:
        return (
            f"{starts}. Labels come from a table with the columns id and label, from entity JSON or from RDF."
        )
    rows = [[entity_of(word) for word in _words(line)] for line in lines]
    body = rows[1:] or rows
    if all(row and min(row) > 0 for row in body) and (len(body) == 1 or max(map(len, body)) == 1):
        ids = [f"Q{number}" for row in rows for number in row if number > 0][:2]
        return (
            f"{head.name} is a list of ids, with no statements. Save those of 50 ids at a time from "
            f"https://www.wikidata.org/w/api.php?action=wbgetentities&format=json&ids={'|'.join(ids)} "
            "and build from that folder, or export the query: SELECT ?item ?property ?value WHERE "
            f"{{ VALUES ?item {{ wd:{' wd:'.join(ids)} }} {_EVERY_STATEMENT} }}"
        )
    if any(max(row, default=0) > 0 for row in body):
        if any(min(row, default=0) < 0 for row in body):
            return f"{starts}, which is no known header. {_AS_ROWS}. Rename the columns."
        shape = "a column for each property" if min(rows[0], default=0) < 0 else "no property column"
        return f"{starts}: it is a table or query result with {shape}. {_AS_ROWS}, as from the query: {QUERY}"
    return (
        f"{starts}. A source is entity JSON, RDF, a table with the columns item, property and value, "
        "property sets or a wbs_propertypairs table."
    )


def _lines(head: Head) -> list[str]:
    return [line.strip() for line in head.lines if line.strip(" \t\r\n,;") and not is_remark(line)]


def _words(line: str) -> list[str]:
    return re.findall(r"""[^\s,;|"'\[\]]+""", line)
