"""Fitting the reranker on items that neither the network nor its index has seen. It calibrates, too."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from propsuggest.core.arrays import Floats, Ints
from propsuggest.core.progress import Progress, Update
from propsuggest.core.rankers.neural.entries import Entries
from propsuggest.core.rankers.neural.games import FIRST_SHOWN
from propsuggest.core.rankers.neural.histories import Histories
from propsuggest.core.rankers.neural.model import Bag, LaterModel, Model
from propsuggest.core.rankers.neural.network import Weights, sigmoid, softmax
from propsuggest.core.rankers.neural.optimizer import Adam
from propsuggest.core.rankers.neural.reranker import Evidence, Reranking, initial_weights
from propsuggest.core.rebuilding import rebuild
from propsuggest.core.terms import Item

Parts = dict[int, Bag]
"""An item: each of its properties, with the terms that are shown when it is."""

Slope = Callable[[Floats], Floats]
"""Of the loss on some queries, given the changes to their candidates' logits."""

_LIST = 7
_MOST_STEPS = 98
_STEPS_KEPT = 5
_ONE_HIDDEN_KEPT = 5
_ONE_HIDDEN_WEIGHT = 0.5
_ORDER_WEIGHT = 0.5
_USUAL_SIZE = 10
_LATE_POWER = 0.7
_BATCH = 64
_EPOCHS = 4
_RATE = 0.01
_PULL = 0.0005
"""Towards no change. Where the network is right already, the reranker would drift."""
_CHUNK = 256


@dataclass(frozen=True)
class Query:
    shown: Bag
    hidden: list[int]
    """For a stage of a history, in the order in which they were added."""
    weights: tuple[float, float]
    """How much it counts for the probability, and for the order of `neural`'s list."""

    @classmethod
    def hiding(cls, parts: Parts, hidden: list[int], weights: tuple[float, float]) -> "Query":
        absent = set(hidden)
        return cls(
            sorted([t for p, terms in parts.items() if p not in absent for t in terms]), hidden, weights
        )


def stages(entries: Entries, items: Sequence[Parts], histories: Histories, count: int) -> list[Query]:
    """Where the items once stood. A stand-in history has no say in the order."""
    rows, sizes = histories.draw(min(count, len(entries.columns)))
    segments, taken = entries.segments.take(rows)
    ordered = segments.in_order(entries.columns[taken], histories.places(segments, taken))
    # A few huge items have most of the late stages, and the reranker would learn their quirks.
    weights = (sizes.clip(min=2) / _USUAL_SIZE) ** -_LATE_POWER
    says = _ORDER_WEIGHT * len(items) / weights.sum() * entries.ordered[rows]
    return [
        Query.hiding(items[row], history[size:].tolist(), (weight, say * weight))
        for row, size, history, weight, say in zip(
            rows, sizes, np.split(ordered, segments.starts[1:]), weights, says, strict=True
        )
    ]


def games(
    model: Model, items: Sequence[Parts], classifying: set[int], rng: np.random.Generator
) -> list[Query]:
    """Every item weighs the same: half as it is being rebuilt, and half with one property hidden."""
    items = [parts for parts in items if len(parts) > FIRST_SHOWN]
    steps, taken, kept = list(_rebuild(model, items, rng)), Counter[int](), []
    for item, shown in (steps[index] for index in rng.permutation(len(steps))):
        if taken[item] < _STEPS_KEPT:
            taken[item] += 1
            kept.append((item, shown))
    queries = [
        Query(sorted(shown), list(items[item].keys() - shown), (0, (1 - _ONE_HIDDEN_WEIGHT) / taken[item]))
        for item, shown in kept
    ]
    for parts in items:
        chosen = [p for p in rng.permutation(list(parts)).tolist() if p not in classifying][:_ONE_HIDDEN_KEPT]
        queries += [Query.hiding(parts, [prop], (0, _ONE_HIDDEN_WEIGHT / len(chosen))) for prop in chosen]
    return queries


def train_rerankers(
    model: Model, queries: Sequence[Query], rng: np.random.Generator, progress: Progress, task: str
) -> None:
    loss = _later_slope if isinstance(model, LaterModel) else _next_slope
    lessons: dict[int, list[tuple[Evidence, Slope, Floats]]] = {}
    # Stages and games get batches of their own, so an answer in which one kind has no say can skip them.
    kinds = [[query for query in queries if bool(query.weights[0]) is stage] for stage in (True, False)]
    batches = [
        [kind[row] for row in rows]
        for kind in filter(None, kinds)
        for rows in np.array_split(rng.permutation(len(kind)), len(kind) // _BATCH + 1)
    ]
    for done, asked in enumerate(batches[number] for number in rng.permutation(len(batches))):
        progress(Update(task, done, len(batches), "batches"))
        answers, candidates, evidence = model.evidence([query.shown for query in asked])
        weights = np.array([query.weights for query in asked], np.float32)
        for answer, logits in enumerate(answers):
            lessons.setdefault(answer, [])
            if weights[:, answer].any():
                slope = loss(asked, candidates, np.take_along_axis(logits, candidates, axis=1))
                lessons[answer].append((evidence[answer], slope, weights[:, answer, None]))
    model.rerankers = [_fit(each, rng) for each in lessons.values() if each]


def _fit(lessons: Sequence[tuple[Evidence, Slope, Floats]], rng: np.random.Generator) -> Weights:
    reranker = initial_weights(lessons[0][0], rng)
    optimizer, total = Adam(reranker, _RATE), _EPOCHS * len(lessons)
    for step in range(total):
        evidence, slope, weights = lessons[step % len(lessons)]
        reranking = Reranking(reranker, evidence)
        errors = slope(reranking.changes)
        optimizer.step(reranking.gradients(errors * weights), 1 - step / total)
    return reranker


def _later_slope(queries: Sequence[Query], candidates: Ints, logits: Floats) -> Slope:
    hidden = [set(query.hidden) for query in queries]
    hits = np.array([[c in has for c in row] for has, row in zip(hidden, candidates.tolist(), strict=True)])
    return lambda changes: sigmoid(logits + changes) - hits + _PULL * changes


def _next_slope(queries: Sequence[Query], candidates: Ints, shares: Floats) -> Slope:
    """The properties that are no candidates stand together as one more, which the reranker cannot change."""
    following = np.array([query.hidden[:1] or candidates[0, -1:] for query in queries])
    logits = np.log(np.append(shares, (1 - shares.sum(axis=1, keepdims=True)).clip(min=1e-6), axis=1))

    def slope(changes: Floats) -> Floats:
        changed = logits.copy()
        changed[:, :-1] += changes
        errors: Floats = softmax(changed)[:, :-1] - (candidates == following)
        return errors

    return slope


def _rebuild(model: Model, items: Sequence[Parts], rng: np.random.Generator) -> Iterator[tuple[int, Item]]:
    """Show a few properties and accept each list's best hit. Yields each item's number with what it shows."""

    def suggest(shown: Sequence[Item], *_: object) -> tuple[Ints, Floats]:
        _, logits = model.network_logits(list(map(sorted, shown)), games=True)
        top = logits.argpartition(-min(_LIST, logits.shape[1]), axis=1)[:, -_LIST:]
        top = np.take_along_axis(top, np.argsort(-np.take_along_axis(logits, top, 1), 1, kind="stable"), 1)
        return top, np.take_along_axis(logits, top, 1)

    for start in range(0, len(items), _CHUNK):
        chunk = items[start : start + _CHUNK]
        hidden = [{p: tuple(parts[p]) for p in rng.permutation(list(parts))[FIRST_SHOWN:]} for parts in chunk]
        shown = [tuple(Query.hiding(p, list(h), (0, 0)).shown) for p, h in zip(chunk, hidden, strict=True)]
        for step in islice(rebuild(shown, hidden, suggest), _MOST_STEPS):
            yield from zip((start + step.cases).tolist(), step.items, strict=True)
