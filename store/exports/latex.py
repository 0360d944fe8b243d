"""A report's tables as LaTeX, to be input into a paper that loads booktabs and adjustbox."""

from collections.abc import Iterable

from propsuggest.core.text import printable
from propsuggest.store.reports.report import Report

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--", "−": "$-$"}
)


def to_latex(report: Report) -> str:
    lines = [f"% {_escape(text)}" for text in (report.title, *report.notes, "Needs booktabs and adjustbox.")]
    for table in report.tables:
        alignment = "".join("r" if numeric else "l" for numeric in table.numeric())
        lines += [
            "",
            r"\begin{table*}",
            r"\centering",
            rf"\caption{{{_escape(f'{table.title}. {table.note}')}}}",
            r"\begin{adjustbox}{max width=\textwidth}",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            _row(table.columns),
            r"\midrule",
            *map(_row, table.texts()),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{adjustbox}",
            r"\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(_escape, cells)) + r" \\"


def _escape(text: str) -> str:
    return " ".join(printable(text).split()).translate(_ESCAPES)
