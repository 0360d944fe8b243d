"""Constrained spreading activation, after SemStim."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback
from propsuggest.core.challenge.matrices import Sparse
from propsuggest.core.challenge.scorers.base import BlockScorer, TrainingData


@dataclass
class SpreadingActivation(BlockScorer):
    """Liked items fire, and activation passes along the graph's edges in both directions.

    A node fires once, when it reaches the threshold. What it passes on shrinks with its degree, and a hub
    passes on nothing. Until enough unrated items are active, the spreading restarts at a lower threshold.
    Items that it never reaches follow in random order.
    """

    threshold: float = 0.2
    most_edges: int = 300
    targets: int = 20
    waves: int = 2
    restarts: int = 2

    def fit(self, training: TrainingData) -> None:
        catalogue = training.catalogue
        edges = catalogue.features
        # An item is also joined to the items that it names, through a node that stands for each.
        named = catalogue.linked(list(range(len(catalogue.graph.predicates))))
        itself = mx.matrix(np.arange(len(catalogue)), np.arange(len(catalogue)), named.shape)
        edges = mx.columns_between(mx.beside([edges, mx.binary(named + itself)]), 2, self.most_edges)
        self._out = mx.unit_rows(edges, 0.25)
        self._back = mx.unit_rows(mx.transposed(edges)) * 0.5
        self._random = np.random.default_rng(training.seed)

    def activation(self, profiles: Feedback) -> Floats:
        """Users × items."""
        level = np.zeros((profiles.users, profiles.items), np.float32)
        spent = profiles.rated.toarray() > 0
        firing, node_level = profiles.liked, profiles.liked[:, :0] @ self._out[:0]
        nodes_fired = node_level
        active = np.zeros(profiles.users)
        for restart in range(self.restarts + 1):
            threshold = self.threshold / 2**restart
            for _ in range(self.waves):
                going = active < self.targets
                node_level = node_level + mx.scale_rows(firing, going) @ self._out
                ready = _reaching(mx.scale_rows(node_level, going), threshold)
                ready = _reaching(ready - ready.multiply(mx.binary(nodes_fired)), threshold)
                nodes_fired = nodes_fired + ready
                level += (ready @ self._back).toarray()
                users, items = np.nonzero((level >= threshold) & ~spent & going[:, None])
                spent[users, items] = True
                active += np.bincount(users, minlength=profiles.users)
                firing = mx.matrix(users, items, firing.shape, np.minimum(level[users, items], 1) / 2)
        return level

    def score_all(self, profiles: Feedback) -> Floats:
        level = self.activation(profiles)
        return np.where(level > 0, level, -self._random.random(level.shape, np.float32))


def _reaching(levels: Sparse, threshold: float) -> Sparse:
    reached = levels.copy()
    reached.data[reached.data < threshold] = 0
    reached.eliminate_zeros()
    return reached
