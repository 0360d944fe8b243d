"""Items with properties hidden in ways that no order of editing gives."""

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.rankers.neural.entries import Entries, Segments

FIRST_SHOWN = 3
_ONE_HIDDEN = 0.35
_RANDOM_PART = 0.1
_VISITS = 5
"""An item is rebuilt in about this many strides."""


class Games:
    """Shows all but one, a random part, or what the network has given back.

    For the last, each item remembers how far it has been rebuilt from three random properties.
    """

    def __init__(self, entries: Entries, rng: np.random.Generator) -> None:
        self._entries, self._rng = entries, rng
        self.playable = np.flatnonzero(entries.segments.sizes > FIRST_SHOWN)
        self._rebuilt, self._going = self._random_stages(), np.ones(len(entries.ordered), bool)
        self._queue: Ints = np.zeros(0, np.int64)

    def draw(self, count: int) -> Ints:
        while len(self._queue) < count:
            self._queue = np.append(self._queue, self._rng.permutation(self.playable))
        items, self._queue = self._queue[:count], self._queue[count:]
        return items

    def deal(self, items: Ints, segments: Segments, entries: Ints) -> Bools:
        """Which of these items' entries are shown."""
        kind = self._rng.random(len(items))
        one_hidden, rebuilding = kind < _ONE_HIDDEN, kind > _ONE_HIDDEN + _RANDOM_PART
        kept = self._random_sizes(segments.sizes)
        kept[one_hidden], kept[rebuilding] = segments.sizes[one_hidden] - 1, FIRST_SHOWN
        # An item that lacks just one property seldom lacks its class.
        certain = self._entries.classifying[entries] & one_hidden[segments.segment]
        ranks = segments.ranks(np.where(certain, 0, self._rng.random(len(entries))))
        going = (rebuilding & self._going[items])[segments.segment]
        shown: Bools = np.where(going, self._rebuilt[entries], ranks < kept[segments.segment])
        self._dealt = items, segments, entries, shown, rebuilding
        return shown

    def accept(self, logits: Floats) -> None:
        """Those of the last deal that are being rebuilt get the hidden entries with the highest logits."""
        items, segments, entries, shown, rebuilding = self._dealt
        stride = (segments.sizes - FIRST_SHOWN) / _VISITS + self._rng.random(len(items))
        sizes = np.bincount(segments.segment[shown], minlength=len(items)) + stride.astype(int).clip(min=1)
        ranks = segments.ranks(np.where(shown, 0, 0.5 - np.arctan(logits) / 4))
        moved = rebuilding[segments.segment]
        self._rebuilt[entries[moved]] = (ranks < sizes[segments.segment])[moved]
        self._going[items[rebuilding]] = (sizes < segments.sizes)[rebuilding]

    def _random_sizes(self, totals: Ints) -> Ints:
        further: Ints = (self._rng.random(len(totals)) * (totals - FIRST_SHOWN)).astype(int)
        return FIRST_SHOWN + further

    def _random_stages(self) -> Bools:
        """If all items started together, each epoch would teach one stage and forget the others."""
        segments, commonest = self._entries.segments, (self._entries.columns + 1) / (self._entries.width + 1)
        first = segments.ranks(self._rng.random(len(segments.segment))) < FIRST_SHOWN
        ranks = segments.ranks(np.where(first, 0, commonest))
        return ranks < self._random_sizes(segments.sizes)[segments.segment]
