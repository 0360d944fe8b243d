"""What is particular to each finalist's method."""

import numpy as np
import pytest
from bookshop import catalogue, feedback, fitted, pairs
from pytest import approx

from propsuggest.core.challenge.approaches import Approach
from propsuggest.core.challenge.combiners.fixed import Borda
from propsuggest.core.challenge.feedback import Pairs
from propsuggest.core.challenge.scorers.base import Shortlist
from propsuggest.core.challenge.scorers.baselines import ItemScorer
from propsuggest.core.challenge.scorers.clusters import ClusteredContent
from propsuggest.core.challenge.scorers.content import VectorSpace
from propsuggest.core.challenge.scorers.factors import BiasedFactors
from propsuggest.core.challenge.scorers.pagerank import PageRank
from propsuggest.core.challenge.scorers.spreading import SpreadingActivation


def scorer(name, task):
    return Approach.named(name).recipe.scorer(task)


def chosen(name, books, length):
    """What an approach's diversifier keeps of all the books, ranked in their order."""
    diversifier = Approach.named(name).make_diversifier()
    train = fitted(diversifier, books, {0: 1})
    ranked = Shortlist(np.arange(len(books))[None], -np.arange(len(books), dtype=float)[None])
    return diversifier.choose(ranked, train, length)[0].tolist()


class Fixed(ItemScorer):
    def __init__(self, *scores):
        self.scores = np.array(scores, float)

    def fit(self, training):
        pass


def two_camps(low=0, high=1, users=60):
    """Books 0 to 5 are one author's and 6 to 11 another's. Nobody has rated 5 or 11."""
    books = catalogue(*["a1 s1"] * 6, *["a2 s2"] * 6)
    rated = [book for book in range(12) if book % 6 < 5]
    return books, [{book: high if book // 6 == user % 2 else low for book in rated} for user in range(users)]


def test_semwex_builds_an_unrated_books_factors_from_its_features():
    books, users = two_camps(1, 5)
    model, free = scorer("SemWex1", 1), BiasedFactors()
    train = fitted(model, books, *users)
    fitted(free, books, *users)
    assert model.items[5] == approx(model.items[0])
    liked, disliked = model.score(train, pairs((0, 5), (0, 11)))
    assert liked > 4 and disliked < 2
    assert free.score(train, pairs((0, 5), (0, 11))) == approx([3, 3], abs=0.05)


def test_semwex_keeps_each_authors_best_book():
    assert chosen("SemWex1", catalogue("a1 s1", "a1", "a2 s1", "a2", "a3 s1"), 3) == [0, 2, 4]


def test_helloworld_aggregates_ranks_and_not_scores():
    assert isinstance(scorer("helloWorld", 2), Borda)
    borda = Borda([(1, Fixed(1000, 2, 1)), (1, Fixed(1, 3, 2)), (1, Fixed(5, 7, 5))])
    points = borda.score(feedback(3, {0: 1}), pairs((0, 0), (0, 1), (0, 2)))
    assert points.tolist() == [2 + 0 + 0, 1 + 2 + 2, 0 + 1 + 0]


def test_helloworld_stacks_on_folds_so_that_noise_is_not_learned():
    random = np.random.default_rng(0)
    users = [
        {book: random.integers(1, 6) for book in random.choice(40, 8, replace=False)} for _ in range(150)
    ]
    model = scorer("helloWorld", 1)
    train = fitted(model, catalogue(*(f"a{n // 4}" for n in range(40))), *users)
    assert model.score_all(train)[train.rated.toarray() == 0].std() < 0.3


def test_helloworld_repeats_no_author_or_category():
    assert chosen("helloWorld", catalogue("a1 s1", "a1 s2", "a2 s1", "a3 s2", "a4 s3"), 3) == [0, 3, 4]


def test_ideal_scores_by_tanimoto_similarity():
    model = scorer("IDEAL", 2)
    train = fitted(model, catalogue("a1 s1 s2", "a1 s1 s3 g1", "s2", "a9 g1"), {0: 1, 3: 0})
    assert model.score(train, pairs((0, 1), (0, 2))) == approx([2 / 4, 1 / 3])


def test_ideal_keeps_the_books_least_like_the_others():
    assert chosen("IDEAL", catalogue("a1 s1", "a1 s1", "a1 s1", "a2 s2", "a3 s3"), 2) == [3, 4]


def test_unibas_profile_is_orthogonal_to_the_disliked():
    model = VectorSpace()
    train = fitted(model, catalogue("s1 s2", "s2 s3", "s1", "s2", "s3"), {0: 1, 1: 0})
    scores = model.score_all(train)[0]
    assert scores[1] == approx(0, abs=1e-5)
    assert scores[2] > scores[3] > 0 > scores[4]


def test_unibas_priors_are_split_80_10_10():
    uniba = Approach.named("UNIBA").recipe
    walk = uniba.scorer(3).members[0][1]
    assert uniba.diversifier == "none"
    train = fitted(walk, catalogue("a1", "a1", "a2", "a1", "a3", "a2"), {0: 1, 1: 1, 2: 0}, {5: 1})
    priors = walk.priors(train)[0]
    assert walk.values == approx(0.1)
    assert priors[:3] == approx([0.4, 0.4, 0]) and priors[3:].sum() == approx(0.1)
    assert priors[4] > priors[3], "unlike the liked books"
    assert priors[4] > priors[5], "novel"


@pytest.mark.parametrize("task", [1, 2, 3])
def test_unibas_popularity_is_the_ratio_of_positive_ratings(task):
    popularity = Approach.named("UNIBA").recipe.scorer(task).members[2][1]
    fitted(popularity, catalogue("a1", "a2", "a3"), {0: 1, 1: 1}, {0: 1}, {0: 0}, {0: 0})
    assert popularity.scores.tolist() == approx([0.5, 1, 0.6])


def test_pagerank_tends_to_the_solution_of_its_equation():
    walk = PageRank(rounds=80)
    train = fitted(walk, catalogue("a1", "a1 s1", "s1"), {0: 1})
    step = np.array([[1 / 2, 1 / 2, 0], [1 / 4, 1 / 2, 1 / 4], [0, 1 / 2, 1 / 2]])
    exact = 0.15 * np.linalg.solve(np.eye(3) - 0.85**2 * step.T, [1, 0, 0])
    assert walk.score_all(train)[0] == approx(exact, rel=1e-4)


def test_semstim_spreads_beyond_neighbours_but_not_through_hubs():
    assert isinstance(scorer("UIMR-NUIGalway", 3), SpreadingActivation)
    model = SpreadingActivation(most_edges=3)
    train = fitted(model, catalogue("a1 g1", "a1 s1", "s1", "g1", "g1", "g1"), {0: 1})
    levels = model.activation(train)[0]
    assert levels[1] > levels[2] > 0 and not levels[3:].any()
    assert set(model.shortlist(train, 5).items[0]) == {1, 2, 3, 4, 5}, "filled up at random"


def test_semstim_stops_once_it_has_enough_books():
    model = SpreadingActivation(targets=1)
    train = fitted(model, catalogue("a1", "a1 s1", "s1"), {0: 1})
    assert model.activation(train)[0, 2] == 0


def test_unimannheim_learns_a_classifier_for_each_cluster_of_users():
    books = catalogue(*["a1"] * 3, *["a2"] * 3, *["s1"] * 3, *["s2"] * 3)
    camps = [{0: 1, 3: 0, 6: 1, 7: 1}, {0: 0, 3: 1, 9: 1, 10: 1}]
    model = scorer("UniMannheim", 2)
    train = fitted(model, books, *camps * 20, {6: 1, 7: 1}, {9: 1, 10: 1})
    first, second = model.score(train, pairs((40, 2), (40, 5), (41, 2), (41, 5))).reshape(2, 2)
    assert first[0] > first[1] and second[0] < second[1]


def test_vuagroup_weighs_each_pattern_by_the_users_own_ratings():
    model = scorer("VUAgroup", 2)
    books = catalogue("a1 s1", "a1 s2", "a2 s1", "a1", "s1")
    train = fitted(model, books, {0: 1, 1: 1, 2: 0}, {0: 1, 1: 0, 2: 1})
    by_author, by_subject = (
        model.weights(train, model.paths[f"same {name}"]) for name in ("author", "subject")
    )
    assert by_author[0] > by_subject[0] and by_author[1] < by_subject[1]


def test_vuagroup_follows_influence():
    model = scorer("VUAgroup", 2)
    books = catalogue("a1", "a2", "a3", links=[("a2", "http://dbpedia.org/ontology/influencedBy", "a1")])
    scores = model.score_all(fitted(model, books, {0: 1}))[0]
    assert scores[1] > scores[2] == 0


def test_ldos_keeps_the_rules_that_most_of_their_cases_bear_out():
    model = scorer("LDOS", 3)
    train = fitted(model, catalogue("a1 s1", "s1", "s1", "a1", "s1"), {0: 1, 1: 0, 2: 0})
    assert model.score_all(train)[0, 3:] == approx([np.log(2) / 2**0.5, 0])


def test_ldos_drops_the_book_whose_absence_leaves_most_diversity():
    books = catalogue("s1 s2 s3", "s1", "s2", "s3", "s4", "s4")
    assert chosen("LDOS", books, 5) == [0, 1, 2, 3, 4], "of equals, the lowest goes"
    assert chosen("LDOS", books, 4) == [1, 2, 3, 4]


def test_uniandes_switches_to_content_for_a_cold_book_or_user():
    books, users = two_camps(1, 5)
    model = scorer("UniAndes1", 1)
    train = fitted(model, books, *users, {0: 5, 6: 1})
    assert model.warm.implicit and isinstance(model.cold, ClusteredContent)
    asked = pairs((0, 1), (0, 5), (60, 1))
    warm, cold = model.warm.score(train, asked), model.cold.score(train, asked)
    assert model.score(train, asked) == approx([warm[0], cold[1], cold[2]])
    assert not np.allclose(warm, cold, atol=0.05)


def test_svd_plus_plus_learns_from_which_books_were_rated():
    camps = [{0: 3, 2: 5, 3: 1}, {1: 3, 2: 1, 3: 5}]
    model = BiasedFactors(implicit=True, penalty=1)
    train = fitted(model, catalogue("", "", "", ""), *camps * 30, {0: 3}, {1: 3})
    first, second = model.score(train, Pairs(np.array([60, 61]), np.array([2, 2])))
    assert first > second + 1


def test_broader_subjects_and_abstracts_join_books():
    broader = "http://www.w3.org/2004/02/skos/core#broader"
    abstract = "http://dbpedia.org/ontology/abstract"
    links = [("s1", broader, "mid"), ("mid", broader, "top"), ("s2", broader, "top")]
    links += [("book2", abstract, "A tale of the whale."), ("book3", abstract, "The Whale again")]
    joined = catalogue("s1", "s2", "", "", links=links).similar.toarray() > 0
    assert joined.tolist() == [[True, True, False, False]] * 2 + [[False, False, True, True]] * 2
