"""RMSE, F@k and ILD@k, as per-user parts. F and ILD are reconstructions of the challenge's lost evaluator."""

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.challenge import matrices as mx
from propsuggest.core.challenge.feedback import Feedback, Pairs
from propsuggest.core.challenge.matrices import Sparse
from propsuggest.core.runs import Measure

LIST_LENGTH = {2: 5, 3: 20}


def _accuracy(k: int) -> list[Measure]:
    precision, recall = f"precision@{k}", f"recall@{k}"
    return [
        Measure(
            f"f@{k}",
            (precision, recall),
            "harmonic",
            description=f"Accuracy of the top {k}: the harmonic mean of mean precision and mean recall",
        ),
        Measure(precision, (precision,), description=f"Liked items in the list ÷ {k}"),
        Measure(recall, (recall,), description="Liked items in the list ÷ all that the user liked"),
    ]


MEASURES = {
    1: [Measure("rmse", ("squared_error",), "root", True, "Root mean squared error")],
    2: _accuracy(5),
    3: [
        *_accuracy(20),
        Measure(
            "ild@20",
            ("ild@20",),
            description="Diversity: how little a list's items share authors and subjects, from 0 to 0.5",
        ),
    ],
}
HEADLINE = {1: ["rmse"], 2: ["f@5"], 3: ["f@20", "ild@20"]}


def precision_and_recall(listed: Pairs, gold: Feedback, k: int) -> dict[str, Floats]:
    """For each user, given the pairs in the users' top k. A user who liked nothing scores zero."""
    liked = gold.where(gold.likes)
    hit = np.isin(listed.keys(gold.items), liked.pairs.keys(gold.items))
    hits = np.bincount(listed.user[hit], minlength=gold.users)
    return {f"precision@{k}": hits / k, f"recall@{k}": hits / np.maximum(liked.by_user(), 1)}


def jaccard(topics: Sparse, lists: Ints) -> Floats:
    """Lists × length × length, with a diagonal of zero. Items with no topic are like no other."""
    shared = mx.within_lists(topics, lists)
    sizes = np.einsum("lii->li", shared)
    alike = shared / np.maximum(sizes[:, :, None] + sizes[:, None, :] - shared, 1)
    np.einsum("lii->li", alike)[:] = 0
    return np.asarray(alike)


def intra_list_diversity(topics: Sparse, lists: Ints) -> Floats:
    """Half the mean of 1 − Jaccard over each list's pairs; zero for a list with no pair."""
    listed: Bools = lists >= 0
    pairs = listed.sum(axis=1) * (listed.sum(axis=1) - 1)
    spans = mx.spans(len(lists), 4 * lists.shape[1] ** 2)
    alike = np.concatenate(
        [jaccard(topics, lists[rows]).sum(axis=(1, 2), dtype=np.float64) for rows in spans]
    )
    return np.asarray((pairs - alike) / np.maximum(pairs, 1) / 2)
