"""A run's tables as a paper prints them: the best in bold, and a mark on what differs from it."""

from dataclasses import replace

from propsuggest.core.runs import Run
from propsuggest.core.significance import Estimate, paired_p_values
from propsuggest.store.exports.latex import Printed
from propsuggest.store.reports.report import Cell, Table, cell_text

_LEVEL = 0.05
_BY_GROUP = ("classes", "all-classes", "sizes", "twins")


def marked(table: Table, run: Run, measure: str) -> Table:
    if table.key == "seeds" and table.rows:
        return _by_column(_with_deviations(table, run, measure), run)
    if table.key == "measures":
        return _by_column(replace(table, rows=[[_split(c, table) for c in row] for row in table.rows]), run)
    if table.key in _BY_GROUP and len(run.systems) > 1:
        pick = min if run.measure(measure).lower_is_better else max
        rows = []
        for row in table.rows:
            best = cell_text(pick(cell for cell in row if isinstance(cell, float)), table.digits)
            rows.append([_bold_if(best, cell, table) for cell in row])
        return replace(table, rows=rows, note=f"{table.note} Bold: the best of its row.")
    return table


def _bold_if(best: str, cell: Cell, table: Table) -> Cell:
    if isinstance(cell, float) and cell_text(cell, table.digits) == best:
        return Printed(cell, bold=True)
    return cell


def _split(cell: Cell, table: Table) -> Cell:
    if not isinstance(cell, Estimate):
        return cell
    return Printed(cell.value, aside=cell_text(cell, table.digits).partition(" ")[2])


def _with_deviations(table: Table, run: Run, measure: str) -> Table:
    """Each mean's column is followed by its deviation's. An outside system has none, but may be the best."""
    names, seeded = table.columns[1::2], {row[0]: row for row in table.rows if row[2] is not None}
    rows: list[list[Cell]] = []
    for system in run.standings(measure):
        if row := seeded.get(system):
            cells = [
                Printed(mean, aside=f"± {cell_text(deviation, table.digits)}")
                for mean, deviation in zip(row[1::2], row[2::2], strict=True)
                if isinstance(mean, float)
            ]
        else:
            cells = [Printed(run.figure(system, name)) for name in names]
        rows.append([system, *cells])
    note = table.note + " A system with no deviation answered once." * (len(seeded) < len(rows))
    return replace(table, columns=[table.columns[0], *names], rows=rows, note=note)


def _by_column(table: Table, run: Run) -> Table:
    """A row is a system and a column a measure. The tests are those of the table `pairs`."""
    if len(table.rows) < 2:
        return table
    systems = [str(row[0]) for row in table.rows]
    for column, measure in enumerate(table.columns[1:], 1):
        cells = dict(zip(systems, (row[column] for row in table.rows), strict=True))
        printed = {system: cell for system, cell in cells.items() if isinstance(cell, Printed)}
        best = (min if run.measure(measure).lower_is_better else max)(printed, key=printed.__getitem__)
        p_values = paired_p_values(run, measure)
        for system, cell in printed.items():
            cell.differs = system != best and p_values[frozenset((system, best))] < _LEVEL
            level = cell_text(cell, table.digits) == cell_text(printed[best], table.digits)
            cell.bold = level and not cell.differs
    note = (
        f"Bold: the best. †: differs from the best, with p < {_LEVEL} by Wilcoxon's paired test over cases, "
        "Holm-corrected over all pairs."
    )
    return replace(table, note=f"{table.note} {note}")
