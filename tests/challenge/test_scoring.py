"""`challenge score`, against cases worked out by hand."""

from itertools import combinations

import numpy as np
import pytest
from bookshop import catalogue, library_files, table
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from propsuggest.core.challenge.measures import intra_list_diversity
from propsuggest.core.challenge.standings import PUBLISHED, standings


@pytest.fixture
def score(tmp_path):
    def run(task, submission, gold, *more):
        files = table(tmp_path / "mine.tsv", submission), "--gold", table(tmp_path / "gold.tsv", gold)
        return call("challenge", "score", *files, "--task", task, "--format", "json", *more)

    return run


@pytest.fixture
def books(tmp_path):
    """Books 1 and 2 have a Jaccard similarity of 1/2, 3 and 4 have nothing, and the rest share nothing."""
    return library_files(tmp_path, "a1 s1 s2", "a1 s1 s3", "g1", "g1", *(f"a{n}" for n in range(5, 31)))


def listed(user, items):
    return [(user, item, 100 - place) for place, item in enumerate(items)]


def problems(result):
    return {problem["kind"]: problem["count"] for problem in result.json.get("problems", [])}


def test_rmse(score):
    result = score(1, [(2, 1, 1), (1, 1, 4.5), (1, 2, 3), (9, 9, 0)], [(1, 1, 5), (1, 2, 3), (2, 1, 3)])
    assert result.json == {"rmse": approx(((0.25 + 0 + 4) / 3) ** 0.5)}
    assert "Left out 1 row that" in result.err


def test_f_is_the_harmonic_mean_of_means_and_a_user_who_liked_nothing_counts(score):
    gold = [(1, item, int(item in (1, 2, 6, 7))) for item in range(1, 8)] + [(2, 1, 1), (2, 2, 0), (3, 1, 0)]
    result = score(2, listed(1, range(1, 8)) + listed(2, [2, 1]) + listed(3, [1]), gold).json
    precision, recall = (2 / 5 + 1 / 5 + 0) / 3, (2 / 4 + 1 + 0) / 3
    assert result == approx({"f@5": 2 / 7, "precision@5": precision, "recall@5": recall})


def test_ties_go_to_the_lower_id_whatever_the_order_of_the_rows(score):
    gold = [(1, item, int(item >= 9)) for item in range(14, 4, -1)]
    assert score(2, [(1, item, 0) for _, item, _ in gold], gold).json["precision@5"] == approx(1 / 5)


def test_f_and_ild_at_twenty(score, books):
    gold = [(1, 1, 1), (1, 2, 0), (1, 21, 1), (2, 30, 1)]
    result = score(3, listed(1, range(1, 22)) + listed(2, range(11, 31)), gold, *books).json
    assert result["f@20"] == approx(2 * 0.05 * 0.75 / 0.8)
    assert result["ild@20"] == approx(((190 - 0.5) / 190 / 2 + 0.5) / 2)
    assert "problems" not in result


@given(st.lists(st.sets(st.sampled_from(["a1", "a2", "s1", "s2", "s3"])), min_size=2, max_size=8))
def test_ild_is_half_the_mean_jaccard_distance(books):
    distances = [1 - len(a & b) / max(len(a | b), 1) for a, b in combinations(books, 2)]
    topics = catalogue(*map(" ".join, books)).topics
    lists = np.array([[*range(len(books)), -1]])
    assert intra_list_diversity(topics, lists)[0] == approx(np.mean(distances) / 2, abs=1e-6)


def test_missing_pairs_are_refused_in_task_1_and_earn_nothing_in_task_2(score):
    refused = score(1, [(1, 1, 4)], [(1, 1, 5), (1, 2, 3)])
    assert refused.status == 1 and "Missing pairs: 1 (user 1 with item 2)" in refused.err
    result = score(2, [(1, 1, 4)], [(1, 1, 1), (1, 2, 1)])
    assert problems(result) == {"missing pairs": 1} and result.json["recall@5"] == 0.5


def test_a_repeated_hit_counts_once(score):
    result = score(2, [(1, 1, 9), (1, 1, 8), (1, 2, 1)], [(1, 1, 1), (1, 2, 0)])
    assert result.json["precision@5"] == approx(1 / 5)
    assert "Repeats: 1 (user 1 with item 1, line 2)" in result.err


def test_two_ratings_for_one_pair_are_refused(score):
    result = score(1, [(1, 1, 4), (1, 1, 5)], [(1, 1, 5)])
    assert result.status == 1 and "4 on line 1, and 5 on line 2" in result.err


def test_faults_in_lists_are_named(score, books, tmp_path):
    train = "--train", table(tmp_path / "train.tsv", [(1, 5, 0), (2, 6, 1)])
    mine, gold = listed(1, [*range(1, 20), 99]) + listed(2, [7, 7, 8]), [(1, 1, 1), (2, 7, 1), (3, 1, 1)]
    result = score(3, mine, gold, *books, *train)
    assert problems(result) == {"short lists": 2, "already rated": 1, "unknown items": 1, "repeats": 1}
    assert "user 2 has 2 of 20; user 3 has 0 of 20" in result.err
    assert "Already rated: 1 (user 1 with item 5, line 5)" in result.err
    assert result.json["precision@20"] == approx(2 / 20 / 3)
    assert score(3, mine, gold, *books, *train, "--strict").status == 1


def test_a_submission_for_other_users_is_refused(score):
    result = score(2, [(7, 1, 0.5)], [(1, 7, 1)])
    assert result.status == 1 and "order of the columns" in result.err


def test_task_3_needs_features_with_authors_or_subjects(score, tmp_path):
    assert "--mapping and --features" in score(3, [(1, 1, 1)], [(1, 1, 1)]).err
    files = library_files(tmp_path, "g1", "g1")
    assert "has no author predicate" in score(3, listed(1, [1, 2]), [(1, 1, 1)], *files).err
    renamed = score(3, listed(1, [1, 2]), [(1, 1, 1)], *files, "--predicate", "subject=dbo:literaryGenre")
    assert renamed.json["ild@20"] == 0


def test_the_published_figures_give_the_published_standings():
    assert standings(1, PUBLISHED) == {"helloWorld": 1, "UNIBA": 2, "UniAndes1": 3, "SemWex1": 4}
    assert list(standings(2, PUBLISHED)) == ["UNIBA", "helloWorld", "UniMannheim", "SemWex1", "VUAgroup"]
    third = {"helloWorld": 1, "UNIBA": 2, "UIMR-NUIGalway": 2, "SemWex1": 4, "IDEAL": 5, "LDOS": 5}
    assert standings(3, PUBLISHED) == third


def test_a_baseline_takes_no_place_with_any_diversifier():
    more = {name: {"f@20": 0.1, "ild@20": 0.5} for name in ("random+mmr", "popularity+authors")}
    assert standings(3, PUBLISHED | more) == standings(3, PUBLISHED)
