"""Review: a worklist of items, the neediest first."""

import asyncio
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input

from propsuggest.core.terms import parse_id
from propsuggest.store.exports.worklist import FORMATS, export_worklist
from propsuggest.store.jobs.calls import review
from propsuggest.store.lookup.items import StoredItem
from propsuggest.store.reports.held_back import held_text
from propsuggest.store.reports.worklist import LEGEND, Finding, Worklist
from propsuggest.tui.dialogs.export import ExportDialog
from propsuggest.tui.guard import task
from propsuggest.tui.screens.page import Page
from propsuggest.tui.screens.review.form import ReviewForm
from propsuggest.tui.screens.review.work_table import WorkTable
from propsuggest.tui.state import drafts
from propsuggest.tui.text import MUTED, bar, plain
from propsuggest.tui.widgets.job_bar import JobBar
from propsuggest.tui.widgets.marks import ODD, ODD_STYLE
from propsuggest.tui.widgets.passage import Passage

_EMPTY = (
    "Press Enter to review the store's own items. For a project's, press i and give its ids or a query's "
    "CSV. The first review of a store trains its models."
)


class Review(Page):
    ABOUT = (
        "A worklist: the 1,000 items that most likely lack something, with what that is and what looks out "
        f"of place ({ODD}). Enter opens an item in Explore. {LEGEND} No item is judged by a model that has "
        "learned from it. Identifiers are left out if they are hidden in Explore."
    )
    CSS_PATH = "review.tcss"
    NEEDS_ITEMS = True
    AUTO_FOCUS = "WorkTable"
    BINDINGS = [
        Binding("i", "type('source')", "Items", tooltip="Name the items to review"),
        Binding("c", "type('class')", "Class", tooltip="Review only the items of a class"),
        Binding("o", "odd", "Odd", tooltip="List only items with something odd, or all again"),
        Binding("w", "page", "Wiki page", tooltip="Open the item's page in the browser"),
        Binding("e", "export", "Export", tooltip="Write the list as HTML, a wikitable, CSV or JSON lines"),
        Binding("g", "start", "Review", show=False, tooltip="Make the list again"),
        Binding("a", "all", "All", show=False, tooltip="List what is held back too, or hold it back again"),
        Binding("x", "cancel", "Cancel", tooltip="Stop the review"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._form, self._table, self._bar = ReviewForm(), WorkTable(_EMPTY), JobBar("Review")
        self._detail = Passage(classes="pane")

    def body(self) -> ComposeResult:
        yield self._form
        yield Vertical(self._table, self._detail, id="desk")
        yield self._bar

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        listed, running = bool(self._table.worklist), self._bar.update is not None
        idle = dict.fromkeys(("start", "odd", "all"), not running)
        return self.available and (idle | {"cancel": running, "export": listed, "page": listed}).get(
            action, True
        )

    def action_type(self, field: str) -> None:
        self.query_one(f"#{field}", Input).focus()

    def action_stop_typing(self) -> None:
        self._table.focus()

    def action_odd(self) -> None:
        self._form.toggle_odd()
        self.action_start()

    def action_all(self) -> None:
        self.session.show_all = not self.session.show_all
        self.action_start()

    def on_input_submitted(self) -> None:
        self._start_if_idle()

    def on_button_pressed(self) -> None:
        self._start_if_idle()

    def _start_if_idle(self) -> None:
        if not self.busy("action_start"):
            self.action_start()

    @task
    async def action_start(self) -> None:
        store, request = self.store, self._form.request(self.session.show_all, self.session.hidden)
        call = partial(review, store.path, store.wiki, self._form.sources, request)
        self._table.focus()
        worklist = await self._bar.run(call)
        self._table.show(worklist)
        self.refresh_bindings()
        held = [f"Held back, {held_text(worklist.held, store.names)}."] if worklist.held else []
        everything = ["Nothing is held back; a holds back again."] if request.all else []
        self._bar.say(" ".join([*worklist.notes, *everything, *held]))

    def action_cancel(self) -> None:
        self.workers.cancel_group(self, "action_start")

    def topics(self) -> list[tuple[str, str]]:
        worklist = self._table.worklist
        return [("Notes", "\n".join(worklist.notes))] if worklist is not None and worklist.notes else []

    def on_work_table_highlighted(self) -> None:
        each, worklist = self._table.current, self._table.worklist
        if each is None or worklist is None:
            self._detail.show("", [])
            return
        odd = [
            (plain(f"{ODD} ", ODD_STYLE), plain(found.name, "bold") + plain(f": {found.reason}"))
            for found in each.odd
        ]
        rows = [*odd, *(_missing(worklist, found) for found in each.likely)]
        classes = ", ".join(map(self.store.names.label, self.store.corpus.classes(each.terms))) or "no class"
        self._detail.show(f"{each.name}: {classes}", rows or [(Content(), plain("Nothing likely.", MUTED))])

    async def on_work_table_selected(self, event: WorkTable.Selected) -> None:
        if (each := event.item) is None:
            self._start_if_idle()
            return
        item = StoredItem(parse_id(each.item, "Q") or int(each.item[1:]), each.item, each.label, each.terms)
        self.session.handed = drafts.of_item(item, self.store.corpus.classifiers)
        self.app.call_later(self.app.run_action, "show('Explore')")

    def action_page(self) -> None:
        if each := self._table.current:
            self.open_page(parse_id(each.item, "Q") or 0)

    @task
    async def action_export(self) -> None:
        answer = await self.app.push_screen_wait(ExportDialog("Export the worklist", "worklist", FORMATS))
        # The list that is meant is the one last asked for, which may still be in the making.
        while answer and self.busy("action_start"):
            await asyncio.sleep(0.1)
        if answer and (worklist := self._table.worklist) is not None:
            await asyncio.to_thread(export_worklist, worklist, *answer)
            self.notify(str(answer[0]), title="Exported the worklist")


def _missing(worklist: Worklist, found: Finding) -> tuple[Content, Content]:
    gutter = bar(found.score, 8) + plain(f" {worklist.figure(found._replace(reason='')):>4} ")
    return gutter, plain(found.name) + plain(f"  {found.reason}", "$accent")
