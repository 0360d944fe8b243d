"""Rules of one or two steps, such as "the country of the place of birth", and how often each holds.

A rule's confidence is AMIE's (Galárraga et al., WWW 2013): among the items that have the property at all.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from propsuggest.core.arrays import Ints
from propsuggest.core.items import positions, spans
from propsuggest.core.statements.values.graph import Graph, Surroundings

_MOST_WALKED = 3_000_000
"""Paths from which rules are counted."""
_MOST_FIRST_STEPS = 24
_FEWEST_HITS = 2
FOLLOWED = 48
"""Of an item's edges, those that are followed to a second step or to its peers."""


class Walk(NamedTuple):
    shapes: Ints
    """The first step's kind × (width + 1), plus the second's kind + 1 if there is one."""
    ends: Ints
    firsts: Ints
    """The position of each path's first edge."""


def walk(graph: Graph, kinds: Ints, ends: Ints, followed: int | None = None) -> Walk:
    """Each edge, and the paths that go on from the first `followed` of them."""
    second, further, firsts = graph.onward(ends[:followed])
    shapes = kinds.astype(np.int64) * (graph.width + 1)
    return Walk(
        np.concatenate([shapes, shapes[firsts] + second + 1]),
        np.concatenate([ends, further]),
        np.concatenate([np.arange(len(ends)), firsts]),
    )


@dataclass(frozen=True, eq=False)
class PathRules:
    starts: Ints
    """Of each property's rules."""
    shapes: Ints
    hits: Ints
    tries: Ints

    @classmethod
    def of(cls, graph: Graph, rng: np.random.Generator) -> Self:
        from scipy.sparse import csr_array

        count, owners = len(graph.nodes), graph.fans // graph.width
        (forward,) = (graph.fans & 1 == 0).nonzero()
        origins, shapes, ends = _walk_from(graph, rng.permutation(np.unique(owners[forward])))
        shapes, columns = np.unique(shapes, return_inverse=True)
        pairs, rows = np.unique(origins * count + ends, return_inverse=True)
        reached = csr_array((np.ones(len(rows), bool), (rows, columns)), (len(pairs), len(shapes)))
        reached = reached.astype(np.int32)

        values, which = graph.members(forward, len(graph.ends))
        stated = positions(pairs, owners[forward][which] * count + values)
        of_fan = graph.fans[forward] % graph.width // 2
        cells = of_fan[which][stated >= 0], stated[stated >= 0]
        truths = csr_array((np.ones(len(cells[0]), np.int32), cells), (len(graph.properties), len(pairs)))
        hits = (truths @ reached).tocoo()
        hits.sum_duplicates()
        itself = shapes[hits.col] == 2 * hits.row.astype(np.int64) * (graph.width + 1)
        kept = (hits.data >= _FEWEST_HITS) & ~itself
        props, columns = hits.row[kept], hits.col[kept]

        cells = of_fan, owners[forward]
        holders = csr_array((np.ones(len(forward), np.int32), cells), (len(graph.properties), count))
        each = reached.tocoo()
        tried = holders @ csr_array((each.data, (pairs[each.row] // count, each.col)), (count, len(shapes)))
        tried.sort_indices()
        tries = np.asarray(tried[props, columns]) if len(props) else props
        starts = props.searchsorted(np.arange(len(graph.properties) + 1))
        return cls(starts, shapes[columns], hits.data[kept], tries)

    def follow(self, graph: Graph, around: Surroundings, prop: int) -> tuple[Walk, Ints]:
        """The item's paths for which the property has a rule, and those rules."""
        paths, first = walk(graph, around.kinds, around.ends, FOLLOWED), self.starts[prop]
        rules = positions(self.shapes[first : self.starts[prop + 1]], paths.shapes)
        (known,) = (rules >= 0).nonzero()
        return Walk(*(column[known] for column in paths)), rules[known] + first


def _walk_from(graph: Graph, nodes: Ints) -> tuple[Ints, Ints, Ints]:
    """Each path's origin, shape and end, from as many of the nodes as the budget allows."""
    sizes = graph.node_fans[nodes + 1] - graph.node_fans[nodes]
    fans = spans(graph.node_fans[nodes], sizes)
    ends, which = graph.members(fans, _MOST_FIRST_STEPS)
    within = (np.diff(graph.onward_starts)[ends] + 1).cumsum() <= _MOST_WALKED
    origins, kinds = np.divmod(graph.fans[fans[which[within]]], graph.width)
    paths = walk(graph, kinds, ends[within])
    away = paths.ends != origins[paths.firsts]
    return origins[paths.firsts][away], paths.shapes[away], paths.ends[away]
