"""How large a model a corpus gets, and how much work. It depends on the data alone, never on the clock."""

from dataclasses import dataclass, replace
from math import inf
from typing import Self

from propsuggest.core.items import ItemTable

_MOST_EXAMPLES = 1_900_000
_CELLS_AN_EXAMPLE = 65
_SMALL_EXAMPLES = 150_000
_SMALL_EPOCHS = 80
_FEWEST_STEPS = 80
_GAMES = 0.9
_REAL_HISTORIES = 0.8
"""Real histories have much more to teach than stand-ins, and get so many further examples."""
_FEWEST_KEPT_BACK = 10
MOST_GUIDED = 9
"""With more properties shown, knowing what comes next did not help to find what an item gained."""
_GUIDE_EFFORT = 0.25
_GUIDE_STAGES = 5000
_MOST_GUIDED_ITEMS = 10_000
"""The guide helps with items unlike the sample's. A larger sample leaves fewer, and is spared its cost."""


@dataclass(frozen=True)
class Plan:
    width: int
    """Of the embeddings."""
    units: int
    """In each block."""
    batch: int
    steps: int
    dropout: float
    games: float
    """Their share of the examples. The rest are stages of histories."""
    kept_back: int
    """Items kept from the network at first, for the reranker."""
    stages: int
    """The most stages of their histories that the reranker learns from."""
    second_share: float
    """Of the steps, for training on all items afterwards."""
    second_pace: float
    horizon: float = inf
    """The most properties that a stage of a history shows."""

    @classmethod
    def for_later(cls, sample: ItemTable, effort: float) -> Self:
        """There is more to learn from more items, and about more properties."""
        cells = len(sample) * sample.plain
        examples = max(cells // _CELLS_AN_EXAMPLE, min(_SMALL_EPOCHS * len(sample), _SMALL_EXAMPLES))
        examples = int(effort * min(examples, _MOST_EXAMPLES))
        width, units = (192, 256) if examples > 900_000 else (128, 192) if examples > 300_000 else (64, 96)
        batch, more = _batch(examples), 1 + _REAL_HISTORIES * float(sample.ordered.mean())
        steps = max(_FEWEST_STEPS, int(min(more * examples, effort * _MOST_EXAMPLES)) // batch)
        dropout = 0.05 if len(sample) > 50_000 else 0.15
        kept_back = _enough(min(len(sample) // 5, max(int(600 * more**2), examples // 400), 10_000))
        second_share = 2 * kept_back / len(sample)
        return cls(
            width,
            units,
            batch,
            steps,
            dropout,
            _GAMES / more,
            kept_back,
            int(4000 * more**2),
            second_share,
            0.3,
        )

    @classmethod
    def for_next(cls, sample: ItemTable, effort: float) -> Self:
        """A small sample is gone through ten times, and a larger one less often."""
        stages = int(sample.property_counts().sum())
        examples = int(effort * min(10 * stages, 2100 * stages**0.5, _MOST_EXAMPLES))
        width, units = (192, 256) if examples > 1_200_000 else (128, 192) if examples > 20_000 else (64, 96)
        batch, dropout = _batch(examples), 0.35 if stages < 100_000 else 0.15
        steps, kept_back = max(_FEWEST_STEPS, examples // batch), _enough(min(len(sample) // 6, 3000))
        return cls(
            width, units, batch, steps, dropout, 0, kept_back, 12_000, 3 * kept_back / len(sample), 0.9
        )

    @classmethod
    def for_guide(cls, sample: ItemTable, effort: float) -> Self | None:
        """A small `next` for the start of histories. Without a reranker it is of no help."""
        plan = replace(
            cls.for_next(sample, _GUIDE_EFFORT * effort), stages=_GUIDE_STAGES, horizon=MOST_GUIDED
        )
        return plan if plan.kept_back and len(sample) <= _MOST_GUIDED_ITEMS else None


def _batch(examples: int) -> int:
    return 512 if examples > 300_000 else 256 if examples > 50_000 else 128


def _enough(kept_back: int) -> int:
    return kept_back if kept_back >= _FEWEST_KEPT_BACK else 0
