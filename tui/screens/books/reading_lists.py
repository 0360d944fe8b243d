"""Each approach's twenty books for one reader, side by side, with the reasons."""

import asyncio
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from textual.app import ComposeResult
from textual.widget import Widget

from propsuggest.core.challenge.measures import LIST_LENGTH
from propsuggest.core.progress import Progress
from propsuggest.store.challenge.recommending import Collection, FittedApproach, Profile, ReadingList
from propsuggest.store.jobs.runner import run_job
from propsuggest.tui.guard import Guarded, task
from propsuggest.tui.state.loading import Loader
from propsuggest.tui.text import MUTED, plain
from propsuggest.tui.widgets.column import Column, Row
from propsuggest.tui.widgets.columns import Columns
from propsuggest.tui.widgets.passage import Passage
from propsuggest.tui.widgets.ranker_columns import waiting_column

_SLOW = "ensemble"
"""It takes seconds even on the sample, so it learns in a child process."""
_FEW_BOOKS = 20_000
"""Up to here the others learn in a second or two, which is less than a child process costs."""


class _Recommenders(Loader[str, FittedApproach]):
    def __init__(self, owner: Widget, collection: Collection) -> None:
        super().__init__(owner)
        self.collection = collection

    def is_slow(self, wanted: str) -> bool:
        return wanted == _SLOW or len(self.collection.titles) > _FEW_BOOKS

    def fit(self, wanted: str) -> FittedApproach:
        return self.collection.learn(wanted)

    async def train(self, wanted: str, progress: Progress) -> FittedApproach:
        # The answer holds scikit-learn's models, whose import would freeze the screen.
        await asyncio.to_thread(import_module, "sklearn.ensemble")
        return await run_job(partial(self.collection.learn, wanted), progress, self.owner.app.notify)


class ReadingLists(Guarded, Widget):
    def __init__(self) -> None:
        super().__init__()
        self.columns = Columns(depth=LIST_LENGTH[3], narrowest=26, row_height=2)
        self._why = Passage(classes="pane")
        self.collection: Collection | None = None
        self.names: Sequence[str] = ()
        self.lists: dict[str, ReadingList] = {}
        self._loader: _Recommenders | None = None
        self._ready: dict[str, FittedApproach] = {}
        self._profile: Profile = Profile()
        self._diversity: float | None = None

    def compose(self) -> ComposeResult:
        yield self.columns
        yield self._why

    def compare(self, collection: Collection, names: Sequence[str]) -> None:
        if self._loader:
            self._loader.keep_only(names if collection is self.collection else [])
        if not self._loader or collection is not self.collection:
            self._loader, self.lists, self._ready = _Recommenders(self, collection), {}, {}
            self._loader.listeners.append(self._follow)
        self.collection, self.names = collection, names
        self._load(self._loader)
        self._follow()

    @task
    async def _load(self, loader: _Recommenders) -> None:
        await loader.load(sorted(self.names, key=_SLOW.__eq__))

    def _follow(self) -> None:
        if self._loader and (ready := self._loader.loaded(self.names)).keys() != self._ready.keys():
            self._ready = ready
            self._recommend()
        self._draw()

    def ask(self, profile: Profile, diversity: float | None) -> None:
        self._profile, self._diversity = profile, diversity
        self._recommend()

    @task
    async def _recommend(self) -> None:
        collection, profile, diversity, ready = self.collection, self._profile, self._diversity, self._ready
        if collection is None:
            return
        lists = await asyncio.to_thread(
            lambda: {
                name: collection.recommend(one, profile, diversity)
                for name, one in ready.items()
                if any(profile)
            }
        )
        if collection is self.collection:
            self.lists = lists
            self._draw()

    def _draw(self) -> None:
        self.columns.show([self._column(name) for name in self.names])

    def _column(self, name: str) -> Column:
        if name not in self._ready:
            return waiting_column(name, self._loader and self._loader.states.get(name))
        listed = self.lists.get(name)
        if listed is None or self.collection is None:
            return Column(name, message="" if any(self._profile) else "Type a book that you like.")
        rows = [
            Row(book, self.collection.titles[book], reasons[0].brief)
            for book, reasons in zip(listed.books, listed.reasons, strict=True)
        ]
        footer = f"ILD {listed.ild:.3f} · kept {listed.kept}"
        return Column(name, rows, footer=footer, message="This reader has rated every book.")

    def on_columns_highlighted(self) -> None:
        column, book = self.columns.column, self.columns.key
        listed = self.lists.get(column.title) if column else None
        if self.collection is None or listed is None or book not in listed.books:
            self._why.show("Why", [])
            return
        place = listed.books.index(book)
        title, by = self.collection.titles[listed.books[place]], self.collection.authors[listed.books[place]]
        reasons = [(plain("· ", MUTED), plain(why.full)) for why in listed.reasons[place]]
        self._why.show(f"{title}, by {by}" if by else title, reasons)
