"""The hand-written gradients, and the neighbour index against brute force."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from propsuggest.core.items import ItemTable
from propsuggest.core.rankers.neural import network, reranker
from propsuggest.core.rankers.neural.neighbours import Neighbourhood, Neighbours, build_index
from propsuggest.core.rankers.neural.precedents import Precedents, index_histories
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


@pytest.mark.parametrize(("answers", "kinds"), [(2, 1), (1, 3)])
def test_the_rerankers_gradients(answers, kinds):
    rng = np.random.default_rng(0)
    found = [
        Neighbourhood(np.arange(n), n, rng.integers(1, 4, (n, 6)), rng.random((n, 5 * kinds)) < 0.5)
        for n in (0, 3, 7)
    ]
    logits, (shares, direction) = rng.normal(size=(3, 5, answers)), rng.normal(size=(2, 3, 5))
    evidence = reranker.Evidence.of(logits, shares, [3, 4, 5], found)
    weights = {
        name: rng.normal(0, 0.3, w.shape) for name, w in reranker.initial_weights(evidence, rng).items()
    }
    gradients = reranker.Reranking(weights, evidence).gradients(direction)
    assert_gradients(
        lambda: (reranker.Reranking(weights, evidence).changes * direction).sum(), weights, gradients, rng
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
    for each, differences, has in zip(neighbours, found.differences, found.votes, strict=True):
        assert differences[:3].tolist() == [items.count(each), len(each - query), len(query - each)]
        assert has.tolist() == [candidate in each for candidate in candidates]
    if all(term in index["common"] for term in query):
        assert {each for each in items if query <= each and len(each - query) <= 1} <= set(neighbours)


@settings(max_examples=40, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 60), st.sets(st.integers(0, 11), max_size=9))
def test_precedents_vote_for_what_they_got_next(seed, size, query):
    rng, end = np.random.default_rng(seed), 12
    orders = [rng.permutation(end)[: rng.integers(1, end + 1)].tolist() for _ in range(size)]
    flat, sizes = np.concatenate([np.sort(order) + 1 for order in orders]), np.array(list(map(len, orders)))
    table = replace(
        ItemTable.from_flat(flat, sizes, np.arange(size)),
        places=np.concatenate(list(map(np.argsort, orders))),
    )
    index = index_histories(table, Vocabulary(np.arange(1, end + 1)), np.ones(end), rng)
    candidates = [*sorted(set(range(end)) - query), end]
    found = Precedents(index, end).compare(sorted(query), np.array(candidates))
    assert len(found.rows) == min(32, sum(bool(query & set(order)) for order in orders))
    for row, differences, votes in zip(found.rows, found.differences, found.votes, strict=True):
        order = [*orders[row], end]
        first = next(prop for prop in order if prop not in query)
        after = order[max(order.index(prop) for prop in query if prop in order) + 1]
        assert votes.tolist() == [vote for c in candidates for vote in (c == first, c == after, c in order)]
        assert differences[1:3].tolist() == [len(set(orders[row]) - query), len(query - set(order))]
