"""Each approach's twenty books for one reader, side by side, with the reasons."""

import asyncio
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from textual.app import ComposeResult
from textual.widget import Widget
from textual.worker import Worker

from propsuggest.core.challenge.measures import LIST_LENGTH
from propsuggest.core.errors import PropsuggestError
from propsuggest.core.progress import Update
from propsuggest.store.challenge.shelf import Profile, ReadingList, Recommender, Shelf
from propsuggest.store.jobs import run_job
from propsuggest.tui.guard import Guarded, task
from propsuggest.tui.text import MUTED, plain
from propsuggest.tui.widgets.column import Column, Row
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.passage import Passage

_SLOW = "ensemble"
"""It takes seconds even on the sample, so it learns in a child process."""
_FEW_BOOKS = 20_000
"""Up to here the others learn in a second or two, which is less than a child process costs."""


class ReadingLists(Guarded, Widget):
    def __init__(self) -> None:
        super().__init__()
        self.columns = Columns(depth=LIST_LENGTH[3], narrowest=26, row_height=2)
        self._why = Passage(classes="pane")
        self.shelf: Shelf | None = None
        self.names: Sequence[str] = ()
        self.lists: dict[str, ReadingList] = {}
        self._states: dict[str, Recommender | Update | PropsuggestError] = {}
        self._profile: Profile = Profile()
        self._diversity: float | None = None
        self._quick_first, self._one_child = asyncio.Lock(), asyncio.Lock()

    def compose(self) -> ComposeResult:
        yield self.columns
        yield self._why

    def compare(self, shelf: Shelf, names: Sequence[str]) -> None:
        stale = self._states.keys() - (set(names) if shelf is self.shelf else set())
        for name in stale:
            self.workers.cancel_group(self, name)
            del self._states[name]
            self.lists.pop(name, None)
        self.shelf, self.names = shelf, names
        for name in sorted((name for name in names if name not in self._states), key=_SLOW.__eq__):
            self._states[name] = Update("Waiting to learn")
            _: Worker[None] = self.run_worker(partial(self._learn, shelf, name), group=name)
        self._draw()

    def ask(self, profile: Profile, diversity: float | None) -> None:
        self._profile, self._diversity = profile, diversity
        self._recommend()

    async def _learn(self, shelf: Shelf, name: str) -> None:
        def report(update: Update) -> None:
            self._states[name] = update
            self._draw()

        try:
            async with self._quick_first:
                report(Update("Learning"))
                if name != _SLOW and len(shelf.titles) <= _FEW_BOOKS:
                    self._states[name] = await asyncio.to_thread(shelf.learn, name)
            if isinstance(self._states[name], Update):
                async with self._one_child:
                    # The answer holds scikit-learn's models, whose import would freeze the screen.
                    await asyncio.to_thread(import_module, "sklearn.ensemble")
                    call = "propsuggest.store.challenge.jobs:learn", shelf, name
                    self._states[name] = await run_job(*call, progress=report, notice=self.app.notify)
        except PropsuggestError as error:
            self._states[name] = error
        self._recommend()

    @task
    async def _recommend(self) -> None:
        shelf, profile, diversity = self.shelf, self._profile, self._diversity
        ready = {name: state for name, state in self._states.items() if isinstance(state, Recommender)}
        if shelf is None:
            return
        lists = await asyncio.to_thread(
            lambda: {
                name: shelf.recommend(one, profile, diversity) for name, one in ready.items() if any(profile)
            }
        )
        if shelf is self.shelf:
            self.lists = lists
            self._draw()

    def _draw(self) -> None:
        self.columns.show([self._column(name) for name in self.names])

    def _column(self, name: str) -> Column:
        state, listed = self._states[name], self.lists.get(name)
        if isinstance(state, Update):
            return Column(
                name, message=state.stage, progress=state.done / state.total if state.total else None
            )
        if isinstance(state, PropsuggestError):
            return Column(name, message=str(state))
        if listed is None or self.shelf is None:
            return Column(name, message="" if any(self._profile) else "Type a book that you like.")
        rows = [
            Row(book, self.shelf.titles[book], reasons[0].brief)
            for book, reasons in zip(listed.books, listed.reasons, strict=True)
        ]
        footer = f"ILD {listed.ild:.3f} · kept {listed.kept}"
        return Column(name, rows, footer=footer, message="This reader has rated every book.")

    def on_columns_highlighted(self) -> None:
        column, book = self.columns.column, self.columns.key
        listed = self.lists.get(column.title) if column else None
        if self.shelf is None or listed is None or book not in listed.books:
            self._why.show("Why", [])
            return
        place = listed.books.index(book)
        title, by = self.shelf.titles[listed.books[place]], self.shelf.authors[listed.books[place]]
        reasons = [(plain("· ", MUTED), plain(why.full)) for why in listed.reasons[place]]
        self._why.show(f"{title}, by {by}" if by else title, reasons)
