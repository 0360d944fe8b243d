"""A report as one HTML file that needs nothing else."""

from html import escape
from importlib.resources import files

from propsuggest.core.significance import Estimate
from propsuggest.store.exports.svg import figure
from propsuggest.store.reports.report import Cell, Report, Table, cell_text


def to_html(report: Report) -> str:
    tables = [_table(table) for table in report.tables]
    figures = f'<div class="figures">{"".join(map(figure, report.charts))}</div>'
    return page(report.title, report.notes, [*tables[:1], figures, *tables[1:]])


def page(title: str, notes: list[str], markup: list[str]) -> str:
    style = files(__package__).joinpath("report.css").read_text("utf-8")
    return "\n".join(
        [
            '<!DOCTYPE html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width">',
            f"<title>{escape(title)}</title><style>{style}</style>",
            f"<h1>{escape(title)}</h1>",
            *(f"<p>{escape(note)}</p>" for note in notes),
            *markup,
            "</html>\n",
        ]
    )


def _table(table: Table) -> str:
    def row(tag: str, cells: list[str]) -> str:
        kinds = (' class="number"' if numeric else "" for numeric in numbers)
        return (
            "<tr>"
            + "".join(f"<{tag}{k}>{cell}</{tag}>" for k, cell in zip(kinds, cells, strict=True))
            + "</tr>"
        )

    def content(cell: Cell) -> str:
        text = escape(cell_text(cell, table.digits))
        return text.replace("[", "<small>[").replace("]", "]</small>") if isinstance(cell, Estimate) else text

    numbers = table.numeric()
    headings = [escape(column).replace("_", "_<wbr>") for column in table.columns]
    rows = [row("th", headings), *(row("td", [*map(content, r)]) for r in table.rows)]
    body = "\n".join(rows)
    note = f'<p class="note">{escape(table.note)}</p>' if table.note else ""
    return f'<h2>{escape(table.title)}</h2><div class="scroll"><table>{body}</table></div>{note}'
