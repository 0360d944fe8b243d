"""Whom the lists are for: a reader from the data, or the books that you type."""

import random

from textual.app import ComposeResult
from textual.message import Message
from textual.widget import Widget

from propsuggest.core.errors import UsageError
from propsuggest.store.challenge.recommending import Collection, Profile
from propsuggest.tui.guard import Guarded
from propsuggest.tui.text import MUTED, counted, plain
from propsuggest.tui.widgets.chips import Chip, Chips
from propsuggest.tui.widgets.completer import Completer, Line, Offer


class ReaderPane(Guarded, Widget):
    class Changed(Message):
        pass

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.collection: Collection | None = None
        self.profile = Profile()
        self._reader: int | None = None
        """Set while the profile is that reader's own."""
        self._line = Line(self._find, "Type a title or an author that you like, or a reader's id")
        self._chips = Chips(removable=True, empty="No books yet.")

    def compose(self) -> ComposeResult:
        yield Completer(self._line)
        yield self._chips

    def _find(self, text: str) -> list[Offer]:
        """A reader's offer has a negative value."""
        collection = self.collection
        if collection is None:
            return []
        books = [
            Offer(
                book, collection.titles[book], collection.authors[book], counted(collection.fans[book], "fan")
            )
            for book in collection.find(text)
        ]
        readers = [
            Offer(
                ~reader,
                f"Reader {collection.readers[reader]}",
                "",
                counted(sum(map(len, collection.profile(reader))), "book"),
            )
            for reader in collection.find_readers(text)
        ]
        is_id = text.strip().isdecimal() or text.lower().startswith("reader ")
        return readers + books if is_id else books + readers

    def on_line_chosen(self, event: Line.Chosen) -> None:
        if event.offer is None:
            self._line.restore(event.text)
            raise UsageError(f"No book or reader matches {event.text!r}. Try fewer words.")
        if event.offer.value < 0:
            self.show_reader(~event.offer.value)
        else:
            if self._reader is not None:
                self.profile = Profile()
            self.like(event.offer.value)

    def on_chips_removed(self, event: Chips.Removed) -> None:
        self.show(self._without(event.key))

    def like(self, book: int) -> None:
        liked, disliked = self._without(book)
        self.show(Profile((*liked, book), disliked))

    def _without(self, book: int) -> Profile:
        return Profile(*(tuple(other for other in books if other != book) for books in self.profile))

    def show_reader(self, reader: int | None = None) -> None:
        """By default, one at random."""
        if self.collection:
            reader = random.randrange(len(self.collection.readers)) if reader is None else reader
            self.show(self.collection.profile(reader), reader)

    def show(self, profile: Profile, reader: int | None = None) -> None:
        if self.collection is None:
            return
        self.profile, self._reader, titles = profile, reader, self.collection.titles
        who = "Your books" if reader is None else f"Reader {self.collection.readers[reader]}"
        self.border_title = plain(
            f"{who}: {len(profile.liked)} liked"
            + (f", {len(profile.disliked)} not (✗)" if profile.disliked else "")
        )
        disliked = [Chip(book, f"✗ {titles[book]}", f"{MUTED} on $surface") for book in profile.disliked]
        self._chips.show([*disliked, *(Chip(book, titles[book]) for book in profile.liked)])
        self.post_message(self.Changed())
