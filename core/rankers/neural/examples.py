"""Training examples: sampled items with some of their properties hidden."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.vocabulary import Vocabulary
from propsuggest.core.terms import MAX_PROPERTY

_ONE_HIDDEN = 0.3
_RANDOM_PART = 0.12
_VALUE_DROPOUT = 0.2
FIRST_SHOWN = 3
_VISITS = 5
"""An item is rebuilt in about this many strides."""


class Runs:
    """Runs of different lengths, end to end."""

    def __init__(self, sizes: Ints) -> None:
        self.sizes, self.starts = sizes, sizes.cumsum() - sizes
        self.run: Ints = np.arange(len(sizes)).repeat(sizes)
        self.place: Ints = np.arange(len(self.run)) - self.starts[self.run]

    def take(self, runs: Ints) -> tuple["Runs", Ints]:
        """Some of the runs, and where their elements stand in this."""
        part = Runs(self.sizes[runs])
        return part, self.starts[runs][part.run] + part.place

    def ranks(self, keys: Floats) -> Ints:
        """Each element's place in its run when sorted by its key, which is from 0 to below 1."""
        ranks = np.empty_like(self.place)
        ranks[np.argsort(self.run + keys)] = self.place
        return ranks


@dataclass(frozen=True, eq=False)
class Batch:
    """The properties of some items, end to end, and the values that are visible."""

    items: Ints
    runs: Runs
    entries: Ints
    columns: Ints
    shown: Bools
    sizes: Ints
    """How many properties each example shows."""
    rebuilding: Bools
    value_rows: Ints
    values: Ints


class Examples:
    """Hides one property, or a random part, or what the network has yet to give back of an item.

    For the last, each item remembers how far it has been rebuilt from three random properties.
    """

    def __init__(
        self, sample: ItemTable, vocabulary: Vocabulary, classifying: set[int], dice: np.random.Generator
    ) -> None:
        self._dice = dice
        width = vocabulary.properties
        rows = np.arange(len(sample)).repeat(np.diff(sample.starts))
        terms = vocabulary.positions(sample.terms)[sample.members]
        cells = rows * width + vocabulary.positions(sample.terms & MAX_PROPERTY)[sample.members]
        valued, plain = terms >= width, np.sort(cells[sample.members < sample.plain])
        self._runs, self._columns = Runs(sample.property_counts()), plain % width
        self._value_runs, self._values = Runs(np.bincount(rows[valued], minlength=len(sample))), terms[valued]
        self._owners = self._runs.place[plain.searchsorted(cells[valued])]

        self._classifying = np.isin(self._columns, list(classifying))
        weights = np.where(self._runs.sizes > FIRST_SHOWN, 1.0, 0.3)
        self._weights = weights / weights.sum()
        self.shares: Floats = np.bincount(self._columns, self._weights[self._runs.run], width)
        # Items start at random stages, or each epoch would teach one stage and forget the others.
        runs = self._runs
        first = runs.ranks(dice.random(len(plain))) < FIRST_SHOWN
        stages = FIRST_SHOWN + (dice.random(len(sample)) * (runs.sizes - FIRST_SHOWN)).astype(int)
        self._rebuilt = runs.ranks(np.where(first, 0, (self._columns + 1) / (width + 1))) < stages[runs.run]
        self._going = np.ones(len(sample), bool)
        self._queue = np.zeros(0, np.int64)

    def draw(self, count: int) -> Batch:
        dice, items = self._dice, self._next_items(count)
        runs, entries = self._runs.take(items)
        total, lot, fraction = runs.sizes, dice.random(count), dice.random(count)
        rebuilding = (lot > _ONE_HIDDEN + _RANDOM_PART) & (total > FIRST_SHOWN)
        kept = np.where(lot < _ONE_HIDDEN, total - 1, 1 + (fraction * (total - 1)).astype(int)).clip(min=1)
        kept[rebuilding] = FIRST_SHOWN
        # An item that lacks just one property seldom lacks its class.
        certain = self._classifying[entries] & (lot < _ONE_HIDDEN)[runs.run]
        shown = runs.ranks(np.where(certain, 0, dice.random(len(entries)))) < kept[runs.run]
        shown = np.where((rebuilding & self._going[items])[runs.run], self._rebuilt[entries], shown)
        sizes = np.bincount(runs.run[shown], minlength=count)

        value_runs, values = self._value_runs.take(items)
        visible = shown[runs.starts[value_runs.run] + self._owners[values]]
        visible &= dice.random(len(visible)) > _VALUE_DROPOUT
        value_rows, values = value_runs.run[visible], self._values[values[visible]]
        return Batch(
            items, runs, entries, self._columns[entries], shown, sizes, rebuilding, value_rows, values
        )

    def accept(self, batch: Batch, logits: Floats) -> None:
        """Give back to the items that are being rebuilt the hidden properties with the highest logits."""
        runs, rebuilding = batch.runs, batch.rebuilding
        stride = (runs.sizes - FIRST_SHOWN) / _VISITS + self._dice.random(len(rebuilding))
        sizes = batch.sizes + stride.astype(int).clip(min=1)
        ranks = runs.ranks(np.where(batch.shown, 0, 0.5 - np.arctan(logits) / 4))
        moved = rebuilding[runs.run]
        self._rebuilt[batch.entries[moved]] = (ranks < sizes[runs.run])[moved]
        self._going[batch.items[rebuilding]] = (sizes < runs.sizes)[rebuilding]

    def _next_items(self, count: int) -> Ints:
        while len(self._queue) < count:
            turns = self._weights * len(self._weights) + self._dice.random(len(self._weights))
            epoch = self._dice.permutation(np.arange(len(turns)).repeat(turns.astype(int)))
            self._queue = np.append(self._queue, epoch)
        items, self._queue = self._queue[:count], self._queue[count:]
        return items
