"""Judge: an editor marks pooled suggestions, blind to where they came from."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content

from propsuggest.core.comparison.judging import Judgement, pool
from propsuggest.core.errors import PropsuggestError, UsageError
from propsuggest.core.terms import format_term
from propsuggest.store.experiments.side_by_side import find_example, side_by_side
from propsuggest.store.exports.judgements import export_judgements
from propsuggest.store.lookup.items import StoredItem
from propsuggest.tui.dialogs.export import ExportDialog
from propsuggest.tui.dialogs.item import ItemDialog
from propsuggest.tui.guard import reported, task
from propsuggest.tui.screens.judge.ballot import Ballot
from propsuggest.tui.screens.judge.dialogs import NameDialog, Reveal
from propsuggest.tui.screens.page import Page
from propsuggest.tui.state import drafts
from propsuggest.tui.state.preferences import Draft
from propsuggest.tui.text import counted, plain
from propsuggest.tui.widgets.chips import Chip, Chips
from propsuggest.tui.widgets.passage import Passage
from propsuggest.tui.widgets.property_facts import property_facts

Result = TypeVar("Result")
_TRIED = 8


class Judge(Page):
    ABOUT = (
        "An evaluation counts a suggestion as a miss whenever the item lacks it, however useful it is. Only "
        "an editor can tell. Here the chosen rankers' top seven are pooled and shuffled, with their source "
        "hidden. Mark each one; it is saved at once under your name. The reveal shows how each ranker did."
    )
    CSS_PATH = "judge.tcss"
    AUTO_FOCUS = "Ballot"
    BINDINGS = [
        Binding("y", "mark(True)", "Useful", tooltip="Mark the suggestion as useful"),
        Binding("n", "mark(False)", "Not useful", tooltip="Mark the suggestion as not useful"),
        Binding(
            "u,backspace", "mark(None)", "Unmark", show=False, tooltip="Take this mark back, or else the last"
        ),
        Binding(
            "enter,ctrl+n", "next", "Next item", key_display="⏎", priority=True, tooltip="Judge a random item"
        ),
        Binding("v", "reveal", "Reveal", tooltip="Show each ranker's share of useful suggestions"),
        Binding("e", "export", "Export", tooltip="Write all judgements to a CSV file"),
        Binding("o,ctrl+o", "open", "Open", show=False, tooltip="Judge a stored item, by name or id"),
        Binding("i", "explored", "Explored item", show=False, tooltip="Judge the item on the Explore screen"),
        Binding("j", "name", "Judge's name", show=False, tooltip="Hand over to another judge"),
        Binding("r,ctrl+r", "rankers", "Rankers", show=False, tooltip="Choose the rankers"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.item, self._item_id, self._draft = "", "", Draft()
        self.sources: dict[int, tuple[str, ...]] = {}
        self._kept, self._ballot = self.store.judgements, Ballot(self.store)
        self._shuffle = self.app.generator.random()
        self._last: int | None = None
        # One thread keeps marks in the order of the keys, and finishes them even if the app is closed.
        self._clerk = ThreadPoolExecutor(1)

    @property
    def judge(self) -> str:
        return self.session.preferences.judge

    def body(self) -> ComposeResult:
        yield Chips(empty="Pooling suggestions…").add_class("pane")
        with Container(id="desk"):
            yield self._ballot
            yield Passage(classes="pane")

    def on_option_list_option_highlighted(self) -> None:
        if prop := self._ballot.current:
            facts = [(Content(), fact) for fact in property_facts(self.store, prop)]
            self.query_one(Passage).show(f"P{prop} {self.store.names.describe(prop)}", facts)

    def arrive(self) -> None:
        """The rankers may have changed meanwhile."""
        if self.item:
            self._pool(self._draft, self._item_id)
        else:
            self.action_next()

    def _in_turn(self, call: Callable[[], Result]) -> "asyncio.Future[Result]":
        return asyncio.shield(asyncio.wrap_future(self._clerk.submit(call)))

    def _open(self, item: StoredItem) -> None:
        """Numbers that stand in for ids mean nothing after a rebuild, so such an item goes by its terms."""
        draft = drafts.of_item(item, self.store.corpus.classifiers)
        self._pool(draft, "" if self.store.summary.numbered else item.id)

    @task
    async def _pool(self, draft: Draft, item_id: str = "") -> None:
        loader, choices, judge = self.app.loader, self.session.choices, self.judge
        await loader.load(choices)
        item, ready = draft.item, loader.ready(choices)
        name = item_id or " ".join(map(format_term, item))
        identifiers = not self.session.preferences.hide_identifiers
        holding_back = self.store.holding_back(self.session.hidden)
        lists = (await asyncio.to_thread(side_by_side, self.store, ready, item, holding_back)).lists
        sources = pool(lists, f"{self._shuffle} {name}")
        earlier = {j.property: j for j in await self._in_turn(partial(self._kept.of_item, judge, name))}
        marked = {prop: earlier[f"P{prop}"] for prop in sources if f"P{prop}" in earlier}
        if new := {j.property: sources[p] for p, j in marked.items() if set(sources[p]) - set(j.rankers)}:
            await self._in_turn(partial(self._kept.credit, judge, name, new))
        self.item, self._draft, self._item_id, self.sources, self._last = name, draft, item_id, sources, None
        self._ballot.show({prop: marked[prop].useful if prop in marked else None for prop in sources})
        chips, waiting = self.query_one(Chips), len(choices) - len(lists)
        chips.show([Chip(term, self.store.names.describe(term)) for term in reversed(draft.terms)])
        chips.border_title = plain(draft.title)
        pooled = f"{counted(len(lists), 'ranker')} pooled" + (f", {waiting} not ready yet" if waiting else "")
        pooled += "" if identifiers else ", IDs hidden"
        chips.border_subtitle = plain(f"{pooled} · judge: {judge} (j to change)" if judge else pooled)

    def action_mark(self, useful: bool | None) -> None:
        ballot = self._ballot
        if (prop := ballot.current) is None:
            return
        if not self.judge:
            self.action_name(useful)
            return
        if useful is None and ballot.marks[prop] is None and self._last:
            prop, ballot.highlighted = self._last, list(ballot.marks).index(self._last)
        key = self.judge, self.item, f"P{prop}"
        if useful is None:
            saved = self._in_turn(partial(self._kept.remove, *key))
        else:
            saved = self._in_turn(partial(self._kept.save, Judgement(*key, useful, self.sources[prop])))
        self.run_worker(self._confirm(saved, self.item, prop, ballot.marks[prop]))
        ballot.mark(prop, useful)
        ballot.go_to_unmarked()
        self._last = prop

    async def _confirm(
        self, saved: "asyncio.Future[None]", item: str, prop: int, before: bool | None
    ) -> None:
        """A mark that could not be saved does not stay on the screen."""
        with reported(self):
            try:
                await saved
            except PropsuggestError:
                if item == self.item and prop in self.sources:
                    self._ballot.mark(prop, before)
                raise

    @task
    async def action_name(self, first_mark: bool | None = None) -> None:
        prop = self._ballot.current
        if name := await self.app.push_screen_wait(NameDialog(self.judge)):
            self.session.preferences.judge = name
            self.session.preferences.save()
            await self._pool(self._draft, self._item_id).wait()
            if first_mark is not None and prop in self.sources:
                self._ballot.highlighted = list(self.sources).index(prop)
                self.action_mark(first_mark)

    @task
    async def action_next(self) -> None:
        if self.session.has_items:
            # An editor cannot judge an item that has no name.
            drawn = [self.store.items.random(self.app.generator) for _ in range(_TRIED)]
            self._open(max(drawn, key=lambda item: (item.id != self.item, item.label != item.id)))
        else:
            example = await asyncio.to_thread(find_example, self.store, {}, self.app.generator)
            self._pool(drafts.of_example(example))

    @task
    async def action_open(self) -> None:
        if item := await self.app.push_screen_wait(ItemDialog(self.store)):
            self._open(item)

    def action_explored(self) -> None:
        if not (draft := self.session.draft) or not draft.terms:
            raise UsageError("The item on the Explore screen is empty. Give it a term or two first.")
        self._pool(draft)

    @task
    async def action_rankers(self) -> None:
        if await self.change_rankers():
            self._pool(self._draft, self._item_id)

    async def _all(self) -> list[Judgement]:
        if judgements := await self._in_turn(self._kept.all):
            return judgements
        raise UsageError("This store has no judgements yet. Mark some suggestions with y and n first.")

    @task
    async def action_reveal(self) -> None:
        self.app.push_screen(Reveal(await self._all(), self.judge))

    @task
    async def action_export(self) -> None:
        await self._all()
        if answer := await self.app.push_screen_wait(
            ExportDialog("Export judgements", "judgements", {"csv": ".csv"})
        ):
            count = await self._in_turn(partial(export_judgements, self.store, answer[0]))
            self.notify(str(answer[0]), title=f"Exported {counted(count, 'judgement')}")
