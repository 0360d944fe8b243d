"""Choosing a stored item."""

from textual.app import ComposeResult
from textual.widgets import Static

from propsuggest.core.corpus import Part
from propsuggest.core.terms import properties_of
from propsuggest.store.api import Store
from propsuggest.store.lookup.items import StoredItem
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.text import counted
from propsuggest.tui.widgets.completer import Completer, Line, Offer

_RANDOM = -1


class ItemDialog(Dialog[StoredItem]):
    DEFAULT_CSS = "ItemDialog Line { margin: 1 0; }"

    def __init__(self, store: Store) -> None:
        store.corpus.require({Part.SAMPLE}, "Opening an item")
        super().__init__("Open a stored item", keys="↑↓ choose · Enter open")
        self._store = store

    def body(self) -> ComposeResult:
        summary = self._store.summary
        kept = "all its" if summary.sample == summary.items else f"a sample of {summary.sample:,} of its"
        yield Static(f"This store keeps {kept} {summary.items:,} items.", classes="note")
        yield Completer(Line(self._find, "A name or an id", always=True), floating=False)

    def _find(self, text: str) -> list[Offer]:
        if not text.strip():
            return [Offer(_RANDOM, "A random item", "", "")]
        return list(map(self._offer, self._store.items.search(text)))

    def _offer(self, item: StoredItem) -> Offer:
        store = self._store
        classes = map(store.names.label, store.corpus.classes(item.terms))
        size = counted(len(properties_of(item.terms)), "property", "properties")
        return Offer(item.number, item.label, f"{item.id}  {', '.join(classes)}", size)

    def on_line_chosen(self, event: Line.Chosen) -> None:
        items = self._store.items
        wanted = event.offer.value if event.offer else event.text
        self.answer(items.random() if wanted == _RANDOM else items.get(wanted))
