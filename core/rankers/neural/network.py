"""The network: a sum of term embeddings, gated residual blocks, and a logit for each property."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.rankers.vocabulary import sum_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SIZES = 40
"""The number of shown properties is an input too, with an embedding for each number up to this."""

_BLOCKS = 2

Weights = dict[str, Floats]


def pool(weights: Weights, bags: Sequence[list[int]], sizes: Sequence[int]) -> Floats:
    """Each bag's embeddings and that of its size, summed and scaled. It needs no SciPy, so it starts fast."""
    embedded = len(weights["inputs"]) - SIZES
    inputs = [
        [*bag[: bisect_left(bag, embedded)], embedded + min(size, SIZES - 1)]
        for bag, size in zip(bags, sizes, strict=True)
    ]
    return sum_rows(weights["inputs"], inputs) * _input_scale(np.array([[len(terms)] for terms in inputs]))


def pooling(weights: Weights, rows: Ints, terms: Ints, sizes: Ints) -> tuple["csr_array", Ints]:
    """The same sum as a matrix, for training, and the embeddings that its columns stand for."""
    from scipy.sparse import csr_array

    rows = np.append(rows, np.arange(len(sizes)))
    terms = np.append(terms, len(weights["inputs"]) - SIZES + sizes.clip(max=SIZES - 1))
    terms, places = np.unique(terms, return_inverse=True)
    return csr_array((_input_scale(np.bincount(rows))[rows], (rows, places))), terms


def _input_scale(terms: Ints) -> Floats:
    return (terms**-0.25).astype(np.float32)


def sigmoid(logits: Floats) -> Floats:
    """In place."""
    np.exp(np.minimum(np.negative(logits, out=logits), 60, out=logits), out=logits)
    logits += 1
    return np.reciprocal(logits, out=logits)


def initial_weights(terms: int, shares: Floats, width: int, units: int, rng: np.random.Generator) -> Weights:
    """Every matrix has `width` columns. Untrained, the network gives each property about its share."""

    def normal(rows: int, deviation: float) -> Floats:
        return rng.standard_normal((rows, width), np.float32) * np.float32(deviation)

    weights = {"inputs": normal(terms + SIZES, 0.01), "outputs": normal(len(shares), 0.01)}
    weights["outputs_bias"] = np.log(0.4 * shares).astype(np.float32)
    weights["inputs"][: min(len(shares), 256)] *= 10
    for block in range(_BLOCKS):
        weights[f"units{block}"] = normal(units, width**-0.5)
        weights[f"units{block}_bias"] = np.zeros(units, np.float32)
        weights[f"gates{block}"] = normal(units, 0.5 * width**-0.5)
        weights[f"gates{block}_bias"] = np.ones(units, np.float32)
        weights[f"returns{block}"] = normal(units, 0.2 * units**-0.5)
    return weights


@dataclass(frozen=True, eq=False)
class Trace:
    """What one block computed, which its gradients need."""

    scale: Floats
    normed: Floats
    units: Floats
    gates: Floats
    gated: Floats


def forward(weights: Weights, hidden: Floats, dropout: Callable[[], Floats] | None = None) -> list[Trace]:
    """Pass summed embeddings through the blocks, in place."""
    traces: list[Trace] = []
    for block in range(_BLOCKS):
        scale = (np.vecdot(hidden, hidden)[:, None] / hidden.shape[1] + 1e-3) ** -0.5
        normed = hidden * scale
        units, gates = normed @ weights[f"units{block}"].T, normed @ weights[f"gates{block}"].T
        units += weights[f"units{block}_bias"]
        gates += weights[f"gates{block}_bias"]
        np.maximum(units, 0, out=units)
        gated = units * gates
        if dropout:
            mask = dropout()
            for part in (units, gates, gated):
                part *= mask
        hidden += gated @ weights[f"returns{block}"]
        traces.append(Trace(scale, normed, units, gates, gated))
    return traces


def backward(weights: Weights, traces: list[Trace], slope: Floats) -> Weights:
    """The blocks' gradients. `slope` goes in as that of their output and comes out as that of their input."""
    gradients: Weights = {}
    for block, trace in reversed(list(enumerate(traces))):
        gradients[f"returns{block}"] = trace.gated.T @ slope
        units = slope @ weights[f"returns{block}"].T
        gates = units * trace.units
        units *= trace.gates
        units *= trace.units > 0
        for name, part in ((f"units{block}", units), (f"gates{block}", gates)):
            gradients[name], gradients[f"{name}_bias"] = part.T @ trace.normed, part.sum(axis=0)
        normed = units @ weights[f"units{block}"]
        normed += gates @ weights[f"gates{block}"]
        normed -= trace.normed * (np.vecdot(normed, trace.normed)[:, None] / slope.shape[1])
        normed *= trace.scale
        slope += normed
    return gradients
