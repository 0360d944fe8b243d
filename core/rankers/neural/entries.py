"""The sample laid out for training: each item's properties end to end, and their values beside them."""

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.vocabulary import Vocabulary
from propsuggest.core.terms import MAX_PROPERTY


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

    def in_order(self, elements: Ints, places: Ints) -> Ints:
        """Each element moved to that place in its segment."""
        moved = np.empty_like(elements)
        moved[self.starts[self.segment] + places] = elements
        return moved


class Entries:
    """An entry is one property of one item."""

    def __init__(self, sample: ItemTable, vocabulary: Vocabulary, classifiers: tuple[int, ...] = ()) -> None:
        self.width = vocabulary.properties
        rows = np.arange(len(sample)).repeat(np.diff(sample.starts))
        terms = vocabulary.positions(sample.terms)[sample.members]
        cells = rows * self.width + vocabulary.positions(sample.terms & MAX_PROPERTY)[sample.members]
        valued, plain = terms >= self.width, np.flatnonzero(sample.members < sample.plain)
        plain = plain[cells[plain].argsort()]
        self.segments = Segments(sample.property_counts())
        self.columns: Ints = terms[plain].astype(np.intp)
        self.classifying: Bools = np.isin(vocabulary.terms[: self.width], classifiers)[self.columns]
        self.ordered = sample.ordered
        self.places: Ints = np.full(len(plain), -1) if sample.places is None else sample.places[plain]
        self._value_segments = Segments(np.bincount(rows[valued], minlength=len(sample)))
        self._values = terms[valued]
        self._owners = self.segments.place[cells[plain].searchsorted(cells[valued])]

    def owned_values(self) -> tuple[Ints, Ints]:
        """For every value: the entry of its property, and itself."""
        return self.segments.starts[self._value_segments.segment] + self._owners, self._values

    def values(self, items: Ints, segments: Segments, shown: Bools) -> tuple[Ints, Ints]:
        """The values of these items' shown properties, and for each, which of the items it belongs to."""
        value_segments, values = self._value_segments.take(items)
        visible = shown[segments.starts[value_segments.segment] + self._owners[values]]
        return value_segments.segment[visible], self._values[values[visible]]
