"""The list of a store's runs."""

from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.evaluation.settings import Settings
from propsuggest.store.reports.controls import controls
from propsuggest.store.reports.kinds import KINDS
from propsuggest.store.reports.report import Cell, Report, Table
from propsuggest.store.sqlite.runs import RunEntry

_COLUMNS = ["run", "made", "kind", "split", "cases", "seed", "systems", "best", "by", "figure"]


def list_report(entries: list[RunEntry]) -> Report:
    columns, rows = _COLUMNS, [*map(_row, entries)]
    if any(used := ["; ".join(controls(entry.settings).values()) for entry in entries]):
        columns, rows = [*columns, "controls"], [[*row, text] for row, text in zip(rows, used, strict=True)]
    return Report("", [], [Table("runs", "", columns, rows)])


def _row(entry: RunEntry) -> list[Cell]:
    unknown = [] if entry.kind in KINDS else ["unknown to this version"]
    kind = ", ".join([entry.kind, *unknown, *entry.origin.caveats])
    best, figure = next(iter(entry.figures.items()))
    made: list[Cell] = [entry.id, entry.created, kind, _split(entry), entry.cases, str(entry.origin.seed)]
    return [*made, len(entry.figures), best, entry.measure, figure]


def _split(entry: RunEntry) -> str:
    """Listed items are of either half. A task of the challenge has a gold file, or a random part."""
    if entry.settings.get("only"):
        return "listed"
    if entry.kind in PROTOCOLS:
        return str(entry.settings.get("split", Settings.split))
    if gold := entry.settings.get("gold"):
        return "random" if str(gold).endswith(" of the training file") else "gold"
    return ""
