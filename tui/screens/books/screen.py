"""Books: the ESWC 2014 challenge's approaches side by side, and its tasks."""

import asyncio
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Button, Input, Label, Select, TabbedContent, TabPane

from propsuggest.core.challenge.approaches import recipe_named
from propsuggest.core.challenge.measures import HEADLINE, MEASURES
from propsuggest.core.challenge.standings import Figures
from propsuggest.core.challenge.tasks import MAX_SEED, TITLES
from propsuggest.core.errors import UsageError
from propsuggest.core.progress import Update
from propsuggest.core.runs import Run
from propsuggest.store.challenge.api import command_of, run_and_keep
from propsuggest.store.challenge.dataset import Dataset
from propsuggest.store.challenge.recommending import Collection, Profile
from propsuggest.store.exports.challenge import export_challenge
from propsuggest.store.exports.formats import FORMATS
from propsuggest.store.home import sample_path
from propsuggest.store.jobs.runner import run_job
from propsuggest.store.reports.challenge_tables import CAVEAT, notes, table_2, task_of
from propsuggest.tui.dialogs.export import ExportDialog
from propsuggest.tui.guard import task
from propsuggest.tui.screens.books.contest import TASK_OF, Contest
from propsuggest.tui.screens.books.dial import DiversityDial
from propsuggest.tui.screens.books.dialogs import ApproachDialog, DatasetDialog
from propsuggest.tui.screens.books.reader_pane import ReaderPane
from propsuggest.tui.screens.books.reading_lists import ReadingLists
from propsuggest.tui.screens.page import Page
from propsuggest.tui.text import counted, plain
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.job_bar import JobBar
from propsuggest.tui.widgets.report_table import ReportTable

_FIRST_SHOWN = ("neighbours", "ensemble", "helloWorld", "UNIBA", "IDEAL", "popularity")
_TABS = {"lists": "ReaderPane Line", "tasks": "#start", "results": "ReportTable"}
"""With what takes the focus in each."""
_ON_LISTS = ("reader", "clear", "approaches", "dial")


class Books(Page):
    ABOUT = (
        "The ESWC 2014 challenge recommended books with linked data. Lists has each approach's top twenty "
        "for a reader, or for the books that you type, with what links each to a liked one. Esc goes "
        "between the line and the lists, where Enter likes the highlighted book.\n"
        "PgDn trades accuracy for diversity: ILD rises towards 0.5, and `kept` counts the "
        "books that are still from the approach's own top twenty.\n"
        f"Tasks measures all the approaches, and Results is the paper's Table 2. {CAVEAT}"
    )
    CSS_PATH = "books.tcss"
    AUTO_FOCUS = "ReaderPane Line"
    BINDINGS = [
        Binding("ctrl+t", "turn", "Tab", tooltip="Go to the next of Lists, Tasks and Results"),
        Binding("ctrl+n", "reader", "Reader", tooltip="Show a random reader"),
        Binding("ctrl+r", "approaches", "Approaches", tooltip="Choose the approaches to compare"),
        Binding("down", "stop_typing", show=False),
        Binding("ctrl+l", "clear", "Clear", show=False, tooltip="Start with no books"),
        Binding("pagedown", "dial(1)", "More diverse", show=False, tooltip="Give up accuracy for diversity"),
        Binding("pageup", "dial(-1)", "More accurate", show=False, tooltip="Give up diversity for accuracy"),
        Binding("g,ctrl+s", "start", "Start", tooltip="Run the chosen task with every approach"),
        Binding("x", "cancel", "Stop", tooltip="Stop the running task"),
        Binding("m", "measure", "Measure", tooltip="Rank by the next measure"),
        Binding("e", "export", "Export", tooltip="Write the results to a file"),
        Binding("c", "command", "Command", show=False, tooltip="Copy the command that runs these tasks"),
        Binding("ctrl+o", "open", "Open", tooltip="Open a folder of the challenge's files, or the sample"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.data = Dataset.sample()
        self.runs: dict[int, Run] = {}
        self._figures: Figures = {}
        self._measure = "f@20"
        self._reader, self._dial, self.lists = ReaderPane(), DiversityDial(), ReadingLists()
        self._bar = JobBar("Books", "Press Enter to start. The other screens stay usable meanwhile.")

    def body(self) -> ComposeResult:
        with TabbedContent():
            with TabPane("Lists", id="lists"):
                yield from (self._reader, self._dial, self.lists)
            with TabPane("Tasks", id="tasks"):
                with Horizontal(classes="fields"):
                    choices = [*((f"{n}: {title}", n) for n, title in TITLES.items()), ("All", 0)]
                    yield Label("Task")
                    yield Select(choices, value=3, allow_blank=False, compact=True)
                    yield Label("Seed")
                    yield Input("0", compact=True, id="seed")
                    yield Button("Start", "primary", id="start", compact=True)
                yield from (self._bar, Contest())
            with TabPane("Results", id="results"):
                yield ReportTable(classes="pane")

    def on_mount(self) -> None:
        self._open(self.data)

    @task
    async def _open(self, data: Dataset) -> None:
        if data.synthetic:
            collection, about = await asyncio.to_thread(Collection, data), "synthetic readers"
        else:
            self._reader.border_subtitle = "reading the files…"
            about = Path(str(data.binary)).parent.name
            try:
                collection = await run_job(partial(Collection, data), notice=self.notify)
            finally:
                self._reader.border_subtitle = ""
        self.data, self.runs, self._figures, self._reader.collection = data, {}, {}, collection
        size = f"{counted(len(collection.titles), 'book')}, {len(collection.readers):,}"
        self._reader.border_subtitle = plain(
            f"{size} {about}" if data.synthetic else f"{about}: {size} readers"
        )
        self.lists.compare(collection, self.lists.names or _FIRST_SHOWN)
        self._reader.show_reader(0)
        self._draw()

    @property
    def _tab(self) -> str:
        return self.query_one(TabbedContent).active

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("turn", "open") or not self.query(TabbedContent):
            return action != "open" or self._bar.update is None
        running = self._bar.update is not None
        applies = {
            "start": not running,
            "cancel": running,
            "export": bool(self.runs),
            "measure": self._tab == "tasks",
        }
        own = action in (*_ON_LISTS, *applies, "command")
        return not own or ((action in _ON_LISTS) == (self._tab == "lists") and applies.get(action, True))

    def topics(self) -> list[tuple[str, str]]:
        column = self.lists.columns.column
        if self._tab == "lists" and column:
            return [(column.title, recipe_named(column.title).summary)]
        return [
            (m.name, m.description) for measures in MEASURES.values() for m in measures if m.name in TASK_OF
        ]

    def passages(self) -> list[tuple[str, str]]:
        return super().passages() if self._tab == "lists" else []

    def action_turn(self) -> None:
        tabs = list(_TABS)
        following = tabs[(tabs.index(self._tab) + 1) % len(tabs)]
        self.set_focus(None)
        self.query_one(TabbedContent).active = following
        self.query_one(_TABS[following]).focus()

    def on_tabbed_content_tab_activated(self) -> None:
        self.refresh_bindings()

    def on_reader_pane_changed(self) -> None:
        self.lists.ask(self._reader.profile, self._dial.weight)

    on_diversity_dial_turned = on_reader_pane_changed

    def on_columns_selected(self, event: Columns.Selected) -> None:
        assert isinstance(event.row.key, int)
        self._reader.like(event.row.key)

    def action_stop_typing(self) -> None:
        columns = self.lists.columns
        if self._tab == "lists":
            self.set_focus(self.query_one(_TABS["lists"]) if columns.has_focus else columns)
        else:
            super().action_stop_typing()

    def action_reader(self) -> None:
        self._reader.show_reader()

    def action_clear(self) -> None:
        self._reader.show(Profile())

    def action_dial(self, step: int) -> None:
        self._dial.action_turn(step)

    @task
    async def action_approaches(self) -> None:
        if (
            chosen := await self.app.push_screen_wait(ApproachDialog(self.lists.names))
        ) and self.lists.collection:
            self.lists.compare(self.lists.collection, chosen)

    @task
    async def action_open(self) -> None:
        if data := await self.app.push_screen_wait(DatasetDialog()):
            self._open(data)

    @property
    def _order(self) -> tuple[list[int], int]:
        """The tasks, none standing for all, and the seed."""
        chosen, seed = self.query_one(Select).value, self.query_one("#seed", Input).value.strip()
        if not (seed.isdecimal() and len(seed) <= 10 and int(seed) <= MAX_SEED):
            raise UsageError(f"The seed is a whole number from 0 to {MAX_SEED:,}, not {seed!r}.")
        return [task for task in TITLES if task == chosen], int(seed)

    def on_select_changed(self, event: Select.Changed) -> None:
        self._measure = HEADLINE[next((task for task in TITLES if task == event.value), 3)][0]
        self._draw()

    def on_button_pressed(self) -> None:
        if self._bar.update is None:
            self.action_start()
        else:
            self.action_cancel()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input.id == "seed" and self._bar.update is None:
            self.action_start()

    @task
    async def action_start(self) -> None:
        (tasks, seed), button = self._order, self.query_one("#start", Button)
        self.runs = {task: run for task, run in self.runs.items() if tasks and task not in tasks}
        self._figures = {}
        for run in self.runs.values():
            self._note(run.figures())
        self._draw()
        button.label = "Cancel"
        try:
            runs = await self._bar.run(
                partial(run_and_keep, self.store.path, self.data, tasks, (), seed), self._progress
            )
        finally:
            button.label = "Start"
        self.runs = dict(sorted((self.runs | {task_of(run): run for run in runs}).items()))
        for run in runs:
            self._note(run.figures())
        self._bar.say(" ".join(notes(runs[-1])))
        self._draw()
        self.refresh_bindings()
        if not self.is_current:
            self.notify("The results are on the Books screen.", title="The challenge has run")

    def _note(self, figures: Figures) -> None:
        for name, measured in figures.items():
            self._figures.setdefault(name, {}).update(measured)
            if self._measure not in measured:
                self._measure = next(iter(measured))

    def _progress(self, update: Update) -> None:
        if update.figures:
            self._note(update.figures)
            self.query_one(Contest).show(self._figures, self._measure)

    def _draw(self) -> None:
        self.query_one(Contest).show(self._figures, self._measure)
        hint = "* shares a place; baselines take none" if self.runs else "Run a task on the Tasks tab"
        self.query_one(ReportTable).show(table_2(list(self.runs.values())), hint)

    def action_cancel(self) -> None:
        self.workers.cancel_group(self, "action_start")

    def action_measure(self) -> None:
        measures = list(TASK_OF)
        self._measure = measures[(measures.index(self._measure) + 1) % len(measures)]
        self._draw()

    @task
    async def action_export(self) -> None:
        formats = {name: suffix for name, suffix in FORMATS.items() if suffix}
        if answer := await self.app.push_screen_wait(
            ExportDialog("Export the results", "challenge", formats)
        ):
            await asyncio.to_thread(export_challenge, list(self.runs.values()), *answer)
            self.notify(str(answer[0]), title="Exported")

    def action_command(self) -> None:
        store = None if self.store.path == sample_path().absolute() else self.store.path
        self.show_command(command_of(store, self.data, *self._order))
