"""Where items once stood: their first properties, by the real order or by a stand-in for it."""

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.rankers.neural.entries import Entries, Segments

_COMMON_FIRST = 1 / 3
"""Under this power of a property's frequency, the real orders of four corpora were likeliest."""
_STAND_IN_WEIGHT = 0.25
"""Where some items have an order, theirs should decide what the network learns of similar ones."""
_MOST_QUEUED = 200_000


class Histories:
    """A stand-in is drawn anew at each visit. Common properties tend to come first."""

    def __init__(
        self, entries: Entries, counts: Ints, tilt: float, rng: np.random.Generator, horizon: float = np.inf
    ) -> None:
        """With a `tilt` of 0 all stages weigh the same. Towards 1, late stages weigh less.

        No stage shows more than `horizon` properties.
        """
        self._entries, self._rng, segments = entries, rng, entries.segments
        self._haste = (counts / counts[0]) ** _COMMON_FIRST
        # A weight may depend on what is shown, but not on what is to come, or the shares would be skewed.
        reaching = np.bincount(segments.place, 1 / segments.sizes[segments.segment])
        weights = ((reaching / np.bincount(segments.place)) ** tilt)[segments.place]
        weights *= np.where(entries.ordered, 1, _STAND_IN_WEIGHT)[segments.segment]
        weights *= segments.place < horizon
        self._cumulative = weights.cumsum()
        self.chances: Floats = np.bincount(segments.segment, weights) / self._cumulative[-1]
        """Of each item to be drawn."""
        self._queue: Ints = np.zeros(0, np.int64)

    def draw(self, count: int) -> tuple[Ints, Ints]:
        """Items, and how many properties each shows: from one to all."""
        while len(self._queue) < count:
            # Evenly spaced draws visit each stage as often as its weight says, which random ones do not.
            points = min(len(self._cumulative), _MOST_QUEUED)
            spaced = (np.arange(points) + self._rng.random()) * (self._cumulative[-1] / points)
            stages = self._cumulative[:-1].searchsorted(spaced, "right")
            self._queue = np.append(self._queue, self._rng.permutation(stages))
        stages, self._queue = self._queue[:count], self._queue[count:]
        segments = self._entries.segments
        return segments.segment[stages], segments.place[stages] + 1

    def places(self, segments: Segments, entries: Ints) -> Ints:
        """For the entries of some items: how many properties came before each."""
        real = self._entries.places[entries]
        if real.min(initial=0) >= 0:
            return real
        waits = self._rng.standard_exponential(len(entries)) / self._haste[self._entries.columns[entries]]
        return np.where(real < 0, segments.ranks(waits / (1 + waits)), real)
