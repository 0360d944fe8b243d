"""The items and the linked data about them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.matrices import Sparse
from propsuggest.core.challenge.roles import Roles

NEIGHBOURS = 100
HUB = 500
"""A feature of more items than this is left out of the search for neighbours, whose cost is its square."""


@dataclass(frozen=True)
class LinkedData:
    """Triples, as positions in `nodes` and `predicates`."""

    nodes: list[str]
    predicates: list[str]
    subject: Ints
    predicate: Ints
    object: Ints


@dataclass(frozen=True)
class Catalogue:
    ids: list[str]
    titles: list[str]
    node: Ints
    """Each item's node in the graph. Two items may share one."""
    graph: LinkedData
    roles: Roles = field(default_factory=Roles)

    def __len__(self) -> int:
        return len(self.ids)

    def predicates(self, *roles: str) -> list[int]:
        return [at for role in roles for at in self.roles.find(role, self.graph.predicates)]

    def relation(self, predicates: list[int]) -> Sparse:
        """Nodes × nodes."""
        graph = self.graph
        chosen = np.isin(graph.predicate, predicates)
        return mx.matrix(graph.subject[chosen], graph.object[chosen], (len(graph.nodes),) * 2)

    def values(self, *roles: str) -> Sparse:
        """Items × nodes: each item's values in these roles, pooled."""
        return self.relation(self.predicates(*roles))[self.node]

    @cached_property
    def itself(self) -> Sparse:
        """Items × nodes: each item's own node."""
        return mx.matrix(np.arange(len(self)), self.node, (len(self), len(self.graph.nodes)))

    @cached_property
    def topics(self) -> Sparse:
        """Authors and subjects: what diversity is measured on."""
        return self.values("author", "subject")

    @cached_property
    def features(self) -> Sparse:
        """Items × features: every predicate with its value, and what `extensions` adds."""
        graph = self.graph
        plain = ~np.isin(graph.predicate, self.predicates("abstract"))
        keys = graph.predicate[plain].astype(np.int64) * len(graph.nodes) + graph.object[plain]
        distinct, column = np.unique(keys, return_inverse=True)
        direct = mx.matrix(graph.subject[plain], column, (len(graph.nodes), len(distinct)))[self.node]
        return mx.columns_between(mx.beside([direct, *self._extensions()]), 1, len(self))

    @cached_property
    def content(self) -> Sparse:
        """The features as unit TF-IDF vectors."""
        return mx.tfidf(self.features)

    @cached_property
    def embedding(self) -> Floats:
        return mx.embed(self.content, 32)

    @cached_property
    def similar(self) -> Sparse:
        """Items × items: the cosine of each item's content with its nearest neighbours'."""
        telling = mx.columns_between(self.content, 2, HUB)
        return mx.nearest(telling, mx.transposed(telling), NEIGHBOURS)

    def linked(self, predicates: list[int]) -> Sparse:
        """Items × items: one is the other's value for one of these predicates."""
        return self.relation(predicates)[self.node] @ mx.transposed(self.itself)

    def _extensions(self) -> list[Sparse]:
        """Three levels of broader subjects, the authors' influences, and the abstracts' keywords."""
        broader = self.relation(self.predicates("broader"))
        level = above = self.values("subject") @ broader
        for _ in range(2):
            level = level @ broader
            above = above + level
        influence = self.relation(self.predicates("influence"))
        circle = self.values("author") @ (influence + mx.transposed(influence))
        return [mx.binary(above), mx.binary(circle), *self._keywords()]

    def _keywords(self) -> list[Sparse]:
        abstracts = self.values("abstract")
        if not abstracts.nnz:
            return []
        from sklearn.feature_extraction.text import CountVectorizer

        words_of = CountVectorizer(stop_words="english").build_analyzer()
        words: dict[str, int] = {}
        cells = [
            (item, words.setdefault(word, len(words)))
            for item, text in zip(mx.row_of(abstracts), abstracts.indices, strict=True)
            for word in dict.fromkeys(words_of(self.graph.nodes[text]))
        ]
        items, columns = np.array(cells, np.int64).reshape(-1, 2).T
        return [mx.matrix(items, columns, (len(self), len(words)))]
