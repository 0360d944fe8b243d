"""A line to type in, with completions that drop down over whatever lies below."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textual.app import ComposeResult
from textual.content import Content
from textual.events import Click, Key
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from propsuggest.core.terms import format_term, property_of, value_of
from propsuggest.core.text import fold
from propsuggest.store.api import Store
from propsuggest.store.lookup.names import LONGEST_NAME
from propsuggest.store.sqlite.labels import Match, words
from propsuggest.tui.guard import Guarded
from propsuggest.tui.text import MUTED, counted, lines, plain, spread

_ROWS = 8


class Offer(NamedTuple):
    value: int
    name: str
    about: str
    figure: str
    spelled: str = ""
    """What Tab puts on the line."""


def term_offers(store: Store, matches: Sequence[Match], typed: str = "", whole: bool = True) -> list[Offer]:
    """With `whole` off, a value goes without its property's name."""
    starts = words(fold(typed.rpartition("=")[2]))

    def offer(match: Match) -> Offer:
        entity, name = match.entity, store.names.describe(match.term)

        def fits(text: str) -> bool:
            return all(any(word.startswith(start) for word in words(fold(text))) for start in starts)

        alias = None if fits(entity.label) else next(filter(fits, entity.aliases), None)
        about = f"also “{alias}”" if alias else entity.description
        figure = counted(match.count, "item") if match.count else "unused"
        takes_values = not value_of(match.term) and entity.datatype in ("", "wikibase-item")
        spelled = f"{store.names.describe(property_of(match.term))}=" if takes_values else name
        if not whole:
            return Offer(match.term, entity.label, f"{entity.id}  {about}", figure, entity.label)
        return Offer(match.term, name, f"{format_term(match.term)}  {about}", figure, spelled)

    return list(map(offer, matches))


class Offers(Widget):
    DEFAULT_CSS = f"Offers {{ height: {_ROWS}; text-wrap: nowrap; }}"
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        offer: Offer

    offers: Sequence[Offer] = ()
    cursor = 0

    def show(self, offers: Sequence[Offer]) -> None:
        self.offers, self.cursor = offers, 0
        self.refresh(layout=self.get_content_height() != self.size.height)

    def get_content_height(self, *_: object) -> int:
        return max(1, min(_ROWS, len(self.offers)))

    @property
    def _first(self) -> int:
        return max(0, self.cursor - self.size.height + 1)

    def render(self) -> Content:
        rows = []
        for n, offer in list(enumerate(self.offers))[self._first : self._first + self.size.height]:
            lit = n == self.cursor
            name = plain(f"{'▶' if lit else ' '} {offer.name}  ", "bold" if lit else "")
            row = spread(name + plain(offer.about, MUTED), plain(f" {offer.figure} ", MUTED), self.size.width)
            rows.append(row.stylize_before("on $primary 32%") if lit else row)
        return lines(*rows) if rows else plain("  Nothing matches. Try fewer letters, or an id.", MUTED)

    def on_click(self, event: Click) -> None:
        place = event.get_content_offset(self)
        if place is not None and self._first + place.y < len(self.offers):
            self.post_message(self.Clicked(self.offers[self._first + place.y]))


class Line(Guarded, Input):
    """It handles its keys as they come. A binding would act after the keys that were typed behind it."""

    @dataclass
    class Chosen(Message):
        text: str
        offer: Offer | None
        moved: bool
        """The user picked the offer; it was not merely the first."""

    def __init__(
        self, find: Callable[[str], Sequence[Offer]], placeholder: str, always: bool = False
    ) -> None:
        """With `always`, there are offers before anything is typed."""
        super().__init__(
            placeholder=placeholder, compact=True, max_length=LONGEST_NAME, select_on_focus=False
        )
        self.offers = Offers()
        self.cursor_blink = False
        self._find, self._always = find, always
        self._offered_for: str | None = None
        self._moved = False

    def on_mount(self) -> None:
        self._complete()

    def on_input_changed(self) -> None:
        self._complete()

    def on_focus(self) -> None:
        self.offers.visible = self._always or bool(self.value.strip())

    def on_blur(self) -> None:
        self.offers.visible = self._always or self.offers.is_mouse_over

    def _complete(self) -> None:
        if self.value != self._offered_for:
            self._offered_for, self._moved = self.value, False
            self.offers.visible = self._always or bool(self.value.strip())
            self.offers.show(self._find(self.value) if self._always or self.value.strip() else ())

    def on_key(self, event: Key) -> None:
        if self.take(event.key):
            event.stop()
            event.prevent_default()

    def take(self, key: str) -> bool:
        if key not in ("up", "down", "enter", "tab", "escape", "backspace") or not (
            self.value or self._always
        ):
            return False
        if key == "backspace":
            self.action_delete_left()
            return True
        self._complete()
        offers = self.offers
        offer = offers.offers[offers.cursor] if offers.offers else None
        if key == "enter":
            self.choose(offer, self._moved)
        elif key in ("up", "down"):
            offers.cursor = (offers.cursor + (1 if key == "down" else -1)) % max(1, len(offers.offers))
            self._moved = True
            offers.refresh()
        elif self._always:
            return False
        elif key == "escape":
            self.clear()
        elif offer:
            self.value = offer.spelled or offer.name
            self.action_end()
        return True

    def choose(self, offer: Offer | None, moved: bool) -> None:
        # After a click the sender would be the completer, and a message stops at its sender.
        self.post_message(self.Chosen(self.value.strip(), offer, moved).set_sender(self))
        self.clear()

    def restore(self, text: str) -> None:
        """Give back what could not be used, to be corrected."""
        self.value = self.value or text
        self.action_end()


class Completer(Widget):
    DEFAULT_CSS = """
    Completer {
        height: auto;

        &.-floating Offers {
            overlay: screen;
            constrain: none inside;
            width: 100%;
            max-width: 110;
            height: auto;
            border: round $primary;
            background: $surface;
        }
    }
    """

    def __init__(self, line: Line, floating: bool = True) -> None:
        super().__init__(classes="-floating" if floating else "")
        self.line = line

    def compose(self) -> ComposeResult:
        yield self.line
        yield self.line.offers

    def on_offers_clicked(self, event: Offers.Clicked) -> None:
        self.line.choose(event.offer, True)
        self.line.focus()
