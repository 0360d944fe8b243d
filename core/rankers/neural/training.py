"""Training the network on a fixed budget of steps."""

import numpy as np
from scipy.sparse import csr_array

from propsuggest.core.items import ItemTable
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.neural.examples import Examples
from propsuggest.core.rankers.neural.network import (
    SIZES,
    Weights,
    backward,
    forward,
    initial_weights,
    input_scale,
    sigmoid,
)
from propsuggest.core.rankers.neural.optimizer import Optimizer
from propsuggest.core.rankers.vocabulary import Vocabulary

_HEAD = 256


def train(sample: ItemTable, vocabulary: Vocabulary, seed: int, progress: Progress) -> Weights:
    dice = np.random.default_rng(seed)
    examples = Examples(sample, vocabulary, dice)
    width, count = (128, 512) if len(sample) > 2000 else (32, 128)
    steps = max(60, min(400_000, 10 * len(sample)) // count)
    shares = examples.shares.clip(0.5 / len(sample), 1)
    weights = initial_weights(len(vocabulary), shares, width, 2, dice)
    optimizers = {
        name: Optimizer(w, 0.01 if name == "inputs" else 0.005, 0.05) for name, w in weights.items()
    }
    correction = np.log(1 - (1 - shares) ** count).astype(np.float32)
    correction[:_HEAD] = 0
    for step in range(steps):
        progress(Update("Training neural", step, steps, "steps"))
        batch = examples.draw(count)
        run, shown = batch.runs.run, batch.shown
        rows = np.concatenate([run[shown], batch.value_rows, np.arange(count)])
        sizes = len(vocabulary) + batch.sizes.clip(max=SIZES - 1)
        terms, places = np.unique(
            np.concatenate([batch.columns[shown], batch.values, sizes]), return_inverse=True
        )
        inputs = csr_array((input_scale(np.bincount(rows))[rows], (rows, places)))
        columns = np.union1d(batch.columns, np.arange(min(_HEAD, len(shares))))
        cells = run, columns.searchsorted(batch.columns)
        hidden, outputs = inputs @ weights["inputs"][terms], weights["outputs"][columns]
        traces = forward(weights, hidden)
        logits = hidden @ outputs.T + (weights["outputs_bias"] - correction)[columns]
        examples.accept(batch, logits[cells] + correction[batch.columns])
        errors = sigmoid(logits)
        errors[cells] = np.where(shown, 0, errors[cells] - 1)
        pace, slope = min((step + 1) / (0.03 * steps), 1 - step / steps), errors @ outputs
        optimizers["outputs"].step(errors.T @ hidden, pace, columns)
        optimizers["outputs_bias"].step(errors.sum(axis=0), pace, columns)
        for name, gradient in backward(weights, traces, slope).items():
            optimizers[name].step(gradient, pace)
        optimizers["inputs"].step(inputs.T @ slope, pace, terms)
    return weights
