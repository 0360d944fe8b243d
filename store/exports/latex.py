"""A report's tables as LaTeX, to be input into a paper that loads booktabs and adjustbox."""

import re
from collections.abc import Iterable
from typing import Self

from propsuggest.core.text import printable
from propsuggest.store.reports.report import Cell, Report, cell_text

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "−": "$-$"}
    | {"±": r"$\pm$", "†": r"$\dagger$"}
)


class Printed(float):
    """A figure, with how it is to be set."""

    aside: str
    """Its interval or deviation."""
    bold: bool
    differs = False

    def __new__(cls, value: float, aside: str = "", bold: bool = False) -> Self:
        printed = super().__new__(cls, value)
        printed.aside, printed.bold = aside, bold
        return printed


def to_latex(report: Report, stem: str = "") -> str:
    lines = [f"% {_escape(text)}" for text in (report.title, *report.notes, "Needs booktabs and adjustbox.")]
    for table in report.tables:
        label = re.sub(r"[^A-Za-z0-9_]+", "-", f"{stem} {table.key}").strip("-")
        alignment = "".join("r" if numeric else "l" for numeric in table.numeric())
        lines += [
            "",
            r"\begin{table*}",
            r"\centering",
            rf"\caption{{{_escape(f'{table.title}. {table.note}')}}}",
            rf"\label{{tab:{label}}}",
            r"\smallskip",
            r"\begin{adjustbox}{max width=\textwidth}",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            _row(table.columns, table.digits),
            r"\midrule",
            *(_row(row, table.digits) for row in table.rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{adjustbox}",
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[Cell], digits: int) -> str:
    return " & ".join(_cell(cell, digits) for cell in cells) + r" \\"


def _cell(cell: Cell, digits: int) -> str:
    text = cell_text(cell, digits)
    text = _escape(text if isinstance(cell, str) else text.replace("-", "−"))
    if not isinstance(cell, Printed):
        return text
    text = rf"\textbf{{{text}}}" if cell.bold else text
    # The mark takes no width, so that figures stay in line.
    text += r"\rlap{$^\dagger$}" if cell.differs else ""
    return text + (rf"\enspace{{\scriptsize {_escape(cell.aside)}}}" if cell.aside else "")


def _escape(text: str) -> str:
    return " ".join(printable(text).split()).translate(_ESCAPES)
