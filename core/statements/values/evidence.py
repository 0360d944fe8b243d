"""A question's likeliest values, and all that speaks for each."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.items import positions
from propsuggest.core.statements.values.graph import Graph, Surroundings
from propsuggest.core.statements.values.paths import FOLLOWED, PathRules
from propsuggest.core.statements.values.regression import Regressions

FEATURES = 26
SHORTLIST = 48
_PEERS = 1200
"""Items that share an edge with the one asked about, shared out among its edges."""
_MOST_PEER_VALUES = 24
_DOUBT = 3
"""Added to a rule's tries, so that two out of two is not certainty."""
_COMMONEST = 32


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
        peers, which = self.graph.members(around.fans[edges], _PEERS // max(8, len(edges)))
        fans = self.fans_of(peers, 2 * prop)
        (having,) = ((fans >= 0) & (peers != around.node)).nonzero()
        values, whose = self.graph.members(fans[having], _MOST_PEER_VALUES)
        edges = edges[which[having]]
        return Shared(peers[having], edges, values, whose)

    def evidence(self, around: Surroundings, prop: int, taken: Ints) -> tuple[Ints, Floats]:
        """The shortlisted nodes, and their features. `taken` are nodes that must not be among them."""
        graph = self.graph
        usual, predicted = self.regressions.predict(graph, around, prop)
        paths, rules = self.paths.follow(graph, around, prop)
        shared = self.shared(around, prop)
        common, counts = self.commonest(prop, _COMMONEST + len(taken))

        # Each node's last mention stands for it, which groups the mentions without sorting them.
        mentions = [paths.ends, shared.values, usual, common, taken]
        nodes, slot = np.concatenate(mentions), np.empty(len(graph.nodes), np.int32)
        slot[nodes] = every = np.arange(len(nodes))
        nodes = nodes[slot[nodes] == every]
        slot[nodes] = np.arange(len(nodes))
        by_path, by_peer, by_regression, by_count, ruled_out = (slot[each] for each in mentions)
        signs = np.zeros((11, len(nodes)), np.float32)

        confidence = (self.paths.hits[rules] / (self.paths.tries[rules] + _DOUBT)).astype(np.float32)
        direct = paths.shapes % (graph.width + 1) == 0
        np.maximum.at(signs[0], by_path, confidence * direct)
        np.maximum.at(signs[1], by_path, confidence * ~direct)
        signs[2] = np.bincount(by_path, confidence, len(nodes))
        signs[3] = np.bincount(by_path, confidence**2, len(nodes))

        pairs, hits = np.unique(shared.edges[shared.whose] * len(nodes) + by_peer, return_counts=True)
        tries = np.bincount(shared.edges)
        edges, voted = np.divmod(pairs, len(nodes))
        confidence = (hits / (tries[edges] + _DOUBT)).astype(np.float32)
        np.maximum.at(signs[4], voted, confidence)
        signs[5] = np.bincount(voted, confidence, len(nodes)) / max(1, int(np.count_nonzero(tries)))
        signs[6] = np.bincount(voted, confidence**2, len(nodes))
        slot[shared.peers] = np.arange(len(shared.peers))
        peers = slot[shared.peers]
        rarity = np.maximum(graph.sizes(around.fans[:FOLLOWED]), 1) ** -0.35
        degrees = graph.node_fans[shared.peers + 1] - graph.node_fans[shared.peers]
        likeness = np.bincount(peers, rarity[shared.edges])[peers].astype(np.float32)
        signs[7] = np.bincount(by_peer, (likeness**2 / (degrees + 2))[shared.whose], len(nodes))
        np.maximum.at(signs[8], by_peer, likeness[shared.whose])
        signs[9, by_regression] = predicted
        signs[10, by_count] = counts / self.totals[prop]

        signs[:, ruled_out] = 0
        votes = signs[7] / (signs[7].sum() + 1e-9)
        merit = (
            signs[0]
            + signs[1] / 2
            + signs[2] / 8
            + np.maximum(signs[9], 0)
            + votes
            + signs[6] / 4
            + signs[10] / 8
            + 1e-6
        )
        merit[ruled_out] = 0
        best = (
            np.argpartition(-merit, SHORTLIST)[:SHORTLIST]
            if len(nodes) > SHORTLIST
            else np.arange(len(nodes))
        )
        best = best[merit[best] > 0]
        nodes, signs, merit = nodes[best], signs[:, best], merit[best]

        features = np.empty((FEATURES, len(nodes)), np.float32)
        features[0] = np.log(merit / merit.sum() + 1e-4)
        features[1:10] = 2 * np.sqrt(np.minimum(signs[:9], 9))
        features[10] = 4 * np.sign(signs[9]) * np.sqrt(np.abs(signs[9]))
        features[11] = 4 * np.sqrt(votes[best])
        features[12] = signs[9] != 0
        uses = self.count(nodes, 2 * prop + 1)
        features[13] = np.log((uses + 0.3) / (self.totals[prop] + 1)) / 3 + 2
        first, last = graph.node_fans[nodes], graph.node_fans[nodes + 1]
        _, onward, whose = graph.onward(nodes)
        near = np.zeros(len(graph.nodes), bool)
        near[around.ends] = True
        sizes = [
            uses,
            self.count(nodes, 2 * prop),
            graph.starts[last] - graph.starts[first],
            last - first,
            np.bincount(whose, near[onward], len(nodes)),
        ]
        features[14:19] = np.log1p(sizes) / 2
        features[19], features[20] = near[nodes], nodes == around.node
        inward = around.kinds & 1 == 1
        about = len(taken), len(inward) - inward.sum(), inward.sum(), (around.kinds == 2 * prop + 1).sum()
        features[21:25] = np.log1p(about)[:, None] / 2
        features[25] = around.node >= 0 and self.count(np.array([around.node]), 2 * prop)[0] > 0
        return nodes, np.ascontiguousarray(features.T)
