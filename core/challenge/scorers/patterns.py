"""Semantic path patterns between items, weighted for each user."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.catalogue import HUB, NEIGHBOURS, Catalogue
from propsuggest.core.challenge.feedback import Feedback
from propsuggest.core.challenge.matrices import Sparse
from propsuggest.core.challenge.roles import local_name
from propsuggest.core.challenge.scorers.base import BlockScorer, TrainingData

MOST_PREDICATES = 15


@dataclass
class PathPatterns(BlockScorer):
    """A pattern is a kind of path, such as item → author ← item, or item → author → influenced ← item.

    A user's weight for it is how far the rated items that it joins were rated alike, starting from
    `prior`. An item scores, for each pattern, weight × (paths from liked items − paths from disliked).
    """

    prior: float = 0.5

    def fit(self, training: TrainingData) -> None:
        self.paths = {name: paths for name, paths in _patterns(training.catalogue).items() if paths.nnz}

    def weights(self, profiles: Feedback, paths: Sparse) -> Floats:
        signs = profiles.weighted(1, -1)
        agreement = (signs @ paths).multiply(signs).sum(axis=1)
        joined = (profiles.rated @ paths).multiply(profiles.rated).sum(axis=1)
        return np.asarray(np.maximum(agreement + self.prior, 0) / (joined + 1))

    def score_all(self, profiles: Feedback) -> Floats:
        signs = profiles.weighted(1, -1)
        total = signs * 0
        for paths in self.paths.values():
            total = total + mx.scale_rows(signs, self.weights(profiles, paths)) @ paths
        return np.asarray(total.toarray())


def _patterns(catalogue: Catalogue) -> dict[str, Sparse]:
    graph = catalogue.graph
    uses = np.bincount(graph.predicate, minlength=len(graph.predicates))
    uses[catalogue.predicates("abstract")] = 0
    patterns = {}
    for predicate in np.argsort(-uses, kind="stable")[: min(MOST_PREDICATES, np.count_nonzero(uses))]:
        name, values = (
            local_name(graph.predicates[predicate]),
            catalogue.relation([predicate])[catalogue.node],
        )
        patterns[f"same {name}"] = _joined(values, values)
        patterns[f"{name} of"] = _joined(values, catalogue.itself) + _joined(catalogue.itself, values)
    authors, subjects = catalogue.values("author"), catalogue.values("subject")
    influence = catalogue.relation(catalogue.predicates("influence"))
    patterns["influence"] = _joined(authors @ (influence + mx.transposed(influence)), authors)
    above = subjects @ catalogue.relation(catalogue.predicates("broader"))
    patterns["broader subject"] = _joined(above, above)
    return patterns


def _joined(sources: Sparse, targets: Sparse) -> Sparse:
    """Items × other items that meet at a node. Hubs are passed over."""
    narrow = np.maximum(mx.column_counts(sources), mx.column_counts(targets)) <= HUB
    left, right = (mx.unit_rows(side[:, np.flatnonzero(narrow)]) for side in (sources, targets))
    paths = mx.nearest(left, mx.transposed(right), NEIGHBOURS)
    paths.data[mx.row_of(paths) == paths.indices] = 0
    paths.eliminate_zeros()
    return paths
