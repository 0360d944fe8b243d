"""Fitting the reranker and the calibration on items that neither the network nor its index has seen."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from propsuggest.core.arrays import Bools, Floats, Ints
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.neural.games import FIRST_SHOWN
from propsuggest.core.rankers.neural.model import Bag, Model
from propsuggest.core.rankers.neural.network import sigmoid
from propsuggest.core.rankers.neural.optimizer import Adam
from propsuggest.core.rankers.neural.reranker import Evidence, Reranking
from propsuggest.core.rebuilding import rebuild
from propsuggest.core.terms import Item

Parts = dict[int, Bag]
"""An item: each of its properties, with the terms that are shown when it is."""

_LIST = 7
_MOST_STEPS = 98
_STEPS_KEPT = 5
_ONE_HIDDEN_KEPT = 5
_ONE_HIDDEN_WEIGHT = 0.5
_COMPLETE_WEIGHT = 0.03
_BATCH = 64
_EPOCHS = 3
_RATE = 0.01
_CHUNK = 256


@dataclass(frozen=True)
class Query:
    item: int
    shown: Bag
    hidden: frozenset[int]

    @classmethod
    def hiding(cls, item: int, parts: Parts, hidden: frozenset[int]) -> "Query":
        return cls(
            item, sorted([t for prop, terms in parts.items() if prop not in hidden for t in terms]), hidden
        )


def train_reranker(
    model: Model, items: Sequence[Parts], classifying: set[int], rng: np.random.Generator, progress: Progress
) -> None:
    """Every item weighs the same: half as it is being rebuilt, and half with one property hidden."""
    steps = [query for query, _, _ in _rebuild(model.network_logits, items, rng)]
    taken: Counter[int] = Counter()
    rebuilding = []
    for index in rng.permutation(len(steps)):
        if taken[steps[index].item] < _STEPS_KEPT:
            taken[steps[index].item] += 1
            rebuilding.append(steps[index])
    queries, weights = rebuilding, [(1 - _ONE_HIDDEN_WEIGHT) / taken[query.item] for query in rebuilding]
    for number, parts in enumerate(items):
        chosen = [p for p in rng.permutation(list(parts)).tolist() if p not in classifying][:_ONE_HIDDEN_KEPT]
        queries += [Query.hiding(number, parts, frozenset({prop})) for prop in chosen]
        weights += [_ONE_HIDDEN_WEIGHT / len(chosen) for _ in chosen]
        # Users also ask about items that lack nothing.
        queries.append(Query.hiding(number, parts, frozenset()))
        weights.append(_COMPLETE_WEIGHT)

    batches: list[tuple[Evidence, Bools, Floats]] = []
    for rows in np.array_split(rng.permutation(len(queries)), len(queries) // _BATCH + 1):
        progress(Update("Teaching neural to use similar items", len(batches) * _BATCH, len(queries), "cases"))
        bags = [queries[row].shown for row in rows]
        candidates, evidence = model.evidence(bags, model.network_logits(bags))
        importance = np.array([[weights[row]] for row in rows], np.float32)
        batches.append((evidence, _hits([queries[row] for row in rows], candidates), importance))

    optimizer, total = Adam(model.reranker, _RATE), _EPOCHS * len(batches)
    for step in range(total):
        evidence, hits, importance = batches[step % len(batches)]
        reranking = Reranking(model.reranker, evidence)
        optimizer.step(reranking.gradients((sigmoid(reranking.logits) - hits) * importance), 1 - step / total)


def calibrate(model: Model, items: Sequence[Parts], rng: np.random.Generator) -> None:
    """Platt scaling of the lists that the whole model gives while it rebuilds the items."""
    queries, logits, hits = zip(*_rebuild(model.logits, items, rng), strict=True)
    sizes = np.log1p(model.sizes([query.shown for query in queries]))[:, None]
    listed = np.array(logits) > -40
    terms = np.stack(np.broadcast_arrays(np.array(logits), 1.0, sizes), axis=2)[listed]
    outcomes, unchanged = np.array(hits)[listed], np.array([1.0, 0.0, 0.0])
    # A pull towards no change keeps a handful of items from deciding much.
    weights, pull = unchanged.copy(), 10.0
    for _ in range(30):
        promised = sigmoid(terms @ weights)
        slope = terms.T @ (promised - outcomes) + pull * (weights - unchanged)
        curvature = terms.T * (promised * (1 - promised)) @ terms + pull * np.eye(3)
        step = np.linalg.solve(curvature, slope)
        weights -= step / max(1.0, 2 * np.abs(step).max())
    if weights[0] > 0:
        model.calibration = weights.astype(np.float32)


def _rebuild(
    score: Callable[[Sequence[Bag]], Floats], items: Sequence[Parts], rng: np.random.Generator
) -> Iterator[tuple[Query, Floats, Bools]]:
    """Show a few properties and accept each list's best hit. Yields the lists, as logits and hits."""

    def suggest(shown: Sequence[Item], *_: object) -> tuple[Ints, Floats]:
        logits = score(list(map(sorted, shown)))
        top = logits.argpartition(-min(_LIST, logits.shape[1]), axis=1)[:, -_LIST:]
        top = np.take_along_axis(top, np.argsort(-np.take_along_axis(logits, top, 1), 1, kind="stable"), 1)
        return top, np.take_along_axis(logits, top, 1)

    for start in range(0, len(items), _CHUNK):
        chunk = items[start : start + _CHUNK]
        hidden = [{p: tuple(parts[p]) for p in rng.permutation(list(parts))[FIRST_SHOWN:]} for parts in chunk]
        shown = [tuple(Query.hiding(0, p, frozenset(h)).shown) for p, h in zip(chunk, hidden, strict=True)]
        for step in islice(rebuild(shown, hidden, suggest), _MOST_STEPS):
            for case, bag, best, hits in zip(
                step.cases.tolist(), step.items, step.scores, step.hits, strict=True
            ):
                yield Query(start + case, sorted(bag), frozenset(chunk[case]).difference(bag)), best, hits


def _hits(queries: Sequence[Query], columns: Ints) -> Bools:
    return np.array(
        [[c in query.hidden for c in row] for query, row in zip(queries, columns.tolist(), strict=True)]
    )
