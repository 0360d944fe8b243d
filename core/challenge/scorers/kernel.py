"""Kernel ridge regression on ratings, with a kernel that all users share and one for each user."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.matrices import Sparse
from propsuggest.core.challenge.scorers.base import Scorer, TrainingData

PIECE = 64
"""A longer profile is cut into pieces that are solved apart and averaged, so the cost stays linear."""

SHARED = {
    "item": 0.017,
    "node": 0.01,
    "author": 0.013,
    "subject": 0.008,
    "genre": 0.002,
    "content": 0.02,
    "theme": 0.005,
    "audience": 0.017,
    "fame": 0.01,
    "constant": 0.01,
}
PERSONAL = {
    "author": 0.12,
    "series": 0.03,
    "subject": 0.08,
    "genre": 0.03,
    "content": 0.08,
    "theme": 0.04,
    "audience": 0.09,
    "fame": 0.006,
    "constant": 0.135,
}


@dataclass(frozen=True)
class Vectors:
    """A vector for each item, in a sparse and a dense part. The kernel is their dot product."""

    sparse: Sparse
    dense: Floats


@dataclass
class KernelRidge(Scorer):
    """rating = mean + shared(item) + personal(user, item) + noise, as a Gaussian process.

    Each term's kernel is a weighted sum of dot products between items; the weights are shares of the
    ratings' variance. The personal kernel is zero between users, so each user's block is inverted
    directly, and conjugate gradients then solve for the shared term. No ratings × ratings matrix is held.
    """

    shared: dict[str, float] = field(default_factory=SHARED.copy)
    personal: dict[str, float] = field(default_factory=PERSONAL.copy)
    noise: float = 0.39

    def fit(self, training: TrainingData) -> None:
        train = training.train
        views = _views(training)
        self._personal = _weighted(views, self.personal)
        self._mean = float(train.value.mean())
        self._centre = train.by_item() @ self._personal.dense / len(train)
        precision = self._precision(train)
        rated = mx.matrix(train.item, np.arange(len(train)), (train.items, len(train)))
        pull = rated @ (precision @ (train.value - self._mean))
        self._shared = _solve(_weighted(views, self.shared), rated @ precision @ mx.transposed(rated), pull)

    def columns(self, profiles: Feedback, pairs: Pairs) -> list[Floats]:
        """The prediction, then the shared term and the personal term's two parts, less the user's level."""
        left = profiles.value - self._mean - self._shared[profiles.item]
        pieces = np.ceil(profiles.by_user() / PIECE)[profiles.user]
        dual = profiles.matrix(self._precision(profiles) @ left / pieces)
        vectors = self._personal
        narrow = mx.paired_dots(dual @ vectors.sparse, vectors.sparse, pairs.user, pairs.item)
        leaning = dual @ vectors.dense
        broad = np.einsum("pk,pk->p", leaning[pairs.user], vectors.dense[pairs.item])
        usual = (leaning @ self._centre)[pairs.user]
        shared = self._shared[pairs.item]
        return [self._mean + shared + narrow + broad, shared, narrow, broad - usual]

    def score(self, profiles: Feedback, pairs: Pairs) -> Floats:
        return self.columns(profiles, pairs)[0]

    def _precision(self, feedback: Feedback) -> Sparse:
        """Ratings × ratings, block-diagonal: the inverse of the personal kernel plus noise."""
        cells: list[tuple[Ints, Ints, Floats]] = [(feedback.user[:0], feedback.user[:0], feedback.value[:0])]
        for ratings in _pieces(feedback):
            items = np.where(ratings >= 0, feedback.item[ratings], -1)
            dense = self._personal.dense[items] * (items >= 0)[:, :, None]
            kernel = mx.within_lists(self._personal.sparse, items) + dense @ dense.transpose(0, 2, 1)
            inverse = np.linalg.inv(kernel + self.noise * np.eye(items.shape[1]))
            piece, first, second = np.nonzero((items >= 0)[:, :, None] & (items >= 0)[:, None, :])
            cells.append((ratings[piece, first], ratings[piece, second], inverse[piece, first, second]))
        rows, columns, values = map(np.concatenate, zip(*cells, strict=True))
        return mx.matrix(rows, columns, (len(feedback), len(feedback)), values)


def _pieces(feedback: Feedback) -> Iterator[Ints]:
    """Batches of pieces × length: positions of one user's ratings in each row, padded with -1."""
    place = np.arange(len(feedback)) - np.searchsorted(feedback.user, feedback.user)
    starts = np.flatnonzero(place == 0)
    sizes = np.diff(starts, append=len(feedback))
    counts = -(-sizes // PIECE)
    owner = np.repeat(np.arange(len(starts)), counts)
    turn = np.arange(len(owner)) - np.searchsorted(owner, owner)
    lengths = -(-(sizes[owner] - turn) // counts[owner])
    order = np.argsort(lengths, kind="stable")
    for start in range(0, len(order), 128):
        batch = order[start : start + 128, None]
        offsets = turn[batch] + np.arange(lengths[batch].max()) * counts[owner[batch]]
        yield np.where(offsets < sizes[owner[batch]], starts[owner[batch]] + offsets, -1)


def _views(training: TrainingData) -> dict[str, "Sparse | Floats"]:
    catalogue, train = training.catalogue, training.train
    raters = mx.unit_rows(mx.transposed(train.rated), 0.35)
    fame = np.log1p(train.by_item())
    return {
        "item": sparse.csr_array(sparse.eye_array(train.items, dtype=np.float32)),
        "node": catalogue.itself,
        "author": mx.unit_rows(catalogue.values("author")),
        "series": mx.unit_rows(catalogue.values("series")),
        "subject": mx.tfidf(catalogue.values("subject")),
        "genre": mx.tfidf(catalogue.values("genre")),
        "content": catalogue.content,
        "theme": catalogue.embedding,
        "audience": mx.embed(mx.beside([raters, catalogue.content]), 32),
        "fame": ((fame - fame[train.item].mean()) / max(fame[train.item].std(), 0.5))[:, None],
        "constant": np.ones((train.items, 1)),
    }


def _weighted(views: dict[str, "Sparse | Floats"], weights: dict[str, float]) -> Vectors:
    scaled = [views[name] * weight**0.5 for name, weight in weights.items()]
    narrow = mx.beside([view for view in scaled if not isinstance(view, np.ndarray)])
    broad = np.hstack([view for view in scaled if isinstance(view, np.ndarray)], dtype=np.float32)
    return Vectors(mx.columns_between(narrow, 1, np.inf), broad)


def _solve(vectors: Vectors, coupling: Sparse, pull: Floats) -> Floats:
    """Each item's shared term: V w, where (I + Vᵀ coupling V) w = Vᵀ pull."""
    split = vectors.sparse.shape[1]

    def to_items(weights: Floats) -> Floats:
        return np.asarray(vectors.sparse @ weights[:split] + vectors.dense @ weights[split:])

    def to_weights(items: Floats) -> Floats:
        return np.concatenate([items @ vectors.sparse, items @ vectors.dense])

    target = to_weights(pull.astype(np.float32))
    system = LinearOperator(
        (len(target),) * 2, matvec=lambda w: w + to_weights(coupling @ to_items(w)), dtype=np.float32
    )
    return to_items(cg(system, target, rtol=1e-3, maxiter=300)[0])
