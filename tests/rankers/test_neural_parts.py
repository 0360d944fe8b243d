"""The hand-written gradients, and the neighbour index against brute force."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.neural import network, reranker
from propsuggest.core.rankers.neural.neighbours import Neighbourhood, Neighbours, build_index
from propsuggest.core.rankers.vocabulary import Vocabulary


def assert_gradients(loss, arrays, gradients, rng):
    for name, gradient in gradients.items():
        nudge = 1e-6 * rng.normal(size=gradient.shape)
        arrays[name] += nudge
        above = loss()
        arrays[name] -= 2 * nudge
        assert (above - loss()) / 2 == pytest.approx((gradient * nudge).sum(), rel=1e-3), name
        arrays[name] += nudge


def test_the_networks_gradients():
    rng = np.random.default_rng(0)
    weights = {
        name: w.astype(float) for name, w in network.initial_weights(5, np.ones(5), 8, 12, rng).items()
    }
    weights["hidden"], direction = rng.normal(size=(2, 6, 8))
    mask = (rng.random((6, 12)) > 0.2) / 0.8

    def loss():
        hidden = weights["hidden"].copy()
        network.forward(weights, hidden, lambda: mask)
        return (hidden * direction).sum()

    slope = direction.copy()
    gradients = network.backward(
        weights, network.forward(weights, weights["hidden"].copy(), lambda: mask), slope
    )
    assert_gradients(loss, weights, gradients | {"hidden": slope}, rng)


def test_the_rerankers_gradients():
    rng = np.random.default_rng(0)
    weights = {name: rng.normal(0, 0.3, w.shape) for name, w in reranker.initial_weights(rng).items()}
    found = [
        Neighbourhood(np.arange(n), n, rng.integers(1, 4, (n, 6)), rng.random((n, 5)) < 0.5)
        for n in (0, 3, 7)
    ]
    logits, shares, direction = rng.normal(size=(3, 3, 5))
    evidence = reranker.Evidence.of(logits, shares, [3, 4, 5], found)
    gradients = reranker.Reranking(weights, evidence).gradients(direction)
    assert_gradients(
        lambda: (reranker.Reranking(weights, evidence).logits * direction).sum(), weights, gradients, rng
    )


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 400), st.sets(st.integers(0, 11), max_size=9))
def test_neighbours_are_described_exactly_and_include_the_twins(seed, size, query):
    rng = np.random.default_rng(seed)
    items = [
        frozenset(np.flatnonzero(rng.random(12) < np.geomspace(0.9, 0.02, 12)).tolist()) or frozenset({0})
        for _ in range(size)
    ]
    flat = np.array([term + 1 for each in items for term in sorted(each)])
    table = ItemTable.from_flat(flat, np.array([len(each) for each in items]), np.arange(size))
    index = build_index(table, Vocabulary(np.arange(1, 13)))
    candidates = sorted(set(range(12)) - query)
    found = Neighbours(index, 12).compare(sorted(query), np.array(candidates))
    neighbours = [items[number] for number in index["ids"][found.rows]]
    for each, differences, has in zip(neighbours, found.differences, found.has, strict=True):
        assert differences[:3].tolist() == [items.count(each), len(each - query), len(query - each)]
        assert has.tolist() == [candidate in each for candidate in candidates]
    if all(term in index["common"] for term in query):
        assert {each for each in items if query <= each and len(each - query) <= 1} <= set(neighbours)
