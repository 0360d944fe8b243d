"""Training examples: sampled items with some of their properties hidden."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.rankers.neural.entries import Entries, Segments
from propsuggest.core.rankers.neural.games import Games
from propsuggest.core.rankers.neural.histories import Histories

_VALUE_DROPOUT = 0.2


@dataclass(frozen=True, eq=False)
class Batch:
    """The properties of some items, end to end, and the values that are visible."""

    segments: Segments
    columns: Ints
    shown: Bools
    sizes: Ints
    """How many properties each example shows."""
    histories: int
    """So many of the first examples show an item as it once stood. The others are games."""
    waits: Ints
    """For the entries of those: how many properties were added between the shown ones and it."""
    value_rows: Ints
    values: Ints


class Examples:
    def __init__(self, entries: Entries, counts: Ints, games: float, rng: np.random.Generator) -> None:
        """`games` is their share of the examples."""
        self._entries, self._rng, self._histories = entries, rng, Histories(entries, counts, rng)
        self._games, chances = Games(entries, rng) if games else None, self._histories.chances
        self._games_share = games if self._games and len(self._games.playable) else 0.0
        if self._games and self._games_share:
            chances = (1 - games) * chances
            chances[self._games.playable] += games / len(self._games.playable)
        shares = np.bincount(entries.columns, chances[entries.segments.segment], entries.width)
        self.shares: Floats = shares.astype(float)
        """Of the examples whose item has each property."""

    def draw(self, count: int) -> Batch:
        layout, histories = self._entries, count - round(self._games_share * count)
        items, sizes = self._histories.draw(histories)
        segments, entries = layout.segments.take(items)
        waits = self._histories.places(segments, entries) - sizes[segments.segment]
        shown = waits < 0
        if self._games:
            played = self._games.draw(count - histories)
            shown = np.append(shown, self._games.deal(played, *layout.segments.take(played)))
            items = np.append(items, played)
            segments, entries = layout.segments.take(items)
            sizes = np.bincount(segments.segment[shown], minlength=count)
        rows, values = layout.values(items, segments, shown)
        kept = self._rng.random(len(values)) > _VALUE_DROPOUT
        return Batch(
            segments, layout.columns[entries], shown, sizes, histories, waits, rows[kept], values[kept]
        )

    def accept(self, batch: Batch, logits: Floats) -> None:
        """The network's answer for each entry of the batch, which moves the games on."""
        if self._games:
            self._games.accept(logits[len(batch.waits) :])
