"""Many items at once, as compressed rows of terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, Self

import numpy as np

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.terms import MAX_PROPERTY, Item, Term

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

_CACHED_BITS = 2**31
_ROWS_AT_ONCE = 50_000


def positions(ascending: Ints, wanted: Ints) -> Ints:
    """Where each wanted number stands in an ascending array, or -1."""
    if not len(ascending):
        return np.full(np.shape(wanted), -1)
    found = ascending.searchsorted(wanted)
    return np.where(ascending.take(found, mode="clip") == wanted, found, -1)


def scramble(numbers: Ints, salt: int = 0) -> Ints:
    """SplitMix64's mixing step: a hash that is the same on every machine and in every release."""
    mixed = numbers.astype(np.uint64) + np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ mixed >> np.uint64(31))


def in_sets(terms: Ints, classifiers: Sequence[int]) -> Bools:
    """Marks the terms that a distinct set is made of: properties and classes."""
    return (terms <= MAX_PROPERTY) | np.isin(terms & MAX_PROPERTY, classifiers)


def spans(first: Ints, sizes: Ints) -> Ints:
    """The numbers of ranges that start at `first` and have these sizes, end to end."""
    ends = sizes.cumsum()
    numbers: Ints = (first - ends + sizes).repeat(sizes)
    return numbers + np.arange(len(numbers))


def _set_bits(words: Ints) -> Ints:
    (filled,) = words.nonzero()
    (bits,) = np.unpackbits(words[filled].view(np.uint8)).view(bool).nonzero()
    return np.asarray(filled[bits >> 6] << 6 | bits & 63)


@dataclass(frozen=True, eq=False)
class ItemTable:
    """Row `i` holds `terms[members[starts[i]:starts[i + 1]]]`, and is never empty."""

    terms: Ints
    """Every term that some row has, ascending, so plain properties come first."""
    starts: Ints
    members: Ints
    ids: Ints
    """Each row's item id; for distinct sets, just a number."""
    counts: Ints
    """How many items each row stands for."""
    places: Ints | None = None
    """Beside `members`: how many properties the item had before editors added this term's. -1 where the item
    has no order, and None if no item has."""

    @classmethod
    def from_flat(cls, flat: Ints, sizes: Ints, ids: Ints) -> Self:
        """From all rows' terms end to end, and the number in each row."""
        terms, members = np.unique(flat, return_inverse=True)
        counts = np.ones(len(sizes), np.int64)
        return cls(
            terms, np.cumulative_sum(sizes, include_initial=True), members.astype(np.int32), ids, counts
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, row: int) -> Item:
        return tuple(self.terms[self.members[self.starts[row] : self.starts[row + 1]]].tolist())

    def __iter__(self) -> Iterator[Item]:
        return (self[row] for row in range(len(self)))

    @property
    def plain(self) -> int:
        """How many of `terms` are plain properties."""
        return int(np.searchsorted(self.terms, MAX_PROPERTY, side="right"))

    @property
    def ordered(self) -> Bools:
        """The rows whose history is known."""
        return np.zeros(len(self), bool) if self.places is None else self.places[self.starts[:-1]] >= 0

    def history(self, row: int) -> list[int]:
        """An ordered row's properties, the first that was added first."""
        assert self.places is not None
        cells = slice(self.starts[row], self.starts[row + 1])
        terms = self.terms[self.members[cells][self.places[cells].argsort()]]
        return [term for term in terms.tolist() if term <= MAX_PROPERTY]

    def property_counts(self) -> Ints:
        """The number of properties in each row."""
        return self._per_row(self.members < self.plain, np.int64)

    def select(self, keep: Bools) -> Self:
        """The marked rows, with no trace of the terms that only the others had."""
        sizes = np.diff(self.starts)
        cells = np.repeat(keep, sizes)
        members = self.members[cells]
        used = np.zeros(len(self.terms), bool)
        used[members] = True
        return replace(
            self,
            terms=self.terms[used],
            starts=np.cumulative_sum(sizes[keep], include_initial=True),
            members=(np.cumsum(used, dtype=np.int32) - 1)[members],
            ids=self.ids[keep],
            counts=self.counts[keep],
            places=None if self.places is None else self.places[cells],
        )

    def digests(self, of: Bools | None = None) -> Ints:
        """A 64-bit hash of each row's set of terms, or of those among them that `of` marks."""
        hashes = scramble(self.terms) if of is None else scramble(self.terms) * of
        return self._per_row(hashes[self.members], np.uint64)

    @cached_property
    def matrix(self) -> csr_array:
        """Rows × `terms`, with int8 ones."""
        from scipy.sparse import csr_array

        # SciPy would copy `members` to match a wider type.
        starts = self.starts.astype(np.int32) if len(self.members) < 2**31 else self.starts
        ones = np.ones(len(self.members), np.int8)
        return csr_array((ones, self.members, starts), shape=(len(self), len(self.terms)))

    @cached_property
    def postings(self) -> csc_array:
        return self.matrix.tocsc()

    def rows_with(self, term: Term) -> Ints:
        """The rows that have a term, ascending."""
        column = int(self.terms.searchsorted(term))
        if column == len(self.terms) or self.terms[column] != term:
            return np.zeros(0, np.int32)
        return self.postings.indices[self.postings.indptr[column] : self.postings.indptr[column + 1]]

    def rows_with_all(self, terms: Iterable[Term]) -> Ints:
        """The rows that have every one of one or more terms."""
        return _set_bits(reduce(np.bitwise_and, map(self._bitmap, terms)))

    def fewer_side(self, term: Term, others: Iterable[Term]) -> tuple[Ints, bool]:
        """The rows with `term` either have all the others or not. The smaller group, and whether it does."""
        within = self._bitmap(term)
        having = reduce(np.bitwise_and, map(self._bitmap, others), within)
        fewer_have = 2 * np.bitwise_count(having).sum() <= np.bitwise_count(within).sum()
        return _set_bits(having if fewer_have else within ^ having), bool(fewer_have)

    @cached_property
    def _bitmap(self) -> Callable[[Term], Ints]:
        """A term's rows as one bit each, which intersect far faster than lists do."""
        size = (len(self) // 64 + 1) * 64

        @lru_cache(_CACHED_BITS // size)
        def bitmap(term: Term) -> Ints:
            marked = np.zeros(size, bool)
            marked[self.rows_with(term)] = True
            return np.packbits(marked).view(np.uint64)

        return bitmap

    def tally(self, rows: Ints) -> Ints:
        """How many of these rows' items have each of the plain `terms`."""
        if len(rows) > 500:
            pieces = np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1)
            return reduce(np.add, (np.asarray(self.counts[p] @ self.matrix[p])[: self.plain] for p in pieces))
        # For few rows, SciPy's checks take longer than the work.
        first = self.starts[rows]
        sizes = self.starts[rows + 1] - first
        members = self.members[spans(first, sizes)]
        weights = self.counts[rows].repeat(sizes)
        return np.bincount(members, weights, self.plain)[: self.plain].astype(np.int64)

    def _per_row(self, values: Ints | Bools, dtype: type[np.int64 | np.uint64]) -> Ints:
        return np.add.reduceat(values, self.starts[:-1], dtype=dtype) if len(self) else np.zeros(0, dtype)
