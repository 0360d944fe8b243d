"""Training examples: sampled items with some of their properties hidden."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.rankers.neural.entries import Entries, Segments
from propsuggest.core.rankers.neural.games import Games
from propsuggest.core.rankers.neural.histories import Histories

_VALUE_DROPOUT = 0.2
_OLD_DROPOUT = 0.25
"""Of a history's properties before the latest few, or the network would learn large items by heart."""
_LATEST = 3
_REACH = 8
"""How many of the properties to come are asked for, where the question is which comes next."""
_HIDDEN_SHARE = 0.6
"""About so much of an item is asked for, where the question is which come at all."""
_LATER_TILT = 1.0
"""What comes at all changes little from stage to stage, so a large item's stages mostly repeat each other."""


@dataclass(frozen=True, eq=False)
class Batch:
    """The properties of some items, end to end."""

    segments: Segments
    columns: Ints
    shown: Bools
    asked: Bools
    """The hidden entries that are part of the answer."""
    sizes: Ints
    """How many properties each example shows."""
    histories: int
    """So many of the first examples show an item as it once stood. The others are games."""
    waits: Ints
    """For the entries of those: how many properties were added between the shown ones and it."""
    rows: Ints
    terms: Ints
    """With `rows`: the network's inputs, and the example that each belongs to."""


class Examples:
    def __init__(
        self, entries: Entries, counts: Ints, games: float, rng: np.random.Generator, horizon: float = np.inf
    ) -> None:
        """`games` is their share of the examples. With none, the examples ask what comes next."""
        self._entries, self._rng, self._games = entries, rng, Games(entries, rng) if games else None
        self._histories = Histories(entries, counts, _LATER_TILT if games else 0, rng, horizon)
        chances, sizes = self._histories.chances, entries.segments.sizes
        self._games_share = games if self._games and len(self._games.playable) else 0.0
        if self._games and self._games_share:
            chances = (1 - games) * chances
            chances[self._games.playable] += games / len(self._games.playable)
        chances = chances * (_HIDDEN_SHARE if games else (_REACH / sizes).clip(max=1))
        self.shares: Floats = np.bincount(entries.columns, chances.repeat(sizes), entries.width).astype(float)
        """Of the examples that ask for each property, roughly."""

    def draw(self, count: int) -> Batch:
        layout, histories = self._entries, count - round(self._games_share * count)
        items, sizes = self._histories.draw(histories)
        segments, entries = layout.segments.take(items)
        waits = self._histories.places(segments, entries) - sizes[segments.segment]
        shown, asked = waits < 0, (waits >= 0) & (waits < _REACH)
        seen = shown & ((waits >= -_LATEST) | (self._rng.random(len(waits)) > _OLD_DROPOUT))
        if self._games:
            played = self._games.draw(count - histories)
            dealt = self._games.deal(played, *layout.segments.take(played))
            items, shown, seen = np.append(items, played), np.append(shown, dealt), np.append(seen, dealt)
            segments, entries = layout.segments.take(items)
            asked, sizes = ~shown, np.bincount(segments.segment[shown], minlength=count)
        columns, (rows, values) = layout.columns[entries], layout.values(items, segments, shown)
        kept = self._rng.random(len(values)) > _VALUE_DROPOUT
        rows, terms = np.append(segments.segment[seen], rows[kept]), np.append(columns[seen], values[kept])
        return Batch(segments, columns, shown, asked, sizes, histories, waits, rows, terms)

    def accept(self, batch: Batch, logits: Floats) -> None:
        """The network's answer for each hidden entry of the batch, which moves the games on."""
        if self._games:
            self._games.accept(logits[len(batch.waits) :])
