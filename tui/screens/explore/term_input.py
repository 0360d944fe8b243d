"""The line on which terms are typed or pasted."""

from dataclasses import dataclass

from textual.events import Key, Paste
from textual.message import Message

from propsuggest.store.api import Store
from propsuggest.store.lookup.pasted import is_entity, is_list
from propsuggest.tui.widgets.completer import Line, Offer, term_offers

_SHORTCUTS = "123456789?"


class TermInput(Line):
    """While it is empty, the arrows, Enter and the digits belong to the screen, so it can keep the focus."""

    @dataclass
    class Pasted(Message):
        text: str

    @dataclass
    class Passed(Message):
        key: str

    def __init__(self, store: Store) -> None:
        def find(text: str) -> list[Offer]:
            return term_offers(store, store.names.complete(text), text)

        super().__init__(find, "Type a term, such as instance of=human, or paste ids or JSON")

    def take(self, key: str) -> bool:
        if not self.value and key in ("up", "down", "left", "right", "enter", "backspace"):
            self.post_message(self.Passed(key))
            return True
        return super().take(key)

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
