"""Training the network."""

from collections.abc import Iterator

import numpy as np

from propsuggest.core.rankers.neural.examples import Batch, Examples
from propsuggest.core.rankers.neural.losses import Loss
from propsuggest.core.rankers.neural.network import Weights, backward, forward, pooling
from propsuggest.core.rankers.neural.optimizer import Adam, RowOptimizer
from propsuggest.core.rankers.neural.plan import Plan

_ALWAYS_SCORED = 256
_WARM_UP = 0.03
_RATES = {"inputs": 0.025, "outputs": 0.01, "outputs_bias": 0.01}
_BLOCK_RATE = 0.004
_TOTAL_DECAY = 120
"""Weight decay is spread over the steps, or a long training would forget the rare terms."""


class Trainer:
    """Minimizes a loss over the properties that are not shown.

    A step scores the commonest properties and those that its batch asks for. The others' logits
    are raised by their odds of being left out, so a step costs the same however many properties there are.
    """

    def __init__(self, weights: Weights, plan: Plan, loss: Loss, rng: np.random.Generator) -> None:
        self._weights, self._plan, self._loss, self._rng = weights, plan, loss, rng
        decay = min(1.0, _TOTAL_DECAY / plan.steps)
        self._tables = {name: RowOptimizer(weights[name], rate, decay) for name, rate in _RATES.items()}
        self._blocks = Adam({name: w for name, w in weights.items() if name not in _RATES}, _BLOCK_RATE)
        # Drawing dropout masks would take as long as the rest of a step, so steps take slices of one.
        kept = rng.random((8 * plan.batch, plan.units), np.float32) > plan.dropout
        self._masks = kept / np.float32(1 - plan.dropout)

    def train(self, examples: Examples, steps: int, peak: float) -> Iterator[int]:
        """Yields before each step. The pace rises to `peak` and then falls to nothing."""
        chances = np.ones(len(self._weights["outputs"]))
        chances[: len(examples.shares)] -= (1 - examples.shares.clip(1e-9, 1)) ** self._plan.batch
        chances[:_ALWAYS_SCORED] = 1
        self._log_chances = np.log(chances).astype(np.float32)
        for step in range(steps):
            yield step
            pace = peak * min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
            self._step(examples, examples.draw(self._plan.batch), pace)

    def _step(self, examples: Examples, batch: Batch, pace: float) -> None:
        weights, count = self._weights, len(batch.sizes)
        inputs, terms = pooling(weights, batch.rows, batch.terms, batch.sizes, batch.histories)
        hidden = inputs @ weights["inputs"][terms]
        traces = forward(weights, hidden, lambda: self._masks[self._rng.integers(7 * count) :][:count])

        scored = self._log_chances == 0
        scored[batch.columns[batch.asked]] = True
        columns = np.flatnonzero(scored)
        cells = batch.segments.segment * len(columns) + (scored.cumsum() - 1)[batch.columns]
        outputs = weights["outputs"][columns]
        logits = hidden @ outputs.T
        logits += (weights["outputs_bias"] - self._log_chances)[columns]
        examples.accept(batch, logits.take(cells) + self._log_chances[batch.columns])

        errors = self._loss(batch, logits, cells[batch.asked], cells[batch.shown & scored[batch.columns]])
        slope = errors @ outputs
        self._tables["outputs"].step(columns, errors.T @ hidden, hidden, pace)
        self._tables["outputs_bias"].step(columns, errors.sum(axis=0), None, pace)
        self._blocks.step(backward(weights, traces, slope), pace)
        self._tables["inputs"].step(terms, inputs.T @ slope, slope, pace)
