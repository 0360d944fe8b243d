"""A question's likeliest values, and all that speaks for each."""

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.statements.values.graph import Graph, Surroundings
from propsuggest.core.statements.values.paths import FOLLOWED, Walk
from propsuggest.core.statements.values.sources import Shared, Sources

FEATURES = 29
SHORTLIST = 48
_DOUBT = 3
"""Added to a rule's tries, so that two out of two is not certainty."""
_COMMONEST = 32
_ENOUGH = 0.35
"""Of the usual number of kinds of edge. With fewer, an item is unlike any that the regressions have seen, and
they take what it has yet to get for what it lacks. Plain shares then stand in for them."""


def evidence(sources: Sources, around: Surroundings, prop: int, taken: Ints) -> tuple[Ints, Floats]:
    """The shortlisted nodes, and their features. `taken` are nodes that must not be among them."""
    graph = sources.graph
    usual, predicted, logits = sources.regressions.predict(graph, around, prop)
    paths, rules = sources.paths.follow(graph, around, prop)
    shared = sources.shared(around, prop)
    common, counts = sources.commonest(prop, _COMMONEST + len(taken))

    nodes, slots = _numbered(graph, np.concatenate([paths.ends, shared.values, usual, common, taken]))
    is_taken, regression, denoised, share = np.zeros((4, len(nodes)), np.float32)
    is_taken[slots[taken]], regression[slots[usual]] = 1, predicted
    share[slots[common]] = counts / sources.totals[prop]
    if logits is not None:
        odds = np.exp(logits - logits.max()) * (1 - is_taken[slots[usual]])
        denoised[slots[usual]] = odds / (odds.sum() + 1e-20)
    by_paths = _by_paths(sources, paths, rules, slots[paths.ends], len(nodes))
    by_peers = _by_peers(graph, around, shared, slots[shared.values], is_taken)
    trust = min(1, len(np.unique(around.kinds)) / (_ENOUGH * sources.usual_kinds[prop])) ** 2
    for signs in (regression, denoised, by_peers[0]):
        signs *= trust

    # Rough weights, which only have to get the right value onto the shortlist.
    merit = by_paths[0] + by_paths[1] / 2 + by_paths[2] / 8 + by_peers[0] + by_peers[1] / 4
    merit = merit + (1 - trust) * (2 * by_peers[2] + share)
    merit = (merit + np.maximum(regression, 0) + denoised + share / 8 + 1e-6) * (1 - is_taken)
    best = np.argpartition(-merit, min(SHORTLIST, len(nodes) - 1))[:SHORTLIST]
    best = best[merit[best] > 0]
    merit, regression = merit[best], regression[best]
    features = [
        [
            np.log(merit / merit.sum() + 1e-4),
            4 * np.sign(regression) * np.sqrt(np.abs(regression)),
            regression != 0,
        ],
        [4 * np.sqrt(denoised[best]), np.log1p(1000 * denoised[best]) / 3],
        2 * np.sqrt(np.minimum(np.concatenate([by_paths[:, best], by_peers[:, best]]), 9)),
        *_in_the_graph(sources, around, prop, nodes[best], len(taken)),
        np.full((1, len(best)), 1 - trust),
    ]
    return nodes[best], np.ascontiguousarray(np.concatenate(features, dtype=np.float32).T)


def _numbered(graph: Graph, mentions: Ints) -> tuple[Ints, Ints]:
    """The distinct nodes, and a table from each to its position. Its last mention finds it, with no sort."""
    slots = np.empty(len(graph.nodes), np.int32)
    slots[mentions] = every = np.arange(len(mentions))
    nodes = mentions[slots[mentions] == every]
    slots[nodes] = np.arange(len(nodes))
    return nodes, slots


def _by_paths(sources: Sources, paths: Walk, rules: Ints, ends: Ints, count: int) -> Floats:
    """Rows: the best rule of one step, the best of two, and the sums of all and of their squares."""
    signs = np.zeros((4, count), np.float32)
    confidence = (sources.paths.hits[rules] / (sources.paths.tries[rules] + _DOUBT)).astype(np.float32)
    direct = paths.shapes % (sources.graph.width + 1) == 0
    np.maximum.at(signs[0], ends, confidence * direct)
    np.maximum.at(signs[1], ends, confidence * ~direct)
    signs[2:] = np.bincount(ends, confidence, count), np.bincount(ends, confidence**2, count)
    return signs


def _by_peers(graph: Graph, around: Surroundings, shared: Shared, values: Ints, is_taken: Floats) -> Floats:
    """Rows: the peers' votes, the rules from one shared edge to the value, and the closest peer with it."""
    count = len(is_taken)
    signs = np.zeros((5, count), np.float32)
    pairs, hits = np.unique(shared.edges[shared.whose] * count + values, return_counts=True)
    tries, (edges, voted) = np.bincount(shared.edges), np.divmod(pairs, count)
    confidence = (hits / (tries[edges] + _DOUBT)).astype(np.float32)
    peers = _numbered(graph, shared.peers)[1][shared.peers]
    rarity = np.maximum(graph.sizes(around.fans[:FOLLOWED]), 1) ** -0.35
    likeness = np.bincount(peers, rarity[shared.edges])[peers].astype(np.float32)
    degrees = graph.node_fans[shared.peers + 1] - graph.node_fans[shared.peers]

    signs[0] = np.bincount(values, (likeness**2 / (degrees + 2))[shared.whose], count) * (1 - is_taken)
    signs[0] /= signs[0].sum() + 1e-9
    signs[1] = np.bincount(voted, confidence**2, count)
    signs[2] = np.bincount(voted, confidence, count) / max(1, int(np.count_nonzero(tries)))
    np.maximum.at(signs[3], voted, confidence)
    np.maximum.at(signs[4], values, likeness[shared.whose])
    return signs


def _in_the_graph(sources: Sources, around: Surroundings, prop: int, nodes: Ints, taken: int) -> list[Floats]:
    """Where the candidates stand, and how much is known of the item."""
    graph, inward = sources.graph, around.kinds & 1 == 1
    uses, holds = sources.count(nodes, 2 * prop + 1), sources.count(np.append(nodes, around.node), 2 * prop)
    first, last = graph.node_fans[nodes], graph.node_fans[nodes + 1]
    _, onward, whose = graph.onward(nodes)
    near = np.zeros(len(graph.nodes), bool)
    near[around.ends] = True
    in_common = np.bincount(whose, near[onward], len(nodes))
    sizes = uses, holds[:-1], graph.starts[last] - graph.starts[first], last - first, in_common
    marks = np.log((uses + 0.3) / (sources.totals[prop] + 1)) / 3 + 2, near[nodes], nodes == around.node
    pointing_back = (around.kinds == 2 * prop + 1).sum()
    about = taken, len(inward) - inward.sum(), inward.sum(), pointing_back, holds[-1] > 0, len(around.has)
    return [np.log1p(sizes) / 2, np.array(marks), np.log1p(about)[:, None].repeat(len(nodes), axis=1) / 2]
