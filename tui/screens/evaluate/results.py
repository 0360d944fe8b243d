"""A finished run in tabs, and the list of past runs."""

import asyncio
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import DataTable, Label, Select, TabPane

from propsuggest.core.evaluation.protocols.registry import PROTOCOLS
from propsuggest.core.runs import Run
from propsuggest.store.api import Store
from propsuggest.store.reports.differences import differences_table
from propsuggest.store.reports.report import Cell, Table
from propsuggest.store.reports.run_report import run_report
from propsuggest.tui.guard import Guarded, task
from propsuggest.tui.screens.evaluate.standings import Standings
from propsuggest.tui.text import plain
from propsuggest.tui.widgets.report_table import ReportTable
from propsuggest.tui.widgets.tabs import KeyedTabs

_TESTS = "Two-sided tests; Wilcoxon's is paired and Holm-corrected"
_ALONE = Table("", "One ranker has none to be compared with", [], [])
_BREAKDOWNS = {
    "classes": "class of item",
    "sizes": "size of item",
    "twins": "twins in training",
    "properties": "kind of property",
    "calibration": "calibration",
    "cost": "coverage and time",
    "paper": "the paper's figures",
}


class Results(Guarded, Vertical):
    @dataclass
    class ItemChosen(Message):
        item: int
        rankers: list[str]

    @dataclass
    class RunChosen(Message):
        number: int

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._run: Run | None = None
        self._measure = ""
        self._tables: dict[str, Table] = {}
        self._items: list[int] = []

    def compose(self) -> ComposeResult:
        def select(id: str) -> Select[str]:
            return Select([("", "")], allow_blank=False, compact=True, id=id)

        with KeyedTabs():
            yield TabPane("Leaderboard", Standings(), id="live")
            with TabPane("Measures", id="measures-tab"):
                yield ReportTable("measures", "pane")
                yield ReportTable("neighbours", "pane")
            yield TabPane("Significance", ReportTable("pairs", "pane"), id="pairs-tab")
            with TabPane("Breakdowns", id="breakdown-tab"):
                yield Horizontal(Label("Show"), select("by"), classes="fields")
                yield ReportTable("breakdown", "pane")
            with TabPane("Differences", id="differences-tab"):
                yield Horizontal(
                    Label("Compare"), select("first"), Label("with"), select("second"), classes="fields"
                )
                yield ReportTable("differences", "pane")
            yield TabPane("Past runs", ReportTable("runs", "pane"), id="runs-tab")

    def on_mount(self) -> None:
        self.clear()

    @property
    def tabs(self) -> KeyedTabs:
        return self.query_one(KeyedTabs)

    def clear(self) -> None:
        self._run = None
        self.workers.cancel_group(self, "show")
        self._enable(False)

    def _enable(self, enabled: bool) -> None:
        for name in ("measures", "pairs", "breakdown", "differences"):
            pane = self.query_one(f"#{name}-tab", TabPane)
            pane.disabled = self.tabs.get_tab(pane).disabled = not enabled

    @task
    async def show(self, run: Run, measure: str, turn_to: str = "") -> None:
        report = await asyncio.to_thread(
            run_report, run, ["measures", "significance", "pairs", *_BREAKDOWNS], measure
        )
        fresh = run is not self._run
        self._run, self._measure, self._tables = run, measure, {table.key: table for table in report.tables}
        self._fill("measures", self._tables["measures"])
        self._fill("neighbours", self._tables.get("significance", _ALONE), _TESTS)
        self._fill("pairs", self._tables.get("pairs", _ALONE), _TESTS)
        if fresh:
            order = run.standings(measure)
            self._offer("by", {key: name for key, name in _BREAKDOWNS.items() if key in self._tables})
            self._offer("first", {name: name for name in order})
            self._offer("second", {name: name for name in order}, order[-1])
        self._follow_selects()
        self._enable(True)
        if turn_to:
            self.tabs.turn_to(turn_to)

    def _offer(self, id: str, options: dict[str, str], chosen: str = "") -> None:
        select: Select[str] = self.query_one(f"#{id}", Select)
        with select.prevent(Select.Changed):
            select.set_options((plain(name), key) for key, name in options.items())
            select.value = chosen or next(iter(options))

    def _chosen(self, id: str) -> str:
        return str(self.query_one(f"#{id}", Select).value)

    def on_select_changed(self, event: Select.Changed) -> None:
        event.stop()
        self._follow_selects()

    def _follow_selects(self) -> None:
        if self._run is not None:
            self._fill("breakdown", self._tables[self._chosen("by")])
            pair = self._chosen("first"), self._chosen("second")
            table, self._items = differences_table(self._store, self._run, *pair, self._measure)
            hint = "Enter replays the item" if PROTOCOLS[self._run.kind].target == "property" else ""
            self._fill("differences", table, hint if table.rows else "They differ on no item")

    def _fill(self, id: str, table: Table, hint: str = "") -> None:
        self.query_one(f"#{id}", ReportTable).show(table, hint)

    def list_runs(self) -> None:
        """Show the evaluations that the store keeps, the latest first."""
        entries = [entry for entry in self._store.runs.entries() if entry.kind in PROTOCOLS]
        rows: list[list[Cell]] = [
            [
                e.id,
                e.created[:16].replace("T", " "),
                e.kind,
                e.cases,
                len(e.figures),
                *next(iter(e.figures.items())),
            ]
            for e in entries
        ]
        title = "Kept in this store" if rows else "None yet. Every finished run is kept here"
        columns = ["run", "made (UTC)", "protocol", "items", "rankers", "best", "figure"]
        self._fill("runs", Table("runs", title, columns, rows), "Enter opens the run" if rows else "")

    def on_data_table_cell_selected(self, event: DataTable.CellSelected) -> None:
        table = event.data_table
        assert isinstance(table, ReportTable) and table.current is not None
        if table.id == "differences":
            pair = [self._chosen("first"), self._chosen("second")]
            self.post_message(self.ItemChosen(self._items[table.current], pair))
        elif table.id == "runs" and isinstance(number := table.table.rows[table.current][0], int):
            self.post_message(self.RunChosen(number))
