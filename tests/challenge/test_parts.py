"""The contracts of scorers and diversifiers, and the ensemble's parts."""

import numpy as np
import pytest
from bookshop import catalogue, feedback, fitted
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import sparse

from propsuggest.core.challenge import matrices
from propsuggest.core.challenge.approaches import DIVERSIFIERS, Approach
from propsuggest.core.challenge.diversifiers import MarginalRelevance
from propsuggest.core.challenge.feedback import Pairs
from propsuggest.core.challenge.recipes import RECIPES
from propsuggest.core.challenge.scorers import kernel
from propsuggest.core.challenge.scorers.base import Shortlist, TrainingData
from propsuggest.core.challenge.solving import solve
from propsuggest.core.challenge.tasks import Task

ENTRIES = [(recipe.name, task) for recipe in RECIPES for task in recipe.tasks]


def small_task(number, users=12, books=30):
    random = np.random.default_rng(0)
    collection = catalogue(*(f"a{random.integers(9)} s{random.integers(6)} g{n % 3}" for n in range(books)))
    top = 6 if number == 1 else 2
    rated = [{b: random.integers(top) for b in random.choice(books, 4, replace=False)} for _ in range(users)]
    asked = Pairs(*random.permutation(np.argwhere(np.ones((users, books))))[:90].T)
    return Task(number, feedback(books, *rated), collection, None if number == 3 else asked)


def lists_of(submission, users):
    return [submission.pairs.item[submission.pairs.user == user].tolist() for user in range(users)]


@pytest.mark.parametrize("diversifier", DIVERSIFIERS)
def test_any_diversifier_goes_on_any_recommender(diversifier):
    task = small_task(3)
    for recipe in RECIPES:
        lists = lists_of(solve(task, Approach(recipe, diversifier)), 12)
        for user, listed in enumerate(lists):
            assert len(set(listed)) == len(listed) == 20, recipe.name
            assert not set(listed) & set(task.train.item[task.train.user == user]), recipe.name


@pytest.mark.parametrize(("name", "number"), ENTRIES)
def test_blocks_of_users_change_nothing(name, number, monkeypatch):
    whole = solve(small_task(number), Approach.named(name))
    monkeypatch.setattr(matrices, "BLOCK_CELLS", 100)
    parted = solve(small_task(number), Approach.named(name))
    assert parted.score == approx(whole.score, abs=1e-3)
    assert np.mean(parted.pairs.item == whole.pairs.item) > 0.95, "but for rounding among equal scores"


@pytest.mark.parametrize(("name", "number"), ENTRIES)
@pytest.mark.parametrize("books", [("a1", "", ""), ("", "", "")], ids=["one feature", "no feature"])
def test_next_to_no_data_still_gives_an_answer(name, number, books):
    train = feedback(3, {0: 1, 1: 1, 2: 1}, {0: 1}, {})
    asked = None if number == 3 else Pairs(np.array([2, 1]), np.array([0, 2]))
    submission = solve(Task(number, train, catalogue(*books), asked), Approach.named(name))
    assert np.isfinite(submission.score).all()
    if number == 3:
        assert [*map(sorted, lists_of(submission, 3))] == [[], [1, 2], [0, 1, 2]]


def test_marginal_relevance_goes_from_the_ranking_to_the_most_varied_list():
    books = catalogue("a1 s1", "a1 s1", "a1 s2", "a2 s3")
    ranked = Shortlist(np.array([[0, 1, 2, 3]]), np.array([[4.0, 3, 2, 1]]))
    orders = []
    for weight in (0, 0.55, 1):
        diversifier = MarginalRelevance(weight)
        orders.append(diversifier.choose(ranked, fitted(diversifier, books, {0: 1}), 3)[0].tolist())
    assert orders == [[0, 1, 2], [0, 2, 3], [0, 3, 2]]


def test_kernel_ridge_equals_the_dense_solution():
    task = small_task(1)
    train, asked = task.train, task.pairs
    model = kernel.KernelRidge(
        {"item": 0.3, "author": 0.2, "constant": 0.1}, {"author": 0.4, "constant": 0.5}
    )
    fitted(
        model,
        task.catalogue,
        *(
            dict(zip(train.item[train.user == u], train.value[train.user == u], strict=True))
            for u in range(12)
        ),
    )
    authors = task.catalogue.values("author").toarray()

    def covariance(these):
        author = authors[these.item] @ authors[train.item].T
        shared = 0.3 * (these.item[:, None] == train.item) + 0.2 * author + 0.1
        return shared + (these.user[:, None] == train.user) * (0.4 * author + 0.5)

    mean = train.value.mean()
    dual = np.linalg.solve(covariance(train) + model.noise * np.eye(len(train)), train.value - mean)
    assert model.score(train, asked) == approx(mean + covariance(asked) @ dual, abs=0.01)


@given(st.lists(st.integers(0, 200), min_size=1, max_size=5))
def test_long_profiles_are_cut_into_pieces_that_hold_each_rating_once(sizes):
    train = feedback(200, *(dict.fromkeys(range(size), 1) for size in sizes))
    pieces = [piece[piece >= 0] for batch in kernel._pieces(train) for piece in batch]
    assert sorted(rating for piece in pieces for rating in piece) == list(range(len(train)))
    assert all(len(piece) <= kernel.PIECE and len(set(train.user[piece])) == 1 for piece in pieces)


@given(
    st.lists(st.lists(st.integers(0, 3), min_size=6, max_size=6), min_size=1, max_size=6), st.integers(1, 6)
)
def test_nearest_keeps_the_largest_products(rows, keep):
    dense = np.array(rows, float)
    cells = matrices.matrix(*np.nonzero(dense), dense.shape, dense[dense > 0])
    kept = matrices.nearest(cells, matrices.transposed(cells), keep).toarray()
    assert np.sort(kept)[:, -keep:].tolist() == np.sort(dense @ dense.T)[:, -keep:].tolist()
    assert ((kept > 0).sum(axis=1) <= keep).all()


def test_sorting_a_derived_matrix_leaves_its_source_whole():
    source = sparse.csr_array(([1.0, 2.0], [1, 0], [0, 2]), shape=(1, 2))
    matrices.unit_rows(source).sort_indices()
    assert source.toarray().tolist() == [[2, 1]]


@pytest.mark.parametrize("length", [3, 25, 40])
def test_a_sparse_shortlist_has_the_best_of_all_scores(length):
    task = small_task(3)
    model = Approach.named("IDEAL").recipe.scorer(3)
    model.fit(TrainingData(task.train, task.catalogue))
    scores = np.where(task.train.rated.toarray(), -np.inf, model.score_all(task.train))
    assert model.shortlist(task.train, length).scores[:, :30] == approx(-np.sort(-scores)[:, :length])


def test_an_embedding_has_the_cosines_of_the_truncated_svd():
    dense = np.random.default_rng(0).random((14, 40))
    dense[0] = 0
    left, strengths, _ = np.linalg.svd(dense[1:], full_matrices=False)
    exact = matrices.unit(left[:, :4] * strengths[:4])
    found = matrices.embed(sparse.csr_array(dense, dtype=np.float32), 4)
    assert found[1:] @ found[1:].T == approx(exact @ exact.T, abs=1e-3) and not found[0].any()
