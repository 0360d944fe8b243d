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
        self._large = np.flatnonzero(self._runs.sizes > FIRST_SHOWN)
        self._short_share = _SHORT if len(self._large) else 1.0
        short = _short_chances(self._runs.sizes)
        self._short = short.cumsum()
        chances = self._short_share * short.sum(axis=0)
        chances[self._large] += (1 - self._short_share) / max(1, len(self._large))
        self.shares: Floats = np.bincount(self._columns, chances[self._runs.run], width).astype(float)
        """Of the examples whose item has each property."""
        self._rebuilt, self._going = self._random_stages(), np.ones(len(sample), bool)
        self._queue: Ints = np.zeros(0, np.int64)

    def draw(self, count: int) -> Batch:
        dice, short = self._dice, round(self._short_share * count)
        drawn = self._short.searchsorted(dice.random(short) * self._short[-1], "right")
        pairs, short_items = np.divmod(drawn, len(self._going))
        items = np.append(short_items, self._next_large(count - short))
        runs, entries = self._runs.take(items)
        # The lot decides an example's kind. Short ones have none, and fail every comparison.
        lot = np.append(np.full(short, np.nan), dice.random(count - short))
        one_hidden = lot < _COMPLETE + _ONE_HIDDEN
        rebuilding = lot > _COMPLETE + _ONE_HIDDEN + _RANDOM_PART
        kept = self._random_sizes(runs.sizes)
        kept[:short], kept[one_hidden], kept[rebuilding] = 1 + pairs, runs.sizes[one_hidden] - 1, FIRST_SHOWN
        kept[lot < _COMPLETE] += 1
        # An item that lacks just one property seldom lacks its class.
        certain = self._classifying[entries] & one_hidden[runs.run]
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

    def _random_sizes(self, totals: Ints) -> Ints:
        further: Ints = (self._dice.random(len(totals)) * (totals - FIRST_SHOWN)).astype(int)
        return FIRST_SHOWN + further

    def _random_stages(self) -> Bools:
        """If all items started together, each epoch would teach one stage and forget the others."""
        runs = self._runs
        first = runs.ranks(self._dice.random(len(runs.run))) < FIRST_SHOWN
        commonest_next = runs.ranks(np.where(first, 0, (self._columns + 1) / (len(self.shares) + 1)))
        return commonest_next < self._random_sizes(runs.sizes)[runs.run]

    def _next_large(self, count: int) -> Ints:
        while len(self._queue) < count:
            self._queue = np.append(self._queue, self._dice.permutation(self._large))
        items, self._queue = self._queue[:count], self._queue[count:]
        return items
