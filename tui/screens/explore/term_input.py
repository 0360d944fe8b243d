"""The line on which terms are typed or pasted."""

from dataclasses import dataclass

from textual.events import Key, Paste
from textual.message import Message

from propsuggest.core.editing.births import year_in
from propsuggest.core.errors import UsageError
from propsuggest.core.terms import format_term, parse_id, value_of
from propsuggest.store.api import Store
from propsuggest.store.lookup.pasted import is_entity, is_list
from propsuggest.tui.widgets.completer import Line, Offer, term_offers

OPEN = 0
"""The value of the offer to open an item."""
_SHORTCUTS = "123456789?"
_EDITING = "home", "end", "select_all", "delete_left_word", "delete_right_all"


class TermInput(Line):
    """While it is empty, the arrows, Enter and the digits belong to the screen, so it can keep the focus."""

    @dataclass
    class Pasted(Message):
        text: str

    @dataclass
    class Passed(Message):
        key: str

    @dataclass
    class Begun(Message):
        """A statement is to be completed from this text."""

        text: str
        offer: Offer | None
        moved: bool

    def __init__(self, store: Store) -> None:
        def find(text: str) -> list[Offer]:
            offers = term_offers(store, store.names.complete(text), text) or _dated(store, text)
            return _with_opening(store, text, offers)

        super().__init__(find, "Type a term, such as instance of=human, or paste ids or JSON")

    def begin(self) -> None:
        self._complete()
        offer = self.offers.offers[self.offers.cursor] if self.offers.offers else None
        self.post_message(self.Begun(self.value.strip(), offer, self._moved).set_sender(self))
        self.clear()

    def take(self, key: str) -> bool:
        if key == "ctrl+d":
            self.begin()
            return True
        if not self.value and key in ("up", "down", "left", "right", "enter", "backspace"):
            self.post_message(self.Passed(key))
            return True
        return super().take(key)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """With nothing to edit, Ctrl+A, Ctrl+E, Ctrl+K and Ctrl+W are the screen's too."""
        return bool(self.value) or action not in _EDITING

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return not self._is_shortcut(character) and super().check_consume_key(key, character)

    def _is_shortcut(self, character: str | None) -> bool:
        return not self.value and character is not None and character in _SHORTCUTS

    def on_key(self, event: Key) -> None:
        if self._is_shortcut(event.character):
            event.prevent_default()

    def on_paste(self, event: Paste) -> None:
        if not self.value and (is_entity(event.text) or is_list(event.text)):
            self.post_message(self.Pasted(event.text))
            event.stop()
            event.prevent_default()


def _with_opening(store: Store, text: str, offers: list[Offer]) -> list[Offer]:
    """A bare id most likely means the item, unless it is a class."""
    if not (number := parse_id(text, "Q")):
        return offers
    classes = [o for o in offers if value_of(o.value) == number and store.corpus.classes((o.value,))]
    stored = store.items.many([number]).get(number)
    about = stored.label if stored else f"from {store.wiki.name}" if store.wiki else ""
    opening = [Offer(OPEN, f"Open Q{number}", about, "", text)] if about else []
    return [*classes, *opening, *(offer for offer in offers if offer not in classes)]


def _dated(store: Store, text: str) -> list[Offer]:
    """A date is no item, so the search for values finds nothing."""
    if (year := year_in(text.partition("=")[2])) is None:
        return []
    try:
        term = store.names.resolve(text)
    except UsageError:
        return []
    return [Offer(term, f"{store.names.describe(term)} = {year}", format_term(term), "", text)]
