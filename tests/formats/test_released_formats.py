"""A store of each released format opens whole. The data and the judgements in these files are synthetic."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from corpora import generate, store_of

from propsuggest.store import open_store
from propsuggest.store.exports.formats import render_run
from propsuggest.store.sqlite.judgements import Judgements
from propsuggest.store.sqlite.models import load_model
from propsuggest.store.sqlite.schema import FORMAT_VERSION

HERE = Path(__file__).parent


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def old(request, tmp_path):
    (tmp_path / "store.db").write_bytes(
        gzip.decompress((HERE / f"version-{request.param}.db.gz").read_bytes())
    )
    return open_store(tmp_path / "store.db"), json.loads((HERE / f"version-{request.param}.json").read_text())


def assert_users_tables_are_whole(store, expected):
    for number, figures in enumerate(expected["runs"], 1):
        run = store.runs.load(number)
        for name, measures in figures.items():
            assert {measure: run.figure(name, measure) for measure in measures} == pytest.approx(measures)
        assert "Figure 1" in render_run(run, "html")
    assert [judgement[:5] for judgement in Judgements(store.path).all()] == [
        ("Test judge", "Q1", "P1000", True, ("SN", "WD")),
        ("Zoë", "Q1", "P1001", False, ("SN", "WD")),
    ]


def test_it_suggests_as_it_did_from_rules_sets_and_its_model(old):
    store, expected = old
    with closing(sqlite3.connect(store.path)) as db:
        ((key,),) = db.execute("SELECT key FROM models")
    assert load_model(store.path, key)[0]
    for name, found in store.suggest("instance of=human", expected["suggestions"], top=3).items():
        assert [s[:3] for s in found] == [
            (p, label, pytest.approx(score, rel=1e-3)) for p, label, score in expected["suggestions"][name]
        ]


def test_its_runs_can_be_read_and_repeated(old):
    store, expected = old
    assert_users_tables_are_whole(store, expected)
    assert store.evaluate("WD").figure("WD", "recall@7") == pytest.approx(
        expected["runs"][0]["WD"]["recall@7"]
    )


def test_a_rebuild_carries_its_runs_and_judgements_over(old):
    store, expected = old
    assert_users_tables_are_whole(store_of(store.path.parent, generate(1, 30), force=True), expected)


def test_the_schema_does_not_change_within_a_version(labelled, tmp_path):
    (tmp_path / "old.db").write_bytes(
        gzip.decompress((HERE / f"version-{FORMAT_VERSION}.db.gz").read_bytes())
    )
    schemas = []
    for path in (tmp_path / "old.db", labelled.path):
        with closing(sqlite3.connect(path)) as db:
            query = "SELECT m.name, c.name, c.type FROM sqlite_master m, pragma_table_info(m.name) c"
            schemas.append(sorted(db.execute(query)))
    assert schemas[0] == schemas[1]
