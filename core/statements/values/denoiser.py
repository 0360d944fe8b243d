"""A network that gives back an item's values of one property when some of its traits are dropped.

Its evidence multiplies where a regression's adds, which suits a property like occupation.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.rankers.neural.optimizer import Adam

if TYPE_CHECKING:
    from scipy.sparse import csr_array

UNITS = 96
_BATCH = 128
_DROPPED = 0.3
_RATE = 0.01
_DECAY = 0.3
_STEPS = 200, 700
_GAIN = 2


def train(traits: csr_array, values: Ints, rng: np.random.Generator) -> Floats:
    """`values` are the columns to give back. A row for each trait, then each value's with its bias."""
    from scipy.sparse import csr_array

    stated = traits[:, values]
    weights = {
        "in": rng.normal(0, 0.1, (traits.shape[1], UNITS)).astype(np.float32),
        "out": np.zeros((UNITS, len(values)), np.float32),
        "bias": np.log(stated.mean(axis=0), dtype=np.float32),
    }
    optimizer, steps = Adam(weights, _RATE), int(np.clip(traits.shape[0] // 3, *_STEPS))
    for step in range(steps):
        rows = rng.integers(traits.shape[0], size=_BATCH)
        whole = traits[rows]
        kept, owners = rng.random(whole.nnz) > _DROPPED, np.arange(_BATCH).repeat(np.diff(whole.indptr))
        scale = _GAIN * np.bincount(owners, kept, _BATCH).clip(min=1) ** -0.5
        shown = csr_array(
            ((kept * scale[owners]).astype(np.float32), whole.indices, whole.indptr), whole.shape
        )
        known = shown[:, values].toarray() > 0
        hidden, units = stated[rows].toarray() * ~known, np.tanh(shown @ weights["in"])
        awake = (rng.random(units.shape, np.float32) > _DROPPED) / np.float32(1 - _DROPPED)
        logits = (units * awake) @ weights["out"] + weights["bias"] - np.float32(30) * known
        slope = _softmax(logits) * hidden.sum(axis=1, keepdims=True) - hidden
        gradients = {
            "in": shown.T @ (slope @ weights["out"].T * awake * (1 - units**2)),
            "out": (units * awake).T @ slope,
            "bias": slope.sum(axis=0),
        }
        pace = 1 - step / steps
        optimizer.step(gradients, pace)
        for name in ("in", "out"):
            weights[name] *= 1 - _RATE * _DECAY * pace
    rows_in = np.pad(weights["in"], ((0, 0), (0, 1)))
    return np.concatenate([rows_in, np.column_stack([weights["out"].T, weights["bias"]])])


def logits(weights: Floats, traits: Ints, values: int) -> Floats:
    """Of each value, given the rows of an item's traits."""
    scale = _GAIN * ((1 - _DROPPED) / max(1, len(traits))) ** 0.5
    units = np.tanh(scale * weights[traits].sum(axis=0))
    units[-1] = 1
    return np.asarray(weights[-values:] @ units)


def _softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
