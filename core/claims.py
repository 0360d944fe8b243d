"""What an item's statements hold beside their terms: qualifiers, references and units.

A statement that has any of these is written as numbers: its term, and then one negative code for each.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS

QUALIFIER, UNIT, NEW_REFERENCE, SAME_REFERENCE = range(4)
KINDS = ("qualifier", "reference", "unit")


def code(tag: int, number: int) -> int:
    """Of a qualifier's property, a unit's item, or a reference's first or further property."""
    return -(number << 2 | tag)


class Parts(NamedTuple):
    """A row for each qualifier, unit or property of a reference, in the order of the items."""

    owners: Ints
    """The item's id."""
    terms: Ints
    """The statement's."""
    statements: Ints
    groups: Ints
    """The same number for a statement's qualifiers, or for the properties of one reference."""
    members: Ints

    def select(self, keep: Bools | Ints | slice) -> "Parts":
        return Parts(*(column[keep] for column in self))


@dataclass(frozen=True, eq=False)
class Claims:
    """Several items' codes, end to end."""

    ids: Ints
    sizes: Ints
    codes: Ints

    @classmethod
    def none(cls) -> Self:
        return cls(*np.zeros((3, 0), np.int64))

    def select(self, keep: Bools) -> Self:
        return type(self)(self.ids[keep], self.sizes[keep], self.codes[keep.repeat(self.sizes)])

    def parts(self, kind: str) -> Parts:
        heads, at, statements = self._locate(kind)
        codes = -self.codes[at]
        groups = (codes & 3 == NEW_REFERENCE).cumsum() if kind == "reference" else statements
        owners = self.ids[self.sizes.cumsum().searchsorted(at, "right")]
        return Parts(owners, heads[statements], statements, groups, codes >> 2)

    def tally(self, kind: str) -> tuple[Ints, Ints]:
        """Ascending pairs, statement's property × 2²⁹ + the part's, and the number of statements with each.

        A part of 0 counts the statements that have any. As on Wikidata, a statement's references are merged.
        """
        heads, at, statements = self._locate(kind)
        within = np.concatenate([statements << PROPERTY_BITS | part for part in (-self.codes[at] >> 2, 0)])
        within.sort()
        within = within[np.diff(within, prepend=-1) > 0]
        props = heads[within >> PROPERTY_BITS] & MAX_PROPERTY
        return np.unique(props << PROPERTY_BITS | within & MAX_PROPERTY, return_counts=True)

    def units(self) -> Ints:
        units: Ints = -self.codes[(self.codes < 0) & (-self.codes & 3 == UNIT)] >> 2
        return units

    def _locate(self, kind: str) -> tuple[Ints, Ints, Ints]:
        """The statements' terms, the positions of the codes of one of `KINDS`, and the statement of each."""
        is_head, tags = self.codes > 0, -self.codes & 3
        wanted = (
            tags >= NEW_REFERENCE if kind == "reference" else tags == (UNIT if kind == "unit" else QUALIFIER)
        )
        (at,) = (wanted & ~is_head).nonzero()
        return self.codes[is_head], at, is_head.cumsum()[at] - 1
