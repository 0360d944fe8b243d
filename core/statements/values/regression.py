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
from propsuggest.core.statements.values.graph import Graph, Surroundings

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_CELLS = 16_000_000
"""Of all properties' weights together, shared out by their numbers of statements."""
_MOST_TRAITS = 2000
_MOST_VALUES = 1000
_MOST_ITEMS = 30_000
_FEWEST_ITEMS = 8
_RIDGE = 6.0
_DAMPING = 0.25
"""An item's traits are divided by this power of their number."""


@dataclass(frozen=True, eq=False)
class Regressions:
    bounds: Ints
    """For each property, where its part of each of the other three starts."""
    traits: Ints
    values: Ints
    weights: Floats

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
        parts = []
        for kind in range(0, graph.width, 2):
            fans = by_kind[first[kind] : first[kind + 1]]
            cells = _CELLS * 2 * sizes[fans].sum() // max(1, len(graph.ends))
            fans = rng.permutation(fans)[:_MOST_ITEMS]
            parts.append(_solve(graph, traits, fans, kind, int(cells)))
        bounds = np.cumulative_sum([list(map(len, part)) for part in parts], axis=0, include_initial=True)
        return cls(bounds, *map(np.concatenate, zip(*parts, strict=True)))

    def predict(self, graph: Graph, around: Surroundings, prop: int) -> tuple[Ints, Floats]:
        """The property's commoner values, and about the chance of each."""
        (a, b, c), (x, y, z) = self.bounds[prop : prop + 2].tolist()
        own = np.concatenate([around.has, graph.width + around.fans[around.fans >= 0], [2 * prop]])
        rows = np.unique(positions(self.traits[a:x], own))
        rows = rows[rows >= 0]
        sums = self.weights[c:z].reshape(x - a, y - b)[rows].sum(axis=0, dtype=np.float32)
        return self.values[b:y], sums * max(1, len(rows)) ** -_DAMPING


def _solve(graph: Graph, all_traits: csr_array, fans: Ints, kind: int, cells: int) -> tuple[Array, ...]:
    from scipy.linalg import solve

    nothing = np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32)
    if len(fans) < _FEWEST_ITEMS:
        return nothing
    matrix = all_traits[graph.fans[fans] // graph.width]
    traits, counts = np.unique(matrix.indices, return_counts=True)
    traits = traits[np.argsort(-counts, kind="stable")[: min(_MOST_TRAITS, (counts > 1).sum())]]
    is_value = (traits >= graph.width) & (
        graph.fans[(traits - graph.width).clip(min=0)] % graph.width == kind + 1
    )
    while len(traits) * min(_MOST_VALUES, is_value.sum()) > max(cells, 1000):
        traits, is_value = traits[: len(traits) * 9 // 10], is_value[: len(traits) * 9 // 10]
    answers = traits[is_value][:_MOST_VALUES]
    if not len(answers):
        return nothing
    traits = np.sort(traits)
    x, columns = matrix[:, traits], traits.searchsorted(answers)
    y, hidden = x[:, columns], graph.sizes(fans).astype(np.float32)
    scale = np.maximum(np.diff(x.indptr) - 1, 1).astype(np.float32) ** -_DAMPING
    weight = hidden**-0.5

    def product(left: csr_array, by: Floats, right: csr_array) -> Floats:
        return np.asarray((left.multiply(by[:, None]).T.tocsr() @ right).toarray(), np.float32)

    # With value j hidden the traits are x − eⱼ, and these are the sums of their products over j.
    gram, cross = product(x, weight * scale**2 * hidden, x), product(x, weight * scale**2, y)
    gram[:, columns] -= cross
    gram[columns] -= cross.T
    gram[columns, columns] += cross[columns, np.arange(len(columns))]
    gram[np.diag_indices_from(gram)] += _RIDGE
    wanted = product(x, weight * scale, y)
    wanted[columns, np.arange(len(columns))] = 0
    weights = solve(gram, wanted, assume_a="pos", check_finite=False)
    return traits, (graph.fans[answers - graph.width] // graph.width).astype(np.int32), weights.ravel()
