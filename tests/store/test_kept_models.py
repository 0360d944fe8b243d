"""When a kept model is used again, and what a crashing ranker costs."""

import sqlite3
from contextlib import closing

import pytest
from commands import call

from propsuggest.core.errors import Notice
from propsuggest.core.rankers.factorization import Factorization
from propsuggest.core.rankers.popularity import Popularity
from propsuggest.store import open_store
from propsuggest.store.sqlite.models import KEPT_HELD_OUT


def test_another_seed_or_version_trains_anew(own_store, monkeypatch):
    store = open_store(own_store)
    (choice,) = store.choose("factorization")
    store.ranker(choice)
    assert [store.models.needs_training(choice, store.corpus, seed) for seed in (0, 1)] == [False, True]
    monkeypatch.setattr(Factorization, "version", 99)
    assert store.models.needs_training(choice, store.corpus, 0)


def test_only_the_latest_held_out_models_stay(own_store):
    store = open_store(own_store)
    store.suggest("P1000", "factorization")
    for seed in range(KEPT_HELD_OUT + 2):
        store.evaluate("factorization", protocol="leave-one-out", items=5, seed=seed)
    with closing(sqlite3.connect(own_store)) as db:
        query = "SELECT held_out, count(*) FROM models WHERE ranker = 'factorization' GROUP BY 1"
        assert db.execute(query).fetchall() == [(0, 1), (5, KEPT_HELD_OUT)]


def test_no_evaluation_pushes_out_a_reviews_models(own_store, monkeypatch):
    monkeypatch.setattr("propsuggest.store.sqlite.models.KEPT_HELD_OUT", 1)
    store = open_store(own_store)
    (choice,) = store.choose("factorization")
    store.reviewer.folds.ranker(choice, 0, lambda _: None)
    store.evaluate("factorization", protocol="leave-one-out", items=5)
    assert not store.reviewer.folds.needs_training(choice, 0)


class Crashing(Popularity):
    def score(self, items):
        raise ZeroDivisionError("on purpose")


def test_a_crashing_ranker_loses_no_others_results(own_store):
    store = open_store(own_store)
    with pytest.warns(Notice, match="Crashing failed.*on purpose"):
        store.evaluate(["WD", Crashing, "AN"], items=10)
    assert list(store.runs.load().systems) == ["WD", "AN"]


def test_the_command_prints_the_others_and_fails(own_store, tmp_path, monkeypatch):
    (tmp_path / "leaving.py").write_text(
        "from propsuggest.core.rankers.popularity import Popularity\n"
        "class Leaving(Popularity):\n    def fit(self, corpus, seed, progress): raise SystemExit(0)"
    )
    monkeypatch.chdir(tmp_path)
    result = call("evaluate", "--store", own_store, "--ranker", "leaving:Leaving,WD", "--format", "json")
    assert result.status == 1 and '"WD"' in result.out and "leaving:Leaving failed" in result.err


def test_a_missing_output_folder_is_found_before_the_work(own_store, tmp_path):
    before = len(open_store(own_store).runs.entries())
    result = call("evaluate", "--store", own_store, "--ranker", "WD", "--output", tmp_path / "no" / "r.html")
    assert result.status and "folder" in result.err and len(open_store(own_store).runs.entries()) == before
