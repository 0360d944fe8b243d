"""Finding the whole items that a store keeps."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from propsuggest.core.corpus import Part
from propsuggest.core.errors import UsageError
from propsuggest.core.terms import Item, parse_id
from propsuggest.core.text import fold, printable
from propsuggest.store.sqlite.connection import Built
from propsuggest.store.sqlite.corpus import StoredCorpus
from propsuggest.store.sqlite.labels import Labels
from propsuggest.store.sqlite.sampled import read_sampled

_NEAREST = 5
_AT_ONCE = 500


class StoredItem(NamedTuple):
    number: int
    id: str
    """Such as "Q42", or "#42" where the source had no ids."""
    label: str
    """Safe to print; the id where there is no label."""
    terms: Item


def item_number(text: str, numbered: bool) -> int | None:
    return parse_id("Q" + text.strip().lstrip("#Qq") if numbered else text, "Q")


def item_id(number: int, numbered: bool) -> str:
    return f"{'#' if numbered else 'Q'}{number}"


class StoredItems:
    def __init__(self, corpus: StoredCorpus, labels: Labels, built: Built) -> None:
        self._corpus, self._labels, self._built, self._summary = corpus, labels, built, built.summary

    def __len__(self) -> int:
        return self._summary.sample

    def __iter__(self) -> Iterator[StoredItem]:
        """The sample, by ascending id."""
        numbers = sorted(self._corpus.sample_ids.tolist())
        for start in range(0, len(numbers), _AT_ONCE):
            yield from sorted(self.many(numbers[start : start + _AT_ONCE]).values())

    def get(self, wanted: int | str) -> StoredItem:
        """By number, id, URL or label."""
        self._corpus.require({Part.SAMPLE}, "Opening an item")
        number = (
            (item_number(wanted, self._summary.numbered) or self._labelled(wanted))
            if isinstance(wanted, str)
            else int(wanted)
        )
        if item := self._read(number):
            return item
        summary = self._summary
        kept = f"a sample of {summary.sample:,} of its" if summary.sample != summary.items else "all its"
        raise UsageError(
            f"{item_id(number, summary.numbered)} is not in this store, which keeps "
            f"{kept} {summary.items:,} items. Give the item's terms instead, or fetch it with --wiki."
        )

    def search(self, text: str, limit: int = 20) -> list[StoredItem]:
        """By id, or by the beginnings of the words of the label, in any order."""
        numbers = [
            item_number(text, self._summary.numbered) or 0,
            *(number for number, _ in self._labels.search_items(text, limit)),
        ]
        found = filter(None, map(self._read, dict.fromkeys(numbers)))
        return sorted(found, key=lambda item: fold(item.label) != fold(text) and item.number != numbers[0])[
            :limit
        ]

    def random(self, generator: random.Random | None = None) -> StoredItem:
        self._corpus.require({Part.SAMPLE}, "Opening an item")
        ids = self._corpus.sample_ids
        return self.get(int(ids[(generator or random).randrange(len(ids))]))

    def many(self, numbers: Sequence[int]) -> dict[int, StoredItem]:
        """Those of them that the store keeps."""
        found = {}
        for number, (label, terms) in read_sampled(self._built, numbers).items():
            name = item_id(number, self._summary.numbered)
            found[number] = StoredItem(number, name, printable(label or name), terms)
        return found

    def _read(self, number: int) -> StoredItem | None:
        return self.many([number]).get(number)

    def _labelled(self, text: str) -> int:
        same = [
            pair for pair in self._labels.search_items(text, -1, phrase=True) if fold(pair[1]) == fold(text)
        ]
        if len(same) == 1:
            return same[0][0]
        near = same[:_NEAREST] or self._labels.search_items(text, _NEAREST)
        listed = ", ".join(f"Q{number} ({printable(label)})" for number, label in near)
        if same:
            raise UsageError(f"{printable(text)!r} names more than one item. Give the id: {listed}.")
        advice = f"Nearest: {listed}." if near else "Give its id, or its terms."
        raise UsageError(f"No stored item is called {printable(text)!r}. {advice}")
