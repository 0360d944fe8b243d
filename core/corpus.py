"""What a ranker learns from: rules by antecedent, distinct sets with counts, and a sample of whole items."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.claims import Claims
from propsuggest.core.errors import StoreError
from propsuggest.core.items import ItemTable, in_sets, positions
from propsuggest.core.naming import Naming
from propsuggest.core.terms import MAX_PROPERTY, Item, Term


class Part(StrEnum):
    RULES = "rules"
    SETS = "sets"
    SAMPLE = "sample"


class Properties:
    """The properties that some item has. Their order is that of every score's columns, and breaks ties:
    the more frequent first, then the lower id."""

    def __init__(self, ids: Ints, counts: Ints) -> None:
        ids, counts = ids[counts > 0], counts[counts > 0]
        order = np.lexsort((ids, -counts))
        self.ids: Ints = ids[order]
        self.counts: Ints = counts[order]
        self.column: dict[int, int] = {prop: column for column, prop in enumerate(self.ids.tolist())}
        by_id = np.argsort(self.ids)
        self._ascending = self.ids[by_id]
        self._columns = np.append(by_id, -1)

    def __len__(self) -> int:
        return len(self.ids)

    def columns(self, ids: Ints) -> Ints:
        """Each property's column, or -1 where no item has it."""
        return self._columns[positions(self._ascending, ids)]

    def spread(self, ids: Ints, values: Ints | Floats) -> Floats:
        """A row of scores with these properties' values, and zero elsewhere."""
        row = np.zeros(len(self) + 1)
        row[self.columns(ids)] = values
        return row[:-1]


@dataclass(frozen=True, eq=False)
class Rules:
    """One antecedent's rules."""

    support: int
    """Items with the antecedent."""
    consequents: Ints
    """Property numbers, ascending."""
    counts: Ints
    """Items with both; above zero."""

    def count(self, prop: int) -> int:
        return int(self.counts[self.consequents == prop].sum())


class Corpus(ABC):
    parts: frozenset[Part]
    classifiers: tuple[int, ...]
    """The classifying properties."""
    size: int
    """The number of items. Where there are rules only, the most that any property has."""
    held_out: Ints = np.zeros(0, np.int64)
    """The ids of the items that were taken out."""
    names = Naming()
    """Labels, descriptions and datatypes."""
    why_unordered = ""
    """What to tell a user who needs histories, if the sample has none."""

    @property
    @abstractmethod
    def properties(self) -> Properties: ...

    @abstractmethod
    def rules(self, antecedent: Term) -> Rules | None:
        """The rules of a property or class, or None if no item has it."""

    @property
    @abstractmethod
    def sets(self) -> ItemTable:
        """Every item's properties and classes, as distinct sets with counts."""

    @property
    @abstractmethod
    def sample(self) -> ItemTable:
        """A uniform sample of whole items by ascending id, with every value that is an item."""

    @property
    def claims(self) -> Claims:
        """The qualifiers, references and units of the sample's statements."""
        return Claims.none()

    def statement_rules(self, context: str, prop: int) -> Rules | None:
        """Of a property's statements that have any qualifier, or any reference, how many have each."""
        return None

    def require_claims(self, kind: str) -> None:
        """Say what to do if there is no qualifier, reference or unit, as `kind` says, to learn from."""
        return

    @property
    def known_size(self) -> int | None:
        return self.size if Part.SETS in self.parts else None

    @abstractmethod
    def without(self, items: ItemTable) -> Corpus:
        """The corpus as if these items of its sample had never been in it."""

    @abstractmethod
    def count_sets(self, digests: Ints) -> Ints:
        """How many items have each of these distinct sets, given by their ascending digests."""

    def set_digests(self, items: ItemTable) -> Ints:
        """Of the items' properties and classes."""
        return items.digests(in_sets(items.terms, self.classifiers))

    def classes(self, item: Item) -> list[Term]:
        return [term for term in item if term > MAX_PROPERTY and term & MAX_PROPERTY in self.classifiers]

    def require(self, parts: frozenset[Part] | set[Part], what: str) -> None:
        if not parts <= self.parts:
            raise StoreError(
                f"{what} needs items, and this store has rules only. "
                "Build a store from a dump, or another source of items, to use it."
            )
