"""A worklist as JSON lines, CSV, HTML or wikitext."""

import json
import re
from collections.abc import Callable
from html import escape
from pathlib import Path

from propsuggest.core.errors import UsageError
from propsuggest.store.exports.delimited import csv_text
from propsuggest.store.exports.files import replacing
from propsuggest.store.exports.html import page
from propsuggest.store.lookup.wiki import WIKIDATA
from propsuggest.store.reports.worklist import LEGEND, Finding, Reviewed, Worklist, percent

FORMATS = {"html": ".html", "wikitable": ".wiki", "csv": ".csv", "json": ".jsonl"}
_OTHER_SUFFIXES = {".json": "json", ".htm": "html", ".wikitext": "wikitable", ".txt": "wikitable"}
_HEADINGS = "Item", "Complete", "Need", "Missing", "Odd"
_WIKI_MARKUP = re.compile(r"[][{}|<>&~=!:;*#_]|'(?=')|(?<=')'|(?<=ISBN) |(?<=RFC) |(?<=PMID) ")


def to_json_lines(worklist: Worklist) -> str:
    return "".join(json.dumps(each.record()) + "\n" for each in worklist)


def to_csv(worklist: Worklist) -> str:
    """A row an item. A cell's several entries are separated by a vertical bar."""

    def joined(findings: list[Finding], *fields: str) -> list[str]:
        rounded = [each._replace(score=round(each.score, 4)) for each in findings]
        return ["|".join(str(getattr(each, name)).replace("|", "/") for each in rounded) for name in fields]

    header = ["item", "label", "url", "completeness", "need", "missing", "missing_labels", "missing_scores"]
    rows: list[list[object]] = [[*header, "required", "odd", "odd_labels", "odd_reasons"]]
    for each in worklist:
        url = worklist.site.page(each.item) if worklist.site else ""
        share = "" if each.completeness is None else round(each.completeness, 4)
        missing = joined(each.missing, "property", "label", "score")
        required = joined([finding for finding in each.missing if finding.reason], "property")
        odd = joined(each.odd, "property", "label", "reason")
        rows.append([each.item, each.label, url, share, round(each.need, 4), *missing, *required, *odd])
    return csv_text(rows)


def to_html(worklist: Worklist) -> str:
    def link(entity: str, label: str) -> str:
        site = worklist.site
        return f'<a href="{escape(site.page(entity))}">{escape(label)}</a>' if site else escape(label)

    rows = ["<tr>" + "".join(f"<th>{heading}</th>" for heading in _HEADINGS) + "</tr>"]
    for each in worklist:
        rows.append(
            f"<tr>{''.join(f'<td>{cell}</td>' for cell in _cells(worklist, each, link, escape))}</tr>"
        )
    table = '<div class="scroll"><table>' + "\n".join(rows) + "</table></div>"
    return page(worklist.title, [LEGEND, *worklist.notes], [table])


def to_wikitable(worklist: Worklist) -> str:
    """For a page on the items' own wiki. It needs no template."""

    def text(words: str) -> str:
        return _WIKI_MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", words)

    def link(entity: str, label: str) -> str:
        if worklist.site is None:
            return text(label)
        on_wikidata = worklist.site.page(entity).startswith(f"{WIKIDATA}/")
        prefix = "Property:" * entity.startswith("P") if on_wikidata else "Special:EntityPage/"
        return f"[[{prefix}{entity}|{text(label)}]]"

    lines = ['{| class="wikitable sortable"', f"|+ {text(worklist.title)}", "! " + " !! ".join(_HEADINGS)]
    for each in worklist:
        lines += ["|-", "| " + " || ".join(_cells(worklist, each, link, text))]
    return "\n".join([*lines, "|}", f"<small>{text(LEGEND)}</small>", ""])


def _cells(
    worklist: Worklist, each: Reviewed, link: Callable[[str, str], str], text: Callable[[str], str]
) -> list[str]:
    missing = (f"{link(found.property, found.label)} {text(worklist.figure(found))}" for found in each.likely)
    odd = (f"{link(found.property, found.label)}: {text(found.reason)}" for found in each.odd)
    name = link(each.item, each.name)
    return [name, percent(each.completeness), f"{each.need:.2f}", ", ".join(missing), "<br>".join(odd)]


_RENDERERS = {"html": to_html, "wikitable": to_wikitable, "csv": to_csv, "json": to_json_lines}


def render_worklist(worklist: Worklist, format: str) -> str:
    if format not in _RENDERERS:
        raise UsageError(f"A worklist cannot be written as {format}. Choose one of: {', '.join(FORMATS)}.")
    return _RENDERERS[format](worklist)


def format_of(path: Path) -> str:
    known = {suffix: format for format, suffix in FORMATS.items()} | _OTHER_SUFFIXES
    if path.suffix.lower() not in known:
        endings = ", ".join(FORMATS.values())
        raise UsageError(f"The name {path.name!r} does not tell the format. End it in one of {endings}.")
    return known[path.suffix.lower()]


def export_worklist(worklist: Worklist, path: str | Path, format: str | None = None) -> None:
    """In the format that the file's suffix implies, unless one is named."""
    path = Path(path).expanduser()
    text = render_worklist(worklist, format or format_of(path))
    with replacing(path) as file:
        file.write(text)
