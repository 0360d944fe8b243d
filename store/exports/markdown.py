"""A report as Markdown, with pipe tables."""

import re
from collections.abc import Iterable

from propsuggest.core.text import printable
from propsuggest.store.reports.report import Report

# An underscore inside a word is no markup, which keeps names such as WD_context readable.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")


def to_markdown(report: Report) -> str:
    blocks = [f"# {_escape(report.title)}", *map(_escape, report.notes)]
    for table in report.tables:
        rule = "|" + "|".join("--:" if numeric else "---" for numeric in table.numeric()) + "|"
        blocks += [
            f"## {_escape(table.title)}",
            "\n".join([_row(table.columns), rule, *map(_row, table.texts())]),
        ]
        blocks += [_escape(table.note)] if table.note else []
    return "\n\n".join(blocks) + "\n"


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(map(_escape, cells)) + " |"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
