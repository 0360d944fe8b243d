"""Values that fit the item, from its other values and the graph around it."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

import numpy as np

from propsuggest.core.arrays import Array, Bools, Ints
from propsuggest.core.corpus import Corpus, Part
from propsuggest.core.items import ItemTable, positions
from propsuggest.core.progress import Progress, Update
from propsuggest.core.statements.base import NOTHING, ScoredAnswers, StatementRanker, Tally
from propsuggest.core.statements.questions import Question
from propsuggest.core.statements.values.evidence import FEATURES, evidence
from propsuggest.core.statements.values.graph import Graph
from propsuggest.core.statements.values.paths import PathRules
from propsuggest.core.statements.values.regression import Regressions
from propsuggest.core.statements.values.sources import Sources
from propsuggest.core.statements.weighing import TrainingQuery, chances, learn
from propsuggest.core.terms import MAX_PROPERTY, PROPERTY_BITS, make_term

_QUERIES = 24_000
_MOST_ROUNDS = 5
_HIDDEN_SHARE = 0.08
"""Of the statements, in one round. With more hidden, the rest would be unlike the graph that is asked."""
_WHOLE_SHARE = 0.25
"""Of the queries: those about items that are left out whole, as a new item is."""
_SPARSE_SHARE = 0.5
"""Of those: the ones cut down to a class and a few statements, which is how an editor starts."""
_PARTS = {"graph": Graph, "paths": PathRules, "regressions": Regressions}
_REASONS = 3


class ValueContext(StatementRanker):
    """Paths, peers and a regression shortlist values, and a network weighs what they say.

    The network learns on statements that were hidden from all three. A score is the chance that the value
    is the one that the item lacks.
    """

    needs = frozenset({Part.SAMPLE})
    version = 2

    def fit(self, corpus: Corpus, seed: int, progress: Progress) -> None:
        rng, edges = np.random.default_rng(seed), _Edges(corpus.sample, corpus.classifiers)
        queries: list[TrainingQuery] = []
        at_once = min(_QUERIES, int(_HIDDEN_SHARE * len(edges.rows)))
        rounds = min(_MOST_ROUNDS, round(_QUERIES / at_once)) if at_once else 0
        for _ in range(rounds):
            for query in edges.queries(at_once, rng):
                queries.append(query)
                if len(queries) % 500 == 0:
                    progress(Update("Gathering evidence", len(queries), rounds * at_once, "statements"))
        self._weights = learn(queries, FEATURES, len(edges.properties), seed, progress)
        self._sources = edges.sources(np.ones(len(edges.rows), bool), rng)

    def state(self) -> dict[str, Array]:
        parts = {name: getattr(self._sources, name) for name in _PARTS}
        arrays = {
            f"{name}.{f.name}": getattr(part, f.name) for name, part in parts.items() for f in fields(part)
        }
        return self._weights | arrays

    def restore(self, corpus: Corpus, state: dict[str, Array]) -> None:
        parts: list[Any] = [
            kind(*(state[f"{name}.{f.name}"] for f in fields(kind))) for name, kind in _PARTS.items()
        ]
        self._sources = Sources(*parts)
        self._weights = {name: array for name, array in state.items() if "." not in name}

    def offer(self, question: Question, depth: int) -> ScoredAnswers:
        sources, graph = self._sources, self._sources.graph
        if (prop := self._position(question)) < 0:
            return NOTHING
        taken = positions(graph.nodes, np.array(question.taken(), np.int64))
        nodes, features = evidence(
            sources, graph.around(question.item, question.subject), prop, taken[taken >= 0]
        )
        if not len(nodes):
            return NOTHING
        shares = chances(self._weights, features, prop)
        common, counts = sources.commonest(prop, depth + len(taken) + len(nodes))
        rest = ScoredAnswers(graph.nodes[common], counts / sources.totals[prop], counts)
        return ScoredAnswers(graph.nodes[nodes], shares[:-1], sources.count(nodes, 2 * prop + 1)).joined(
            rest, shares[-1]
        )

    def _position(self, question: Question) -> int:
        prop = int(positions(self._sources.graph.properties, np.array([question.property]))[0])
        return prop if prop >= 0 and self._sources.totals[prop] else -1

    def reasons(self, question: Question, answer: int) -> list[Tally]:
        sources, graph, prop = self._sources, self._sources.graph, self._position(question)
        node = positions(graph.nodes, np.array([answer]))
        if prop < 0 or node[0] < 0:
            return []
        around = graph.around(question.item, question.subject)

        def step(kind: int, end: int) -> int:
            return make_term(int(graph.properties[kind // 2]), int(graph.nodes[end])) * (
                -1 if kind & 1 else 1
            )

        found: dict[object, Tally] = {}
        paths, rules = sources.paths.follow(graph, around, prop)
        for n in np.flatnonzero(paths.ends == node):
            second, first = int(paths.shapes[n] % (graph.width + 1)), paths.firsts[n]
            steps = (
                step(around.kinds[first], around.ends[first]),
                *([step(second - 1, node[0])] if second else []),
            )
            hits, tries = int(sources.paths.hits[rules[n]]), int(sources.paths.tries[rules[n]])
            found.setdefault(rules[n], Tally(hits, tries, "path", path=steps))
        having = self._holders(node, prop)
        for kind, end, fan in zip(around.kinds, around.ends, around.fans, strict=True):
            if fan >= 0 and not kind & 1:
                peers = graph.ends[graph.starts[fan] : graph.starts[fan + 1]]
                peers = peers[(sources.fans_of(peers, 2 * prop) >= 0) & (peers != around.node)]
                if count := int(np.isin(peers, having).sum()):
                    found[kind, end] = Tally(
                        count, len(peers), "items", (step(kind, end),), question.property
                    )
        overall = Tally(len(having), int(sources.totals[prop]), statement=question.property)
        telling = (each for each in found.values() if each.strength > overall.strength)
        strongest = sorted(telling, key=lambda each: -each.strength)[:_REASONS]
        return [*strongest, overall] if overall.count else strongest

    def _holders(self, node: Ints, prop: int) -> Ints:
        fans, graph = self._sources.fans_of(node, 2 * prop + 1), self._sources.graph
        return graph.members(fans[fans >= 0], len(graph.ends))[0]


class _Edges:
    """The sample's item values, from which graphs with some of them hidden are made."""

    def __init__(self, sample: ItemTable, classifiers: Iterable[int]) -> None:
        self.sample, self.properties = sample, sample.terms[: sample.plain]
        rows, valued = np.arange(len(sample)).repeat(np.diff(sample.starts)), sample.members >= sample.plain
        self.rows, self.terms = rows[valued], sample.terms[sample.members[valued]]
        self._nodes = np.unique(np.concatenate([sample.ids, sample.terms[sample.plain :] >> PROPERTY_BITS]))
        self._subjects = self._nodes.searchsorted(sample.ids)
        self._values = self._nodes.searchsorted(self.terms >> PROPERTY_BITS)
        self._props = self.properties.searchsorted(self.terms & MAX_PROPERTY)
        self._is_class = np.isin(self.terms & MAX_PROPERTY, list(classifiers))
        self._has = self._subjects[rows[~valued]], 2 * sample.members[~valued]

    def sources(self, kept: Bools, rng: np.random.Generator) -> Sources:
        statements = self._subjects[self.rows[kept]], 2 * self._props[kept], self._values[kept]
        return Sources.of(Graph.of(self._nodes, self.properties, *statements), self._has, rng)

    def _few(self, edges: Ints, rng: np.random.Generator) -> Ints:
        """Mostly a class, and half of the time nothing else."""
        edges = rng.permutation(edges)
        classes = edges[self._is_class[edges]][: int(rng.random() < 0.9)]
        return np.union1d(classes, edges[: rng.geometric(0.5) - 1])

    def queries(self, count: int, rng: np.random.Generator) -> Iterator[TrainingQuery]:
        order, whole = rng.permutation(len(self.rows)), int(_WHOLE_SHARE * count)
        rows = np.unique(self.rows)
        absent = np.isin(self.rows, rng.permutation(rows)[: min(whole // 2, len(rows) // 25)])
        singly = order[~absent[order]][: count - whole]
        kept = ~absent
        kept[singly] = False
        sources, starts = self.sources(kept, rng), self.rows.searchsorted(np.arange(len(self.sample) + 1))
        for edge in [*singly.tolist(), *order[absent[order]][:whole].tolist()]:
            row, prop = self.rows[edge], int(self._props[edge])
            if not sources.totals[prop]:
                continue
            own = np.arange(starts[row], starts[row + 1])
            own = own[own != edge]
            shown = own if absent[edge] else own[kept[own]]
            plain = [term for term in self.sample[row] if term <= MAX_PROPERTY]
            # A new item may have no id yet, and then nothing points at it.
            subject = 0 if absent[edge] and edge % 2 else int(self.sample.ids[row])
            if absent[edge] and rng.random() < _SPARSE_SHARE:
                own = shown = self._few(own, rng)
                plain = np.unique(self.terms[shown] & MAX_PROPERTY).tolist()
                subject *= rng.random() < 0.5
            item, taken = (*plain, *self.terms[shown].tolist()), self._values[own[self._props[own] == prop]]
            nodes, features = evidence(sources, sources.graph.around(item, subject), prop, taken)
            if len(nodes):
                (right,) = (nodes == self._values[edge]).nonzero()
                yield TrainingQuery(features, prop, int(right[0]) if len(right) else -1)
