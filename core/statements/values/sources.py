"""What evidence for a value is drawn from: the graph by property, its path rules and its regressions."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.items import positions
from propsuggest.core.statements.values.graph import Graph, Surroundings
from propsuggest.core.statements.values.paths import FOLLOWED, PathRules
from propsuggest.core.statements.values.regression import Regressions

_PEERS = 1200
"""Items that share an edge with the one asked about, shared out among its edges."""
_MOST_PEER_VALUES = 24


class Shared(NamedTuple):
    """The peers that have the property, once for each edge that they share, and their values for it."""

    peers: Ints
    edges: Ints
    values: Ints
    whose: Ints


@dataclass(frozen=True, eq=False)
class Sources:
    graph: Graph
    paths: PathRules
    regressions: Regressions

    @classmethod
    def of(cls, graph: Graph, has: tuple[Ints, Ints], rng: np.random.Generator) -> Self:
        return cls(graph, PathRules.of(graph, rng), Regressions.of(graph, has, rng))

    @cached_property
    def _by_kind(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Where each kind's fans start; those fans and their nodes, ascending; the fans, largest first."""
        graph = self.graph
        nodes, kinds = np.divmod(graph.fans, graph.width)
        order = np.argsort(kinds.astype(np.uint16 if graph.width < 1 << 16 else np.int64), kind="stable")
        largest = np.argsort((kinds << 32) - np.diff(graph.starts), kind="stable")
        return kinds[order].searchsorted(np.arange(graph.width + 1)), order, nodes[order], largest

    @cached_property
    def totals(self) -> Floats:
        """Each property's statements."""
        graph = self.graph
        return np.bincount(graph.fans % graph.width, np.diff(graph.starts), graph.width)[::2].astype(float)

    @cached_property
    def usual_kinds(self) -> Floats:
        """For each property, how many kinds of edge its items have, as a geometric mean."""
        graph = self.graph
        nodes, kinds = np.divmod(graph.fans, graph.width)
        logs = np.bincount(kinds, np.log(np.diff(graph.node_fans)[nodes]), graph.width)
        return np.asarray(np.exp(logs / np.bincount(kinds, minlength=graph.width).clip(min=1))[::2])

    def commonest(self, prop: int, most: int) -> tuple[Ints, Ints]:
        """Values, and how many items have each."""
        starts, _, _, largest = self._by_kind
        fans = largest[starts[2 * prop + 1] : starts[2 * prop + 2]][:most]
        return self.graph.fans[fans] // self.graph.width, self.graph.sizes(fans)

    def fans_of(self, nodes: Ints, kind: int) -> Ints:
        """Each node's fan of one kind, or -1."""
        starts, fans, owners, _ = self._by_kind
        found = positions(owners[starts[kind] : starts[kind + 1]], nodes)
        return np.where(found >= 0, fans[found + starts[kind] * (found >= 0)], -1)

    def count(self, nodes: Ints, kind: int) -> Ints:
        fans = self.fans_of(nodes, kind)
        return self.graph.sizes(fans) * (fans >= 0)

    def shared(self, around: Surroundings, prop: int) -> Shared:
        (edges,) = (around.fans[:FOLLOWED] >= 0).nonzero()
        peers, which = self.graph.members(around.fans[edges], _PEERS // max(2, len(edges)))
        fans = self.fans_of(peers, 2 * prop)
        (having,) = ((fans >= 0) & (peers != around.node)).nonzero()
        values, whose = self.graph.members(fans[having], _MOST_PEER_VALUES)
        edges = edges[which[having]]
        return Shared(peers[having], edges, values, whose)
