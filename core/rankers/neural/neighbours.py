"""Finding the sampled items that are most like a query, in a few dozen microseconds."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Array, Bools, Floats, Ints
from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.vocabulary import Vocabulary

MOST_ROWS = 120_000
_MOST_BITMAPS = 1536
_POOL = 20
"""How many neighbours each way of looking for them gives."""
_RARE_TERMS = 3


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    rows: Ints
    supersets: int
    """How many rows of the index have all of the query's common properties."""
    differences: Floats
    """For each neighbour: its twins, its further properties, the query's properties and values that it
    lacks, the rarity of those properties, and the rarity of the values that it shares."""
    votes: Bools
    """Neighbours × candidates; or, with several kinds of vote, × those for each candidate in turn."""


def build_index(sample: ItemTable, vocabulary: Vocabulary) -> dict[str, Array]:
    """Distinct items by ascending size. A common term has a bitmap of them, and a rare one a short list."""
    from scipy.sparse import csr_array

    positions = vocabulary.positions(sample.terms)
    _, rows, counts = np.unique(sample.digests(positions >= 0), return_index=True, return_counts=True)
    sizes = sample.property_counts()[rows]
    kept = np.argsort(-counts, kind="stable")[:MOST_ROWS]
    kept = kept[np.argsort(sizes[kept], kind="stable")]
    known = sample.matrix[rows[kept]][:, positions >= 0]
    members = positions[positions >= 0][known.indices]
    postings = csr_array((known.data, members, known.indptr), shape=(len(kept), len(vocabulary))).tocsc()
    support = np.diff(postings.indptr)

    common = np.argsort(-support, kind="stable")[: min(_MOST_BITMAPS, (support > _POOL).sum())]
    bitmaps = np.zeros((len(common) + 1, len(kept) // 64 + 1), "<u8")
    having = [postings.indices[postings.indptr[term] : postings.indptr[term + 1]] for term in common]
    # The last bitmap marks every row.
    having.append(np.arange(len(kept), dtype=np.int32))
    for bitmap, marked in zip(bitmaps, having, strict=True):
        marks = np.zeros(64 * len(bitmap), bool)
        marks[marked] = True
        bitmap[:] = np.packbits(marks, bitorder="little").view("<u8")

    lengths = support.clip(max=_POOL)
    lengths[common] = 0
    list_starts = np.cumulative_sum(lengths, include_initial=True)
    term = np.arange(len(lengths)).repeat(lengths)
    evenly = (np.arange(len(term)) - list_starts[term]) * support[term] // lengths[term]
    return {
        "ids": sample.ids[rows[kept]],
        "counts": counts[kept].astype(np.int32),
        "sizes": sizes[kept].astype(np.int32),
        "starts": known.indptr,
        "members": members.astype(np.min_scalar_type(len(vocabulary))),
        "support": support,
        "common": common,
        "bitmaps": bitmaps,
        "list_starts": list_starts,
        "lists": postings.indices[postings.indptr[term] + evenly],
    }


class Neighbours:
    def __init__(self, index: dict[str, Array], properties: int) -> None:
        self.index, self._properties = index, properties
        self._bitmap = {term: row for row, term in enumerate(index["common"].tolist())}
        self._starts = index["starts"].astype(np.intp)
        self._lengths = np.diff(self._starts)
        self._rarity = np.log((len(index["ids"]) + 1) / index["support"].clip(min=1))
        self._support: list[int] = index["support"].tolist()
        self._first_of_size: list[int] = index["sizes"].searchsorted(range(index["sizes"][-1] + 2)).tolist()

    def compare(self, bag: list[int], candidates: Ints) -> Neighbourhood:
        size, width = bisect_left(bag, self._properties), len(candidates)
        rows, supersets = self._find(bag, size)
        members, lengths = self._members(rows)

        # One count sorts the neighbours' terms into candidates, shared properties, shared values and others.
        terms, slots = np.array(bag, np.intp), np.full(len(self._support), width + 2, np.uint8)
        slots[candidates] = np.arange(width)
        slots[terms[:size]], slots[terms[size:]] = width, width + 1
        cells = len(rows) * (width + 3)
        places = np.arange(0, cells, width + 3).repeat(lengths) + slots.take(members)
        counts = np.bincount(places, minlength=cells).reshape(-1, width + 3)
        rarities = np.bincount(places, self._rarity.take(members), cells).reshape(-1, width + 3)
        shared = counts[:, width]
        differences = (
            self.index["counts"][rows],
            self.index["sizes"][rows] - shared,
            size - shared,
            len(bag) - size - counts[:, width + 1],
            self._rarity.take(terms[:size]).sum() - rarities[:, width],
            rarities[:, width + 1],
        )
        return Neighbourhood(rows, supersets, np.array(differences, np.float32).T, counts[:, :width] > 0)

    def _members(self, rows: Ints) -> tuple[Ints, Ints]:
        """The rows' terms end to end, and the number in each."""
        lengths = self._lengths[rows]
        offsets = (self._starts[rows] - lengths.cumsum() + lengths).repeat(lengths)
        return self.index["members"].take(offsets + np.arange(len(offsets))).astype(np.intp), lengths

    def _listed(self, term: int) -> Ints:
        starts = self.index["list_starts"]
        return self.index["lists"][starts[term] : starts[term + 1]]

    def _find(self, bag: list[int], size: int) -> tuple[Ints, int]:
        """Rows at least as large as the query that have all or most of it, and rows with its rarest terms."""
        bitmap, bitmaps = self._bitmap, self.index["bitmaps"]
        word, bit = divmod(self._first_of_size[min(size, len(self._first_of_size) - 1)], 64)
        common = [bitmap[term] for term in bag[:size] if term in bitmap]
        common += [-1] * (3 - len(common) % 3)
        # A row that lacks one property still has two of these thirds whole.
        thirds = np.bitwise_and.reduce(bitmaps[common, word:].reshape(len(common) // 3, 3, -1))
        thirds[:, 0] &= np.uint64(2**64 - 2**bit)
        first, second, third = thirds
        both = first & second
        whole, most = both & third, both | (first | second) & third
        pools = [_first_bits(whole), _spread_bits(whole), _first_bits(most ^ whole)]
        if values := [bitmap[term] for term in bag[size:] if term in bitmap]:
            pools.append(_first_bits(most & bitmaps[max(values), word:]))

        rows = [np.concatenate(pools) + 64 * word]
        rare = [term for term in bag if term not in bitmap and self._support[term]]
        for term in sorted(rare, key=self._support.__getitem__)[:_RARE_TERMS]:
            rows.append(self._listed(term))
        distinct = np.array([*set(np.concatenate(rows).tolist())], np.intp)
        return distinct, int(np.bitwise_count(whole).sum())


def _first_bits(bitmap: Ints) -> Ints:
    words = bitmap.nonzero()[0][:_POOL]
    bits = np.unpackbits(bitmap[words].view(np.uint8), bitorder="little").view(bool).nonzero()[0][:_POOL]
    found: Ints = words[bits >> 6] * 64 + (bits & 63)
    return found


def _spread_bits(bitmap: Ints) -> Ints:
    """The lowest set bit of words from all over the bitmap."""
    words = bitmap.nonzero()[0]
    words = words[:: len(words) // _POOL + 1]
    chosen = bitmap[words]
    found: Ints = words * 64 + np.bitwise_count(~chosen & chosen - 1)
    return found
