"""The two questions that the network learns to answer. Each turns logits into the slope of its log loss."""

from collections.abc import Callable

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.rankers.neural.examples import Batch
from propsuggest.core.rankers.neural.network import sigmoid, softmax

Loss = Callable[[Batch, Floats, Ints, Ints], Floats]
"""Given the logits, and the flat places in them of the entries that are asked for and that are shown."""

_HIDDEN_POWER = 0.5
_HISTORY_WEIGHT = 0.4
_LATER = 0.4
"""The share of the answer that is spread over what came soon after. The reranker takes it out again."""
_FADING = 0.7


def later_loss(batch: Batch, logits: Floats, asked: Ints, shown: Ints) -> Floats:
    """For each property that is not shown: does the item have it?"""
    errors = sigmoid(logits)
    errors.put(asked, errors.take(asked) - 1)
    errors.put(shown, 0)
    # Otherwise the games with dozens of hidden properties drown out those with one.
    weights = ((batch.segments.sizes - batch.sizes).clip(min=1) ** -_HIDDEN_POWER).astype(np.float32)
    # Histories all weigh the same, which keeps their probabilities plain shares.
    weights[: batch.histories] = _HISTORY_WEIGHT
    errors *= weights[:, None]
    return errors


def next_loss(batch: Batch, logits: Floats, asked: Ints, shown: Ints) -> Floats:
    """Which property comes next? The last column stands for none."""
    logits.put(shown, -np.inf)
    errors = softmax(logits)
    # What came soon after might as well have come next, and says more than one answer alone.
    rows, waits = batch.segments.segment[batch.asked], batch.waits[batch.asked]
    soon = _FADING**waits
    soon *= _LATER / np.bincount(rows, soon).clip(min=1)[rows]
    errors.put(asked, errors.take(asked) - soon - (1 - _LATER) * (waits == 0))
    errors[:, -1] -= batch.sizes == batch.segments.sizes
    return errors
