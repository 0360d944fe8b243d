"""From scores to a ranking. Masking and ties are decided here and nowhere else."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.corpus import Properties
from propsuggest.core.terms import Item

_NOISE_BITS = 16
_TIER_OFFSET = 4096.0
_CACHED_CELLS = 250_000
_MOST_PASSES = 64
_COMMON = 512
_MANY_ROWS = 8


@dataclass(frozen=True, eq=False)
class Scores:
    """A row for each item, and a column for each of `corpus.properties`."""

    value: Floats
    tier: Ints | None = None
    """Orders before the value, which is then not negative."""
    floor: float = -np.inf
    """A property is a candidate only with a value above this."""

    def take(self, rows: Ints | slice) -> "Scores":
        return Scores(self.value[rows], None if self.tier is None else self.tier[rows], self.floor)


def top_k(
    scores: Scores, items: Sequence[Item], properties: Properties, k: int, barred: Bools | None = None
) -> Ints:
    """Each item's best `k` columns, padded with -1: never a property that it has, nor a `barred` cell."""
    top = np.full((len(items), k), -1)
    if k > _MOST_PASSES:
        for row, item in enumerate(items):
            one = slice(row, row + 1)
            columns = best_of_one(
                scores.take(one), item, properties, k, None if barred is None else barred[one]
            )
            top[row, : len(columns)] = columns
        return top
    step = max(1, _CACHED_CELLS // max(1, len(properties)))
    for start in range(0, len(items) if len(properties) else 0, step):
        block = slice(start, start + step)
        part = scores if len(items) <= step else scores.take(block)
        keys = _sort_keys(part, items[block], properties)
        if barred is not None:
            keys[barred[block]] = -np.inf
        columns, keys = _best(keys, min(k, len(properties)))
        values = part.value[np.arange(len(columns))[:, None], columns]
        top[block, : columns.shape[1]] = np.where((keys > -np.inf) & (values > scores.floor), columns, -1)
    return top


def best_of_one(scores: Scores, item: Item, properties: Properties, k: int, barred: Bools | None) -> Ints:
    """`top_k` of a single row, unpadded. Only the cells that can be among the best are sorted."""
    if not len(properties):
        return np.zeros(0, np.int64)
    value, column = scores.value[0], properties.column
    candidates = value > scores.floor
    if barred is not None:
        candidates &= ~barred[0]
    candidates.put([column[term] for term in item if term in column], False)
    (columns,) = candidates.nonzero()
    # Tiers scale a row by its largest value, which may be no candidate's.
    keys = _rounded(value.take(columns)) if scores.tier is None else _keys(scores)[0].take(columns)
    np.negative(keys, out=keys)
    if len(columns) > k:
        (near,) = (keys <= np.partition(keys, k - 1)[k - 1]).nonzero()
        columns, keys = columns.take(near), keys.take(near)
    return np.asarray(columns.take(keys.argsort(kind="stable")[:k]))


def rank_of(scores: Scores, items: Sequence[Item], properties: Properties, columns: Ints) -> Ints:
    """The position, from 1, of one column for each item; 0 where it is -1 or no candidate."""
    keys, rows = _sort_keys(scores, items, properties), np.arange(len(items))
    own = keys[rows, columns][:, None]
    ahead = (keys > own) | (keys == own) & (np.arange(len(properties)) < columns[:, None])
    found = (columns >= 0) & (own[:, 0] > -np.inf) & (scores.value[rows, columns] > scores.floor)
    return np.where(found, ahead.sum(axis=1) + 1, 0)


def _keys(scores: Scores) -> Floats:
    """One number a cell. The last bits of a sum depend on the order of adding, so they are rounded away."""
    if scores.tier is None:
        return _rounded(scores.value)
    _, exponent = np.frexp(scores.value.max(axis=1, keepdims=True))
    keys: Floats = scores.value * np.ldexp(0.5, -exponent)
    keys += _TIER_OFFSET
    keys += scores.tier
    return keys


def _rounded(value: Floats) -> Floats:
    if value.dtype == np.float32:
        return value.copy()
    bits = value.astype(np.float64, copy=False).view(np.int64) + (1 << _NOISE_BITS - 1)
    bits &= -1 << _NOISE_BITS
    return bits.view(np.float64)


def _sort_keys(scores: Scores, items: Sequence[Item], properties: Properties) -> Floats:
    keys = _keys(scores)
    column, width = properties.column, len(properties)
    keys.put(
        [row * width + column[t] for row, item in enumerate(items) for t in item if t in column], -np.inf
    )
    return keys


def _best(keys: Floats, k: int) -> tuple[Ints, Floats]:
    """Columns stand in the order that breaks ties, so the first of equal keys is the right one."""
    if len(keys) < _MANY_ROWS or keys.shape[1] < 3 * _COMMON:
        return _by_passes(keys, k)
    # The best are mostly among the common properties, and one pass over the rest tells where they are not.
    columns, best = _by_passes(keys[:, :_COMMON].copy(), k)
    (beaten,) = (keys[:, _COMMON:].max(axis=1) > best[:, -1]).nonzero()
    if len(beaten):
        columns[beaten], best[beaten] = _by_passes(keys[beaten], k)
    return columns, best


def _by_passes(keys: Floats, k: int) -> tuple[Ints, Floats]:
    offsets = np.arange(0, keys.size, keys.shape[1])
    cells, best = np.empty((k, len(keys)), np.int64), np.empty((k, len(keys)), keys.dtype)
    for place in range(k):
        cell = cells[place] = keys.argmax(axis=1) + offsets
        best[place] = keys.take(cell)
        keys.put(cell, -np.inf)
    return (cells - offsets).T, best.T
