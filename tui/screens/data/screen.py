"""Data: what the store holds, its rules, and other stores."""

from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Static, TabPane
from textual_fspicker import FileOpen

from propsuggest.store.jobs.calls import build
from propsuggest.store.reports.summary_report import summary_report
from propsuggest.tui.guard import task
from propsuggest.tui.screens.data.build_dialog import BuildDialog, Order
from propsuggest.tui.screens.data.histogram import Histogram
from propsuggest.tui.screens.data.rule_browser import RuleBrowser
from propsuggest.tui.screens.page import Page, StoreChosen
from propsuggest.tui.text import MUTED, lines, plain, spread
from propsuggest.tui.widgets.job_bar import JobBar
from propsuggest.tui.widgets.report_table import ReportTable
from propsuggest.tui.widgets.tabs import KeyedTabs

_FACTS_WIDTH = 39
_MEANINGS = {
    "count": "How many items have both sides of the rule. The Snoopy rankers (SN) add these up.",
    "confidence": "The share of the antecedent's items that have the property. AN and WD add these up.",
    "lift": "How many times more common the property is among these items than among all.",
}


class Data(Page):
    ABOUT = (
        "A store is one file with the counts from a dump, and your runs and judgements. A rule says how many "
        "items with one property or class also have another property. Enter on a rule follows it to that "
        "property's rules. A build runs in the background; started again after a cancel, it carries on."
    )
    CSS_PATH = "data.tcss"
    AUTO_FOCUS = "#facts"
    BINDINGS = [
        Binding("t", "turn", "Tab", tooltip="Switch between the summary and the rules"),
        Binding("f,slash", "find", "Find rules", tooltip="Show the rules of a property or a class"),
        Binding(
            "backspace", "back", "Previous rules", show=False, tooltip="Go back to the rules seen before"
        ),
        Binding("o,ctrl+o", "open", "Open store", tooltip="Open another store"),
        Binding("b", "build", "Build", tooltip="Build a store from a dump"),
        Binding("x", "cancel", "Cancel", tooltip="Stop the build"),
        Binding("w", "sample", "Sample", show=False, tooltip="Open the bundled synthetic sample"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._bar = JobBar("Data", str(self.store.path))
        self._order: Order | None = None

    def body(self) -> ComposeResult:
        with KeyedTabs():
            with TabPane("Summary", id="summary"), Horizontal():
                with VerticalScroll(id="facts", classes="pane") as pane:
                    pane.border_title = plain(self.store.path.name)
                    yield Static(self._facts())
                if sizes := self.store.summary.sizes:
                    yield Histogram(sizes)
                else:
                    yield Static("This store has rules only, so no items to count.", classes="pane absent")
            yield TabPane("Rules", RuleBrowser(self.store), id="browser")
        yield self._bar

    def _facts(self) -> Content:
        report = summary_report(self.store.summary)
        texts = []
        for table in report.tables:
            texts += [plain(table.title, "bold")] if table.title else []
            texts += [
                spread(plain(name, MUTED), plain(f" {value}"), _FACTS_WIDTH) for name, value in table.texts()
            ]
            texts.append(Content())
        return lines(*texts, plain(f"From {report.title}", MUTED), *map(plain, report.notes))

    def topics(self) -> list[tuple[str, str]]:
        return list(_MEANINGS.items()) if isinstance(self.focused, ReportTable) else []

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        running = self._bar.update is not None
        return {"build": not running, "cancel": running}.get(action, True)

    def action_turn(self) -> None:
        self.query_one(KeyedTabs).turn(1)

    def action_find(self) -> None:
        self.query_one(KeyedTabs).turn_to("browser", "Line")

    def action_back(self) -> None:
        self.query_one(RuleBrowser).back()

    @task
    async def action_open(self) -> None:
        if path := await self.app.push_screen_wait(FileOpen(Path.cwd(), "Open a store")):
            self.post_message(StoreChosen(path))

    def action_sample(self) -> None:
        self.post_message(StoreChosen(None))

    @task
    async def action_build(self) -> None:
        if order := await self.app.push_screen_wait(BuildDialog(self._order)):
            self._order = order
            labels = [order.labels] if order.labels else []
            options = {"language": order.language, "classifiers": order.classifiers.replace(",", " ").split()}
            await self._bar.run(
                partial(build, [order.source], order.store, labels=labels, force=order.replace, **options)
            )
            self._bar.say(f"Built {order.store}")
            self.post_message(StoreChosen(order.store, ask=self.app.screen is not self))

    def action_cancel(self) -> None:
        self.workers.cancel_group(self, "action_build")
