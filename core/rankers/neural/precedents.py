"""The sampled items that once stood about where a query stands, and what was added to them next."""

from bisect import bisect_left

import numpy as np

from propsuggest.core.arrays import Array, Floats, Ints
from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.neural.entries import Entries
from propsuggest.core.rankers.neural.histories import Histories
from propsuggest.core.rankers.neural.neighbours import MOST_ROWS, Neighbourhood
from propsuggest.core.rankers.vocabulary import Vocabulary

_MOST_POSTINGS = 1500
"""Only a query's rarest terms are looked up. The network has seen enough of the common ones."""
_FOUND = 32
_SLACK = 1.15
"""A property counts as shared if the item got it by about the query's size."""
_LATEST = 255


def index_histories(
    sample: ItemTable, vocabulary: Vocabulary, counts: Ints, rng: np.random.Generator
) -> dict[str, Array]:
    """Each item's properties in order, then a mark for its end; each term's items, and when they got it."""
    sample = sample.select(np.arange(len(sample)) % (len(sample) // MOST_ROWS + 1) == 0)
    entries = Entries(sample, vocabulary)
    segments, (owners, values) = entries.segments, entries.owned_values()
    places = Histories(entries, counts, 0, rng).places(segments, np.arange(len(entries.columns)))
    every, owners = np.append(entries.columns, values), np.append(np.arange(len(places)), owners)
    support = np.bincount(every, minlength=len(vocabulary))
    order = np.argsort(every, kind="stable")
    owners = owners[order[support[every[order]] <= _MOST_POSTINGS]]
    histories = np.insert(segments.in_order(entries.columns, places), segments.sizes.cumsum(), entries.width)
    return {
        "ids": sample.ids,
        "sizes": segments.sizes.astype(np.int32),
        "histories": histories.astype(np.min_scalar_type(entries.width)),
        "support": support.astype(np.int32),
        "rows": segments.segment[owners].astype(np.int32),
        "places": places[owners].clip(max=_LATEST).astype(np.uint8),
    }


class Precedents:
    def __init__(self, index: dict[str, Array], properties: int) -> None:
        self._index, self._properties, self._support = index, properties, index["support"].astype(np.intp)
        self._posting_ends = np.where(self._support <= _MOST_POSTINGS, self._support, 0).cumsum()
        self._lengths = index["sizes"].astype(np.intp) + 1
        self._history_ends = self._lengths.cumsum()
        self._rarity = np.log((len(self._lengths) + 1) / self._support.clip(min=1)) + 0.5

    def compare(self, bag: list[int], candidates: Ints) -> Neighbourhood:
        """An item has three votes: for the first of its properties that the query lacks, for the one after
        the last that they share, and for all that it has."""
        terms, size, width = np.array(bag, np.intp), bisect_left(bag, self._properties), len(candidates)
        rows, early, values, all_values = self._find(terms, size)
        lengths = self._lengths[rows]
        ends = lengths.cumsum()
        starts, cell, each = ends - lengths, np.arange(lengths.sum()), np.arange(len(rows))
        members = self._index["histories"][(self._history_ends[rows] - ends).repeat(lengths) + cell]

        slots = np.full(self._properties + 1, width + 1, np.intp)
        slots[candidates], slots[terms[:size]] = np.arange(width), width
        slots = slots.take(members)
        shared = slots == width
        first = np.minimum.reduceat(cell + shared * len(cell), starts)
        after = np.maximum(np.maximum.reduceat((cell + 1) * shared, starts), starts)
        votes = np.zeros((len(rows), width + 2, 3), bool)
        votes[each, slots[first], 0] = votes[each, slots[after], 1] = True
        votes[each.repeat(lengths), slots, 2] = True

        # As for any neighbour; then how far its start strays from the query, and how alike it began.
        common, matched = np.add.reduceat(shared, starts, dtype=np.intp), first - starts
        rarity = np.add.reduceat(self._rarity.take(members, mode="clip") * shared, starts)
        lacking = self._rarity[terms[:size]].sum() - rarity
        differences = (lengths > 0, lengths - 1 - common, size - common, all_values - values, lacking, values)
        table = np.array([*differences, size - matched, after - starts - common, early], np.float32).T
        return Neighbourhood(
            rows, int((matched == size).sum()), table, votes[:, :width].reshape(len(rows), 3 * width)
        )

    def _find(self, terms: Ints, size: int) -> tuple[Ints, Floats, Floats, float]:
        """The best rows; the rarity of the properties and of the values that each shares; of all values."""
        terms = terms[self._support[terms].argsort(kind="stable")]
        support = self._support[terms]
        ends = support.cumsum()
        used = ends.searchsorted(_MOST_POSTINGS, "right")
        terms, support, ends = terms[:used], support[:used], ends[:used]
        cells = (self._posting_ends[terms] - ends).repeat(support)
        cells += np.arange(len(cells))
        rarity = self._rarity[terms]
        valued = rarity * (terms >= self._properties)

        # One sort brings each row's postings together.
        keys = self._index["rows"][cells].astype(np.int64) * _MOST_POSTINGS + np.arange(len(cells))
        keys.sort()
        rows, order = np.divmod(keys, _MOST_POSTINGS)
        first = np.ones(len(rows), bool)
        np.not_equal(rows[1:], rows[:-1], out=first[1:])
        (starts,) = first.nonzero()
        in_time = (rarity - valued).repeat(support) * (self._index["places"][cells] <= _SLACK * size)
        early = np.add.reduceat(in_time[order], starts)
        values = np.add.reduceat(valued.repeat(support)[order], starts)
        best = (early + values).argpartition(-_FOUND)[-_FOUND:] if len(starts) > _FOUND else slice(None)
        return rows[starts[best]], early[best], values[best], valued.sum()
