"""Ways for one item to be like another. Each gives a sparse matrix of items × items."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.catalogue import HUB, NEIGHBOURS
from propsuggest.core.challenge.matrices import Sparse
from propsuggest.core.challenge.scorers.base import TrainingData
from propsuggest.core.challenge.scorers.neighbours import Similarity


@dataclass(frozen=True)
class SameUsers:
    """The users who rated both, ÷ (the source's raters ^ `source` × the target's raters ^ `target`).

    The defaults give the cosine. `activity` discounts users who rate a great deal.
    """

    source: float = 0.5
    target: float = 0.5
    activity: float = 0
    damping: float = 0
    keep: int = 300

    def __call__(self, training: TrainingData) -> Sparse:
        train = training.train
        raters = np.maximum(train.by_item() + self.damping, 1)
        left = mx.scale_rows(mx.transposed(train.rated), raters**-self.source)
        right = mx.scale_rows(train.rated, np.maximum(train.by_user(), 1) ** -self.activity)
        return mx.nearest(left, mx.scale_columns(right, raters**-self.target), self.keep)


def same_content(training: TrainingData) -> Sparse:
    return training.catalogue.similar


@dataclass(frozen=True)
class Same:
    """The cosine of the items' values in one role, such as `author`."""

    role: str

    def __call__(self, training: TrainingData) -> Sparse:
        values = mx.unit_rows(mx.columns_between(training.catalogue.values(self.role), 2, HUB))
        return mx.nearest(values, mx.transposed(values), NEIGHBOURS)


def sequels(training: TrainingData) -> Sparse:
    """1 for the next or the previous item of a series, and ½ for the one beyond."""
    links = training.catalogue.linked(training.catalogue.predicates("sequel"))
    step = mx.binary(links + mx.transposed(links))
    return step.maximum(mx.binary(mx.nearest(step, step, NEIGHBOURS)) * 0.5)


def mentions(training: TrainingData) -> Sparse:
    """1 for each direction in which one item links to the other."""
    links = training.catalogue.linked(list(range(len(training.catalogue.graph.predicates))))
    return links + mx.transposed(links)


def tanimoto(training: TrainingData) -> Sparse:
    """Shared authors and subjects ÷ those that either item has."""
    topics = training.catalogue.topics
    sizes, having = mx.row_sums(topics), mx.transposed(topics)
    blocks = []
    for rows in mx.spans(len(sizes), len(sizes)):
        shared = topics[rows] @ having
        either = sizes[rows][mx.row_of(shared)] + sizes[shared.indices] - shared.data
        blocks.append(mx.strongest(mx.with_data(shared, shared.data / either), 2 * NEIGHBOURS))
    return sparse.csr_array(sparse.vstack(blocks, format="csr"))


@dataclass(frozen=True)
class Popular:
    """Another similarity, tilted towards the candidates that many have rated and liked."""

    similarity: Similarity
    power: float = 0.4

    def __call__(self, training: TrainingData) -> Sparse:
        appeal = 1 + training.train.by_item(np.where(training.train.likes, 1, 0.3))
        return mx.scale_columns(self.similarity(training), appeal**self.power)


@dataclass(frozen=True)
class Mixture:
    parts: tuple[tuple[float, Similarity], ...]

    def __call__(self, training: TrainingData) -> Sparse:
        first, *others = (similarity(training) * weight for weight, similarity in self.parts)
        return sum(others, first)


@dataclass(frozen=True)
class Via:
    """One similarity and then another: for example, the authors whom this item's users also rate."""

    first: Similarity
    then: Similarity

    def __call__(self, training: TrainingData) -> Sparse:
        first, then = (mx.strongest(step(training), 40) for step in (self.first, self.then))
        return mx.nearest(first, then, 2 * NEIGHBOURS)
