import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from propsuggest.core.corpus import Properties
from propsuggest.core.ranking import Scores, rank_of, top_k

THREE = Properties(np.array([1, 2, 3]), np.array([9, 8, 7]))
VALUES = st.sampled_from([-np.inf, 0.0, 1e-3, 0.5, 1.0, 3e4]) | st.integers(0, 9).map(float)


@given(
    st.lists(st.tuples(st.integers(0, 3), VALUES, st.booleans()), min_size=1, max_size=90),
    st.integers(1, 95),
    st.booleans(),
)
def test_top_k_and_rank_of_agree_with_sorting(cells, k, tiered):
    tiers, values, owned = (np.array(column) for column in zip(*cells, strict=True))
    properties = Properties(np.arange(1, len(cells) + 1), np.ones(len(cells), int))
    scores, items = (
        Scores(values[None], tiers[None] if tiered else None),
        [tuple(properties.ids[owned].tolist())],
    )
    candidates = np.flatnonzero(~owned & (values > -np.inf)).tolist()
    expected = sorted(candidates, key=lambda column: (-tiers[column] * tiered, -values[column], column))
    assert top_k(scores, items, properties, k)[0].tolist() == (expected + [-1] * k)[:k]
    ranks = [rank_of(scores, items, properties, np.array([column]))[0] for column in range(len(cells))]
    assert ranks == [expected.index(column) + 1 if column in expected else 0 for column in range(len(cells))]


@pytest.mark.parametrize("tier", [None, np.ones((1, 3), np.int16)])
def test_the_order_of_summing_does_not_break_a_tie(tier):
    values = np.array([[0.3 + 0.2 + 0.1, 0.1 + 0.2 + 0.3, 0.1]])
    assert values[0, 0] < values[0, 1]
    assert top_k(Scores(values, tier), [()], THREE, 2).tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "values", [[-3.0, -1.0, -2.0], [1e-200, 1e-100, 1e-150], [4e9, 4e9 + 2, 4e9 + 1], [1, 3, 2]]
)
def test_scores_of_any_scale_keep_their_order(values):
    assert top_k(Scores(np.array([values])), [()], THREE, 3).tolist() == [[1, 2, 0]]


def test_wide_batches_agree_with_sorting():
    rng = np.random.default_rng(0)
    values = rng.integers(0, 40, (60, 2000)).astype(float)
    values[:20, :512] += 1
    values[20:40, 1900] = 50
    values[40:, 5:1990] = -np.inf
    properties = Properties(np.arange(1, 2001), np.ones(2000, int))
    expected = np.argsort(-values, axis=1, kind="stable")[:, :10]
    assert np.array_equal(top_k(Scores(values), [()] * 60, properties, 10), expected)
