"""For each property, a ridge regression from an item's commoner traits to the value that it lacks.

It is solved in closed form over every way of hiding one of an item's values, much as EASE is (Steck, WWW
2019). A trait is a kind of edge, or `width` + the fan of the items that share an edge.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from propsuggest.core.arrays import Array, Floats, Ints
from propsuggest.core.items import positions
from propsuggest.core.statements.values import denoiser
from propsuggest.core.statements.values.graph import Graph, Surroundings

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_CELLS = 16_000_000
"""Of all properties' weights together, shared out by their numbers of statements."""
_MOST_TRAITS = 2000
_MOST_VALUES = 1000
_MOST_ITEMS = 30_000
_FEWEST_ITEMS = 8
_FEWEST_CELLS = 1000
_MOST_DENOISED, _FEWEST_DENOISED = 8, 1000
"""Properties that get a denoiser too, and the statements that each needs. One takes a second or two."""
_RIDGE = 6.0
_DAMPING = 0.25
"""An item's traits are divided by this power of their number."""


@dataclass(frozen=True, eq=False)
class Regressions:
    bounds: Ints
    """For each property, where its part of each of the other four starts."""
    traits: Ints
    values: Ints
    weights: Floats
    denoisers: Floats

    @classmethod
    def of(cls, graph: Graph, has: tuple[Ints, Ints], rng: np.random.Generator) -> Self:
        """`has` pairs nodes with the kinds of their plain properties."""
        from scipy.sparse import csr_array

        owners, kinds = np.divmod(graph.fans, graph.width)
        sizes = np.diff(graph.starts)
        shared = np.flatnonzero(sizes > 1)
        members, which = graph.members(shared, len(graph.ends))
        rows = np.concatenate([has[0], owners[kinds & 1 == 1], members])
        columns = np.concatenate([has[1], kinds[kinds & 1 == 1], graph.width + shared[which]])
        shape = len(graph.nodes), graph.width + len(graph.fans)
        traits = csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)

        by_kind = np.argsort(kinds, kind="stable")
        first = kinds[by_kind].searchsorted(np.arange(graph.width + 1))
        statements = np.bincount(kinds, sizes, graph.width)[::2]
        fewest = max([_FEWEST_DENOISED, *np.sort(statements)[-_MOST_DENOISED - 1 : -_MOST_DENOISED] + 1])
        parts = []
        for prop, count in enumerate(statements):
            fans = rng.permutation(by_kind[first[2 * prop] : first[2 * prop + 1]])[:_MOST_ITEMS]
            cells = int(_CELLS * count / max(1, statements.sum()))
            parts.append(_fit(graph, traits, fans, cells, rng if count >= fewest else None))
        bounds = np.cumulative_sum([list(map(len, part)) for part in parts], axis=0, include_initial=True)
        return cls(bounds, *map(np.concatenate, zip(*parts, strict=True)))

    def predict(self, graph: Graph, around: Surroundings, prop: int) -> tuple[Ints, Floats, Floats | None]:
        """The property's commoner values, about the chance of each, and any denoiser's logits."""
        traits, values, weights, network = map(slice, *self.bounds[prop : prop + 2].tolist())
        own = np.concatenate([around.has, graph.width + around.fans[around.fans >= 0], [2 * prop]])
        rows, usual = np.unique(positions(self.traits[traits], own)), self.values[values]
        rows = rows[rows >= 0]
        sums = self.weights[weights].reshape(traits.stop - traits.start, len(usual))[rows].sum(axis=0)
        logits = (
            denoiser.logits(self.denoisers[network], rows, len(usual))
            if network.stop > network.start
            else None
        )
        return usual, sums * max(1, len(rows)) ** -_DAMPING, logits


def _fit(
    graph: Graph, everyone: csr_array, fans: Ints, cells: int, rng: np.random.Generator | None
) -> list[Array]:
    """One property's part of each array, from the fans of the items that have it. `rng` trains a denoiser."""
    no_denoiser = np.zeros((0, denoiser.UNITS + 1), np.float32)
    nothing: list[Array] = [
        np.zeros(0, np.int64),
        np.zeros(0, np.int32),
        np.zeros(0, np.float32),
        no_denoiser,
    ]
    if len(fans) < _FEWEST_ITEMS:
        return nothing
    matrix, inward = everyone[graph.fans[fans] // graph.width], graph.fans[fans[0]] % graph.width + 1
    traits, counts = np.unique(matrix.indices, return_counts=True)
    traits = traits[np.argsort(-counts, kind="stable")[: min(_MOST_TRAITS, (counts > 1).sum())]]
    is_value = (traits >= graph.width) & (
        graph.fans[(traits - graph.width).clip(min=0)] % graph.width == inward
    )
    needed = np.arange(1, len(traits) + 1) * is_value.cumsum().clip(max=_MOST_VALUES)
    affordable = needed <= max(cells, _FEWEST_CELLS)
    answers, traits = traits[is_value & affordable][:_MOST_VALUES], np.sort(traits[affordable])
    if not len(answers):
        return nothing
    x, columns = matrix[:, traits], traits.searchsorted(answers)
    values = (graph.fans[answers - graph.width] // graph.width).astype(np.int32)
    weights = _solve(x, columns, graph.sizes(fans).astype(np.float32))
    return [traits, values, weights.ravel(), no_denoiser if rng is None else denoiser.train(x, columns, rng)]


def _solve(x: csr_array, columns: Ints, hidden: Floats) -> Floats:
    """`columns` are the values among the traits, and `hidden` says how many values each item has."""
    from scipy.linalg import solve

    y, each = x[:, columns], np.arange(len(columns))
    scale = np.maximum(np.diff(x.indptr) - 1, 1).astype(np.float32) ** -_DAMPING
    weight = hidden**-0.5

    def product(by: Floats, right: csr_array) -> Floats:
        return np.asarray((x.multiply(by[:, None]).T.tocsr() @ right).toarray(), np.float32)

    # With value j hidden the traits are x − eⱼ, and these are the sums of their products over j.
    gram, cross = product(weight * scale**2 * hidden, x), product(weight * scale**2, y)
    gram[:, columns] -= cross
    gram[columns] -= cross.T
    gram[columns, columns] += cross[columns, each]
    gram[np.diag_indices_from(gram)] += _RIDGE
    wanted = product(weight * scale, y)
    wanted[columns, each] = 0
    return np.asarray(solve(gram, wanted, assume_a="pos", check_finite=False), np.float32)
