"""Choosing a stored item."""

from functools import partial

from textual.app import ComposeResult
from textual.widgets import Static

from propsuggest.core.corpus import Part
from propsuggest.core.terms import parse_id, properties_of
from propsuggest.store.api import Store
from propsuggest.store.lookup.items import StoredItem
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.guard import task
from propsuggest.tui.state.loading import detached
from propsuggest.tui.text import counted, plain
from propsuggest.tui.widgets.completer import Completer, Line, Offer

_RANDOM, _FETCHED = -1, -2


class ItemDialog(Dialog[StoredItem]):
    DEFAULT_CSS = "ItemDialog Line { margin: 1 0; }"

    def __init__(self, store: Store, fetch: bool = False) -> None:
        """With `fetch`, an id that the store does not hold is fetched from its wiki, if it has one."""
        self._store, self._wiki = store, store.wiki if fetch else None
        if not self._wiki:
            store.corpus.require({Part.SAMPLE}, "Opening an item")
        super().__init__(
            "Open an item" if self._wiki else "Open a stored item", keys="↑↓ choose · Enter open"
        )

    def body(self) -> ComposeResult:
        summary = self._store.summary
        kept = "all its" if summary.sample == summary.items else f"a sample of {summary.sample:,} of its"
        stored = f"This store keeps {kept} {summary.items:,} items. " if summary.items else ""
        fetched = f"Any other id is fetched from {self._wiki.name}." if self._wiki else ""
        yield Static(plain(stored + fetched), classes="note")
        yield Completer(Line(self._find, "A name or an id", always=True), floating=False)

    def _find(self, text: str) -> list[Offer]:
        if not text.strip():
            return [Offer(_RANDOM, "A random item", "", "")] if self._store.summary.items else []
        found, number = self._store.items.search(text), parse_id(text, "Q")
        if self._wiki and number and f"Q{number}" not in (item.id for item in found):
            return [Offer(_FETCHED, f"Q{number}", f"from {self._wiki.name}", "")]
        return list(map(self._offer, found))

    def _offer(self, item: StoredItem) -> Offer:
        store = self._store
        classes = map(store.names.label, store.corpus.classes(item.terms))
        size = counted(len(properties_of(item.terms)), "property", "properties")
        return Offer(item.number, item.label, f"{item.id}  {', '.join(classes)}", size)

    def on_line_chosen(self, event: Line.Chosen) -> None:
        items = self._store.items
        wanted = event.offer.value if event.offer else event.text
        if wanted == _FETCHED:
            self._fetch(event.text)
        else:
            self.answer(items.random() if wanted == _RANDOM else items.get(wanted))

    @task
    async def _fetch(self, text: str) -> None:
        self.query_one(".note", Static).update(plain(f"Fetching {text}…"))
        self.answer(await detached(partial(self._store.item, text)))
