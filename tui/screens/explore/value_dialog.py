"""Choosing the value of an accepted property."""

from textual.app import ComposeResult
from textual.widgets import Static

from propsuggest.core.terms import Term, parse_id
from propsuggest.store.api import Store
from propsuggest.tui.dialogs.dialog import Dialog
from propsuggest.tui.text import plain
from propsuggest.tui.widgets.completer import Completer, Line, Offer, term_offers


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
