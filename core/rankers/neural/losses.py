"""The two questions that the network learns to answer. Each turns logits into the slope of its log loss."""

from collections.abc import Callable

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.rankers.neural.examples import Batch
from propsuggest.core.rankers.neural.network import sigmoid, softmax

Cells = tuple[Ints, Ints]
"""The row and the column of each entry of a batch."""
Loss = Callable[[Batch, Floats, Cells], Floats]

_HIDDEN_POWER = 0.5
_HISTORY_WEIGHT = 0.4
_LATER = 0.2
_FADING = 0.7


def later_loss(batch: Batch, logits: Floats, own: Cells) -> Floats:
    """For each property that is not shown: does the item have it?"""
    errors = sigmoid(logits)
    errors[own] = np.where(batch.shown, 0, errors[own] - 1)
    # Otherwise the games with dozens of hidden properties drown out those with one.
    weights = ((batch.segments.sizes - batch.sizes).clip(min=1) ** -_HIDDEN_POWER).astype(np.float32)
    # Histories all weigh the same, which keeps their probabilities plain shares.
    weights[: batch.histories] = _HISTORY_WEIGHT
    errors *= weights[:, None]
    return errors


def next_loss(batch: Batch, logits: Floats, own: Cells) -> Floats:
    """Which property comes next? The last column stands for none."""
    rows, columns = own
    logits[rows[batch.shown], columns[batch.shown]] = -np.inf
    errors = softmax(logits)
    # What came soon after might as well have come next, and says more than one answer alone.
    soon = np.where(batch.shown, 0, _FADING ** batch.waits.clip(min=0))
    soon *= _LATER / np.bincount(rows, soon).clip(min=1)[rows]
    errors[own] -= soon + (1 - _LATER) * (batch.waits == 0)
    errors[:, -1] -= batch.sizes == batch.segments.sizes
    return errors
