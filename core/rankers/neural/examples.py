"""Training examples: sampled items with some of their properties hidden."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.vocabulary import Vocabulary
from propsuggest.core.terms import MAX_PROPERTY

_SHORT = 0.05
_COMPLETE = 0.03
_LARGEST_COUNTED = 60
_ONE_HIDDEN = 0.32
_RANDOM_PART = 0.1
_VALUE_DROPOUT = 0.2
FIRST_SHOWN = 3
_VISITS = 5
"""An item is rebuilt in about this many strides."""


class Segments:
    """Segments of different lengths, end to end."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes, self.starts = sizes, sizes.cumsum() - sizes
        self.segment: Ints = np.arange(len(sizes)).repeat(sizes)
        self.place: Ints = np.arange(len(self.segment)) - self.starts[self.segment]

    def take(self, segments: Ints) -> tuple["Segments", Ints]:
        """Some of the segments, and where their elements stand in this."""
        part = Segments(self.sizes[segments])
        return part, self.starts[segments][part.segment] + part.place

    def ranks(self, keys: Floats) -> Ints:
        """Each element's place in its segment when sorted by its key, which is from 0 to below 1."""
        ranks = np.empty_like(self.place)
        ranks[np.argsort(self.segment + keys)] = self.place
        return ranks


@dataclass(frozen=True, eq=False)
class Batch:
    """The properties of some items, end to end, and the values that are visible."""

    items: Ints
    segments: Segments
    entries: Ints
    columns: Ints
    shown: Bools
    sizes: Ints
    """How many properties each example shows."""
    rebuilding: Bools
    value_rows: Ints
    values: Ints


def _short_chances(sizes: Ints) -> Floats:
    """Of each item to be shown as one property, and as two.

    They follow its number of properties or pairs, so what is learned is the share among matching items.
    """
    sizes = sizes.clip(max=_LARGEST_COUNTED)
    chances = np.array([ways / max(1, ways.sum()) for ways in (sizes, sizes * (sizes - 1))])
    chances /= chances.sum()
    return chances


class Examples:
    """Shows one or two properties, all, all but one, a random part, or what the network has given back.

    For the last, each item remembers how far it has been rebuilt from three random properties.
    """

    def __init__(
        self, sample: ItemTable, vocabulary: Vocabulary, classifying: set[int], rng: np.random.Generator
    ) -> None:
        self._rng = rng
        width = vocabulary.properties
        rows = np.arange(len(sample)).repeat(np.diff(sample.starts))
        terms = vocabulary.positions(sample.terms)[sample.members]
        cells = rows * width + vocabulary.positions(sample.terms & MAX_PROPERTY)[sample.members]
        valued, plain = terms >= width, np.sort(cells[sample.members < sample.plain])
        self._segments, self._columns = Segments(sample.property_counts()), plain % width
        self._value_segments, self._values = (
            Segments(np.bincount(rows[valued], minlength=len(sample))),
            terms[valued],
        )
        self._owners = self._segments.place[plain.searchsorted(cells[valued])]

        self._classifying = np.isin(self._columns, list(classifying))
        self._large = np.flatnonzero(self._segments.sizes > FIRST_SHOWN)
        self._short_share = _SHORT if len(self._large) else 1.0
        short = _short_chances(self._segments.sizes)
        self._short = short.cumsum()
        chances = self._short_share * short.sum(axis=0)
        chances[self._large] += (1 - self._short_share) / max(1, len(self._large))
        self.shares: Floats = np.bincount(self._columns, chances[self._segments.segment], width).astype(float)
        """Of the examples whose item has each property."""
        self._rebuilt, self._going = self._random_stages(), np.ones(len(sample), bool)
        self._queue: Ints = np.zeros(0, np.int64)

    def draw(self, count: int) -> Batch:
        rng, short = self._rng, round(self._short_share * count)
        drawn = self._short.searchsorted(rng.random(short) * self._short[-1], "right")
        pairs, short_items = np.divmod(drawn, len(self._going))
        items = np.append(short_items, self._next_large(count - short))
        segments, entries = self._segments.take(items)
        # A uniform draw decides an example's kind. Short ones have none, and fail every comparison.
        kind = np.append(np.full(short, np.nan), rng.random(count - short))
        one_hidden = kind < _COMPLETE + _ONE_HIDDEN
        rebuilding = kind > _COMPLETE + _ONE_HIDDEN + _RANDOM_PART
        kept = self._random_sizes(segments.sizes)
        kept[:short], kept[one_hidden], kept[rebuilding] = (
            1 + pairs,
            segments.sizes[one_hidden] - 1,
            FIRST_SHOWN,
        )
        kept[kind < _COMPLETE] += 1
        # An item that lacks just one property seldom lacks its class.
        certain = self._classifying[entries] & one_hidden[segments.segment]
        shown = segments.ranks(np.where(certain, 0, rng.random(len(entries)))) < kept[segments.segment]
        shown = np.where((rebuilding & self._going[items])[segments.segment], self._rebuilt[entries], shown)
        sizes = np.bincount(segments.segment[shown], minlength=count)

        value_segments, values = self._value_segments.take(items)
        visible = shown[segments.starts[value_segments.segment] + self._owners[values]]
        visible &= rng.random(len(visible)) > _VALUE_DROPOUT
        value_rows, values = value_segments.segment[visible], self._values[values[visible]]
        return Batch(
            items, segments, entries, self._columns[entries], shown, sizes, rebuilding, value_rows, values
        )

    def accept(self, batch: Batch, logits: Floats) -> None:
        """Give back to the items that are being rebuilt the hidden properties with the highest logits."""
        segments, rebuilding = batch.segments, batch.rebuilding
        stride = (segments.sizes - FIRST_SHOWN) / _VISITS + self._rng.random(len(rebuilding))
        sizes = batch.sizes + stride.astype(int).clip(min=1)
        ranks = segments.ranks(np.where(batch.shown, 0, 0.5 - np.arctan(logits) / 4))
        moved = rebuilding[segments.segment]
        self._rebuilt[batch.entries[moved]] = (ranks < sizes[segments.segment])[moved]
        self._going[batch.items[rebuilding]] = (sizes < segments.sizes)[rebuilding]

    def _random_sizes(self, totals: Ints) -> Ints:
        further: Ints = (self._rng.random(len(totals)) * (totals - FIRST_SHOWN)).astype(int)
        return FIRST_SHOWN + further

    def _random_stages(self) -> Bools:
        """If all items started together, each epoch would teach one stage and forget the others."""
        segments = self._segments
        first = segments.ranks(self._rng.random(len(segments.segment))) < FIRST_SHOWN
        commonest_next = segments.ranks(np.where(first, 0, (self._columns + 1) / (len(self.shares) + 1)))
        return commonest_next < self._random_sizes(segments.sizes)[segments.segment]

    def _next_large(self, count: int) -> Ints:
        while len(self._queue) < count:
            self._queue = np.append(self._queue, self._rng.permutation(self._large))
        items, self._queue = self._queue[:count], self._queue[count:]
        return items
