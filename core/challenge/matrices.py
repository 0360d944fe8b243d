"""Sparse algebra that the scorers share. Nothing here holds a dense item × item matrix."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from scipy import linalg, sparse

from propsuggest.core.arrays import Array, Floats, Ints

Sparse: TypeAlias = "sparse.csr_array[Any, tuple[int, int]]"

BLOCK_CELLS = 4_000_000
"""The most cells in a dense block of scores."""


def matrix(rows: Ints, columns: Ints, shape: tuple[int, int], values: Array | None = None) -> Sparse:
    """Repeated cells add up; without values, they count once."""
    data = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    built = sparse.csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)
    return binary(built) if values is None else built


def with_data(cells: Sparse, data: Array) -> Sparse:
    """The same cells with other values. SciPy sorts indices in place, so the two must not share them."""
    return sparse.csr_array((data.astype(np.float32), cells.indices.copy(), cells.indptr.copy()), cells.shape)


def binary(cells: Sparse) -> Sparse:
    return with_data(cells, cells.data != 0)


def transposed(cells: Sparse) -> Sparse:
    return sparse.csr_array(cells.T)


def beside(parts: list[Sparse]) -> Sparse:
    return sparse.csr_array(sparse.hstack(parts, format="csr"))


def row_of(cells: Sparse) -> Ints:
    """The row of each stored cell."""
    return np.repeat(np.arange(cells.shape[0]), np.diff(cells.indptr))


def row_sums(cells: Sparse) -> Floats:
    return np.asarray(cells.sum(axis=1))


def column_counts(cells: Sparse) -> Ints:
    return np.bincount(cells.indices, minlength=cells.shape[1])


def scale_rows(cells: Sparse, factors: Array) -> Sparse:
    return with_data(cells, cells.data * np.repeat(factors, np.diff(cells.indptr)))


def scale_columns(cells: Sparse, factors: Array) -> Sparse:
    return with_data(cells, cells.data * factors[cells.indices])


def unit_rows(cells: Sparse, power: float = 0.5) -> Sparse:
    """Rows of length one; a lower power leaves long rows somewhat longer."""
    return scale_rows(cells, np.maximum(row_sums(with_data(cells, cells.data**2)), 1e-12) ** -power)


def stochastic(cells: Sparse) -> Sparse:
    return scale_rows(cells, 1 / np.maximum(row_sums(cells), 1e-12))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))


def columns_between(cells: Sparse, fewest: float, most: float) -> Sparse:
    """Keep the columns that so many rows have."""
    counts = column_counts(cells)
    return cells[:, np.flatnonzero((counts >= fewest) & (counts <= most))]


def tfidf(features: Sparse) -> Sparse:
    """Unit rows, without the features that link no two items or that tell few apart."""
    items = features.shape[0]
    kept = columns_between(features, 2, max(items / 5, 50))
    return unit_rows(scale_columns(kept, np.log((items + 1) / column_counts(kept))))


def embed(cells: Sparse, size: int) -> Floats:
    """Unit rows in the leading singular directions, by subspace iteration.

    Only the side of the rows is ever factorized. There are many times more features than items, and
    `randomized_svd`, which factorizes both, takes several times the memory.
    """
    basis = np.random.default_rng(0).standard_normal((cells.shape[0], size + 10), np.float32)
    for _ in range(4):
        basis = linalg.qr(cells @ (cells.T @ basis), mode="economic", overwrite_a=True)[0]
    across = cells.T @ basis
    variances, directions = linalg.eigh(across.T @ across)
    scaled = (directions * np.sqrt(np.maximum(variances, 0)))[:, ::-1][:, :size]
    return unit(basis @ scaled * (np.diff(cells.indptr) > 0)[:, None])


def spans(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows, each small enough to hold densely at this width."""
    step = max(1, BLOCK_CELLS // max(width, 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def strongest(cells: Sparse, keep: int) -> Sparse:
    """The largest cells of each row."""
    kept = np.ones(cells.nnz, bool)
    for row in np.flatnonzero(np.diff(cells.indptr) > keep):
        start, stop = cells.indptr[row : row + 2]
        kept[start + np.argpartition(-cells.data[start:stop], keep)[keep:]] = False
    indptr = np.concatenate([[0], np.cumsum(np.minimum(np.diff(cells.indptr), keep))]).astype(np.int32)
    return sparse.csr_array((cells.data[kept], cells.indices[kept], indptr), shape=cells.shape)


def nearest(left: Sparse, right: Sparse, keep: int) -> Sparse:
    """The largest cells in each row of `left @ right`, which is never held whole."""
    blocks = [strongest(left[rows] @ right, keep) for rows in spans(left.shape[0], right.shape[1])]
    return sparse.csr_array(sparse.vstack(blocks, format="csr"))


def cells_at(cells: Sparse, rows: Ints, columns: Ints) -> Floats:
    if not len(rows):
        return np.zeros(0, np.float32)
    # Sorting and searching cost about thirty times as much a cell as filling a dense block does.
    if cells.shape[0] * cells.shape[1] <= min(BLOCK_CELLS, 30 * (cells.nnz + len(rows))):
        return np.asarray(cells.toarray()[rows, columns])
    # A few look-ups in a row scan it for less than sorting it would cost.
    if len(rows) > 50 * cells.shape[0]:
        cells.sort_indices()
    return np.asarray(cells[rows, columns])


def paired_dots(left: Sparse, right: Sparse, rows: Ints, others: Ints) -> Floats:
    """`left[rows[n]] · right[others[n]]` for each n, at a cost that follows the size of the right rows."""
    picked = right[others]
    pair = row_of(picked)
    return np.bincount(pair, picked.data * cells_at(left, rows[pair], picked.indices), len(rows)).astype(
        float
    )


def within_lists(vectors: Sparse, lists: Ints) -> Floats:
    """Dot products among the items of each list: lists × length × length. An item of -1 is empty."""
    count, length = lists.shape
    picked = scale_rows(vectors[lists.ravel()], lists.ravel() >= 0)
    # With columns of its own for each list, one sparse product gives only the blocks on the diagonal.
    keys, columns = np.unique(
        row_of(picked) // length * vectors.shape[1] + picked.indices, return_inverse=True
    )
    apart = sparse.csr_array((picked.data, columns, picked.indptr), shape=(count * length, len(keys)))
    products = apart @ apart.T
    folded = (products.data, products.indices % length, products.indptr)
    return sparse.csr_array(folded, shape=(count * length, length)).toarray().reshape(count, length, length)
