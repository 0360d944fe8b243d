"""What the app remembers between launches."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from propsuggest.core.editing.births import DATE_OF_BIRTH, dated
from propsuggest.core.editing.writing import Written
from propsuggest.core.errors import PropsuggestError
from propsuggest.core.terms import MAX_ITEM, Item, Term, make_item
from propsuggest.store.exports.files import replacing
from propsuggest.store.home import home_folder


class Draft(msgspec.Struct, frozen=True):
    """The item on the Explore screen."""

    terms: tuple[Annotated[int, msgspec.Meta(gt=0, le=2**63 - 1)], ...] = ()
    """In the order in which they were entered."""
    title: str = "Your item"
    example: bool = False
    """The app chose it, and nobody has changed it."""
    number: Annotated[int, msgspec.Meta(ge=0, le=MAX_ITEM)] = 0
    """Of the item that it started from."""
    born: int | None = None
    statements: tuple[Written, ...] = ()
    """Those completed so far, on this item and on earlier ones."""
    unnamed: int = -1
    """The subject of its statements if it has no number."""

    @property
    def item(self) -> Item:
        return dated(make_item(self.terms), self.born)

    @property
    def subject(self) -> int:
        """An example shows a part of an item, and stands for a new one like it."""
        return self.unnamed if self.example or not self.number else self.number

    @property
    def birth(self) -> dict[Term, str]:
        """The year, as the value of its property."""
        return {} if self.born is None else {DATE_OF_BIRTH: str(self.born)}


class Preferences(msgspec.Struct):
    theme: str = ""
    rankers: list[str] = []
    hide_identifiers: bool = False
    judge: str = ""
    drafts: dict[str, Draft] = {}
    """By the store's path."""

    @staticmethod
    def load() -> "Preferences":
        try:
            return msgspec.json.decode(_path().read_bytes(), type=Preferences)
        except (OSError, ValueError):
            return Preferences()

    def save(self) -> None:
        """Where nothing can be written, the app works and forgets."""
        with suppress(OSError, PropsuggestError):
            _path().parent.mkdir(parents=True, exist_ok=True)
            with replacing(_path()) as file:
                file.write(msgspec.json.encode(self).decode())


def _path() -> Path:
    return home_folder() / "preferences.json"
