"""How large a model a corpus gets, and how much work. It depends on the data alone, never on the clock."""

from dataclasses import dataclass
from typing import Self

from propsuggest.core.items import ItemTable

_MOST_EXAMPLES = 1_900_000
_CELLS_AN_EXAMPLE = 65
_SMALL_EXAMPLES = 150_000
_SMALL_EPOCHS = 80
_FEWEST_STEPS = 80


@dataclass(frozen=True)
class Plan:
    width: int
    """Of the embeddings."""
    units: int
    """In each block."""
    batch: int
    steps: int
    dropout: float
    kept_back: int
    """Items kept from the network at first, for the reranker and the calibration."""

    @classmethod
    def for_sample(cls, sample: ItemTable, effort: float) -> Self:
        """There is more to learn from more items, and about more properties."""
        cells = len(sample) * sample.plain
        examples = max(cells // _CELLS_AN_EXAMPLE, min(_SMALL_EPOCHS * len(sample), _SMALL_EXAMPLES))
        examples = int(effort * min(examples, _MOST_EXAMPLES))
        width, units = (192, 256) if examples > 900_000 else (128, 192) if examples > 300_000 else (64, 96)
        batch = 512 if examples > 300_000 else 256 if examples > 50_000 else 128
        dropout = 0.05 if len(sample) > 50_000 else 0.15
        kept_back = min(len(sample) // 5, max(600, examples // 400), 10_000)
        return cls(width, units, batch, max(_FEWEST_STEPS, examples // batch), dropout, kept_back)

    @classmethod
    def for_histories(cls, sample: ItemTable, effort: float) -> Self:
        """Each property of each item is a stage to learn from."""
        stages = int(sample.property_counts().sum())
        examples = int(effort * min(6 * stages, _MOST_EXAMPLES))
        width, units = (128, 192) if examples > 100_000 else (64, 96)
        batch = 512 if examples > 300_000 else 256 if examples > 50_000 else 128
        return cls(width, units, batch, max(_FEWEST_STEPS, examples // batch), 0.15, 0)
