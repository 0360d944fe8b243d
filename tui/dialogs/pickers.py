"""Dialogs in which one types until the right thing is on top: a stored item, or a property's value."""

from textual.app import ComposeResult
from textual.widgets import Static

from propsuggest.core.corpus import Part
from propsuggest.core.terms import Term, parse_id, properties_of
from propsuggest.store.api import Store
from propsuggest.store.items import StoredItem
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.text import counted, plain
from propsuggest.tui.widgets.completer import Completer, Line, Offer, term_offers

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
        classes = (store.names.describe(t).partition(" = ")[2] for t in store.corpus.classes(item.terms))
        size = counted(len(properties_of(item.terms)), "property", "properties")
        return Offer(item.number, item.label, f"{item.id}  {', '.join(classes)}", size)

    def on_line_chosen(self, event: Line.Chosen) -> None:
        items = self._store.items
        wanted = event.offer.value if event.offer else event.text
        self.answer(items.random() if wanted == _RANDOM else items.get(wanted))


class ValueDialog(Dialog[Term]):
    DEFAULT_CSS = "ValueDialog Line { margin: 1 0; }"

    def __init__(self, store: Store, prop: int) -> None:
        super().__init__(f"{store.names.describe(prop)} = ?", keys="↑↓ choose · Enter add")
        self._store, self._prop = store, prop

    def body(self) -> ComposeResult:
        yield Static(plain("Its value changes what the rankers suggest next."), classes="note")
        yield Completer(Line(self._find, "A name or an id", always=True), floating=False)

    def _find(self, text: str) -> list[Offer]:
        offers = term_offers(
            self._store, self._store.names.complete(f"P{self._prop}={text}"), text, whole=False
        )
        return (
            offers
            if text.strip()
            else [Offer(self._prop, "Skip the value", "add just the property", ""), *offers]
        )

    def on_line_chosen(self, event: Line.Chosen) -> None:
        if event.offer and (event.moved or not parse_id(event.text, "Q")):
            self.answer(event.offer.value)
        else:
            self.answer(self._store.names.resolve(f"P{self._prop}={event.text}"))
