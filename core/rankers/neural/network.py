"""The network: a sum of term embeddings, gated residual blocks, and a logit for each property."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.rankers.vocabulary import sum_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SIZE_STEPS = [*range(1, 25), *(round(24 * 1.18**step) for step in range(1, 16))]
"""The number of shown properties is an input too, with an embedding for each of these ranges."""
_CUES = len(_SIZE_STEPS) + 2
"""The embeddings that follow those of the terms: the sizes, and one that marks a game."""

_BLOCKS = 2

Weights = dict[str, Floats]


def pool(weights: Weights, bags: Sequence[list[int]], sizes: Sequence[int], games: bool = False) -> Floats:
    """Each bag's embeddings and that of its size, summed and scaled. It needs no SciPy, so it starts fast.

    With `games`, the same rows follow once more, marked as games.
    """
    table = weights["inputs"]
    embedded = len(table) - _CUES
    inputs = [
        [*bag[: bisect_left(bag, embedded)], embedded + bisect_right(_SIZE_STEPS, size)]
        for bag, size in zip(bags, sizes, strict=True)
    ]
    sums = sum_rows(table, inputs) * _input_scale(np.array([[len(terms)] for terms in inputs]))
    return np.concatenate([sums, sums + table[-1]]) if games else sums


def pooling(
    weights: Weights, rows: Ints, terms: Ints, sizes: Ints, first_game: int
) -> tuple["csr_array", Ints]:
    """The same sums as a matrix, for training, and the embeddings that its columns stand for."""
    from scipy.sparse import csr_array

    count, games = len(weights["inputs"]), np.arange(first_game, len(sizes))
    rows = np.append(rows, np.arange(len(sizes)))
    scales = np.append(_input_scale(np.bincount(rows))[rows], np.ones(len(games), np.float32))
    cues = count - _CUES + np.searchsorted(_SIZE_STEPS, sizes, "right")
    terms = np.concatenate([terms, cues, np.full(len(games), count - 1)])
    used = np.zeros(count, bool)
    used[terms] = True
    places = (used.cumsum() - 1)[terms]
    return csr_array((scales, (np.append(rows, games), places))), np.flatnonzero(used)


def _input_scale(terms: Ints) -> Floats:
    return (terms**-0.25).astype(np.float32)


def sigmoid(logits: Floats) -> Floats:
    """In place."""
    np.exp(np.minimum(np.negative(logits, out=logits), 60, out=logits), out=logits)
    logits += 1
    return np.reciprocal(logits, out=logits)


def softmax(logits: Floats) -> Floats:
    """Of each row, in place. No share is so small that arithmetic on it would be slow."""
    logits -= logits.max(axis=1, keepdims=True)
    np.exp(np.maximum(logits, -45, out=logits), out=logits)
    logits /= logits.sum(axis=1, keepdims=True)
    return logits


def initial_weights(terms: int, shares: Floats, width: int, units: int, rng: np.random.Generator) -> Weights:
    """Every matrix has `width` columns. Untrained, the network gives each property about its share."""

    def normal(rows: int, deviation: float) -> Floats:
        return rng.standard_normal((rows, width), np.float32) * np.float32(deviation)

    weights = {"inputs": normal(terms + _CUES, 0.01), "outputs": normal(len(shares), 0.01)}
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
