"""A report as plain data. The terminal, the app and every file format render the same one."""

from dataclasses import dataclass, field
from typing import Literal

from propsuggest.core.significance import Estimate

Cell = str | int | float | Estimate | None


class PValue(float):
    """A float that is shown as a p-value."""


@dataclass(frozen=True)
class Table:
    key: str
    """What `--table` calls it."""
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""
    digits: int = 3

    def texts(self) -> list[list[str]]:
        return [[cell_text(cell, self.digits) for cell in row] for row in self.rows]

    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers and so aligns to the right."""
        return [
            any(not isinstance(row[n], str | None) for row in self.rows) for n in range(len(self.columns))
        ]

    def flattened(self) -> "Table":
        """With each interval's ends in columns of their own."""
        wide = [any(isinstance(row[n], Estimate) for row in self.rows) for n in range(len(self.columns))]
        columns = [
            name + suffix
            for name, split in zip(self.columns, wide, strict=True)
            for suffix in (("", " low", " high") if split else ("",))
        ]

        def spread(cell: Cell, split: bool) -> tuple[Cell, ...]:
            return tuple(cell) if isinstance(cell, Estimate) else (cell, None, None) if split else (cell,)

        rows = [[part for pair in zip(row, wide, strict=True) for part in spread(*pair)] for row in self.rows]
        return Table(self.key, self.title, columns, rows, self.note, self.digits)


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: dict[str, list[tuple[float, float]]]
    kind: Literal["lines", "bars", "points"] = "lines"


@dataclass(frozen=True)
class Report:
    title: str
    notes: list[str]
    tables: list[Table]
    charts: list[Chart] = field(default_factory=list)


def cell_text(cell: Cell, digits: int = 3) -> str:
    match cell:
        case None:
            return ""
        case Estimate(value, low, high):
            return f"{cell_text(value, digits)} [{cell_text(low, digits)}, {cell_text(high, digits)}]"
        case PValue() if cell < 0.001:
            return "<0.001"
        case PValue():
            return f"{cell:.3f}"
        case float():
            return f"{cell:,.{digits if abs(cell) < 10 else 1}f}"
        case int():
            return f"{cell:,}"
        case _:
            return str(cell)
