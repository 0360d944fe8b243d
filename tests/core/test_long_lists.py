"""The quick ways to count many peers and to rank hundreds of properties agree with the plain ones."""

import numpy as np
import pytest
from corpora import generate, store_of

from propsuggest.core.corpus import Properties
from propsuggest.core.rankers.peers import PeerCounter
from propsuggest.core.ranking import Scores, top_k


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("tiered", [False, True])
def test_a_long_list_is_a_stable_sort_of_the_candidates(dtype, tiered):
    rng = np.random.default_rng(0)
    values = (rng.integers(0, 9, (6, 900)) * (rng.random((6, 900)) < np.linspace(0, 1, 6)[:, None])).astype(
        dtype
    )
    tiers, barred = rng.integers(0, 3, values.shape) * (values > 0) * tiered, rng.random(values.shape) < 0.1
    properties = Properties(np.arange(1, 901), np.ones(900, int))
    scores = Scores(values, tiers if tiered else None, floor=0)
    for row, top in enumerate(top_k(scores, [(1, 2)] * 6, properties, 300, barred).tolist()):
        candidates = [c for c in range(2, 900) if values[row, c] and not barred[row, c]]
        expected = sorted(candidates, key=lambda c: (-tiers[row, c], -values[row, c]))
        assert top == (expected + [-1] * 300)[:300]


def test_peers_are_counted_alike_in_groups_of_any_size(tmp_path):
    corpus = store_of(tmp_path, generate(1, 4000, properties=60)).corpus
    for table in (corpus.sets, corpus.sample):
        counter, order = PeerCounter(corpus, table), corpus.properties.ids.argsort()
        for size in (0, 1, 1000, 1001, len(table)):
            rows = np.arange(len(table))[::-1][:size]
            peers = counter.peers((), rows)
            assert peers.size == table.counts[rows].sum()
            assert peers.counts[order].tolist() == table.tally(rows).tolist()
