"""A store of each released format opens whole. The data and the judgements in these files are synthetic."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from corpora import generate, store_of

from propsuggest.core.editing.births import birth_year
from propsuggest.core.errors import Notice, StoreError
from propsuggest.core.evaluation.replay import recovered, turns
from propsuggest.core.rankers.factorization import Factorization
from propsuggest.store import open_store
from propsuggest.store.experiments.reruns import choices_of
from propsuggest.store.exports.formats import render_run
from propsuggest.store.sqlite.judgements import Judgements
from propsuggest.store.sqlite.schema import FORMAT_VERSION

HERE = Path(__file__).parent


@pytest.fixture(params=[f"version-{n}" for n in range(1, FORMAT_VERSION + 1)])
def old(request, tmp_path):
    (tmp_path / "store.db").write_bytes(gzip.decompress((HERE / f"{request.param}.db.gz").read_bytes()))
    return open_store(tmp_path / "store.db"), json.loads((HERE / f"{request.param}.json").read_text())


def assert_users_tables_are_whole(store, expected):
    for number, figures in enumerate(expected["runs"], 1):
        run = store.runs.load(number)
        for name, measures in figures.items():
            assert {measure: run.figure(name, measure) for measure in measures} == pytest.approx(measures)
        assert ("<table>" if run.kind.startswith("challenge") else "Figure 1") in render_run(run, "html")
    assert [judgement[:5] for judgement in Judgements(store.path).all()] == [
        ("Test judge", "Q1", "P1000", True, ("SN", "WD")),
        ("Zoë", "Q1", "P1001", False, ("SN", "WD")),
    ]


def test_it_suggests_as_it_did_from_rules_sets_and_its_model(old, monkeypatch):
    store, expected = old
    monkeypatch.setattr(Factorization, "fit", lambda *_: pytest.fail("the kept model was not used"))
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


def query(path, sql):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql).fetchall()


def test_it_is_read_unchanged_even_if_read_only(old):
    store, expected = old
    before = store.path.read_bytes()
    store.path.chmod(0o444)
    assert_users_tables_are_whole(open_store(store.path), expected)
    assert store.path.read_bytes() == before


def test_its_run_replays(old):
    store, _ = old
    run = store.runs.load(1)
    settings = store.experiments.settings_of(run)
    experiment = store.experiments.prepare(settings)
    for choice in choices_of(run, list(run.systems)):
        ranker = store.ranker(choice, held_out=settings)
        found = [len(recovered(turns(experiment.protocol, ranker, case))) for case in experiment.cases]
        assert found == run.systems[choice.name].parts["found"].tolist()


def test_a_rebuild_carries_over_runs_judgements_and_all_that_the_user_added(old):
    store, expected = old
    with closing(sqlite3.connect(store.path)) as db:
        db.executescript("""
            CREATE TABLE "my ""notes"" 1" (note TEXT, shout AS (upper(note)));
            INSERT INTO "my ""notes"" 1" (rowid, note) VALUES (7, 'good run'), (9, 'bad seed');
            CREATE VIRTUAL TABLE found USING fts5(note);
            INSERT INTO found (rowid, note) VALUES (9, 'bad seed');
            CREATE TABLE keyed (a, b, PRIMARY KEY (a)) WITHOUT ROWID;
            INSERT INTO keyed VALUES (1, x'00ff');
            CREATE VIEW common AS SELECT max(support) FROM antecedents;
            CREATE INDEX mine ON rules (count);
            CREATE TRIGGER logged AFTER INSERT ON runs BEGIN INSERT INTO keyed VALUES (new.id + 10, 0); END;
            ALTER TABLE runs ADD remark TEXT;
            UPDATE runs SET remark = 'first' WHERE id = 1;
        """)
    new = store_of(store.path.parent, generate(1, 30), force=True)
    assert_users_tables_are_whole(new, expected)
    joined = """SELECT shout FROM "my ""notes"" 1" WHERE rowid IN (SELECT rowid FROM found('seed'))"""
    assert query(new.path, joined) == [("BAD SEED",)]
    assert query(new.path, "SELECT * FROM common") == [(new.corpus.properties.counts[0],)]
    assert query(new.path, "SELECT remark FROM runs WHERE id = 1") == [("first",)]
    assert query(new.path, "SELECT tbl_name FROM sqlite_master WHERE name = 'mine'") == [("rules",)]
    number = new.evaluate("WD").id
    assert query(new.path, "SELECT * FROM keyed") == [(1, b"\x00\xff"), (number + 10, 0)]


def test_what_cannot_be_carried_over_is_named_and_nothing_is_lost(old):
    store, expected = old
    query(store.path, "CREATE UNIQUE INDEX one_each ON sample (terms) WHERE id > 200")
    with pytest.raises(StoreError, match="Cannot carry your 'one_each'"):
        store_of(store.path.parent, generate(1, 5) * 50, force=True)
    assert_users_tables_are_whole(open_store(store.path), expected)


def test_the_first_write_migrates_it_to_todays_schema(old, labelled):
    store, expected = old
    store.evaluate("WD")
    columns = "SELECT m.name, c.name, c.type FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY 1, 2"
    assert query(store.path, columns) == query(labelled.path, columns)
    assert query(store.path, "PRAGMA user_version") == [(FORMAT_VERSION,)]
    assert_users_tables_are_whole(store, expected)


@pytest.mark.parametrize("old", ["version-1"], indirect=True)
def test_a_users_table_gives_way_to_one_of_ours_with_its_name(old):
    store, _ = old
    query(store.path, "CREATE TABLE Statement_Rules AS SELECT 'mine' AS whose")
    with pytest.warns(Notice, match="yours is called statement_rules_1"):
        new = store_of(store.path.parent, generate(1, 30), force=True)
    assert query(new.path, "SELECT * FROM statement_rules_1") == [("mine",)]


@pytest.mark.parametrize("old", ["version-1"], indirect=True)
def test_what_format_1_did_not_keep_says_to_rebuild(old):
    with pytest.raises(StoreError, match=r"format 1.*Rebuild"):
        old[0].evaluate("WD", protocol="history")


@pytest.mark.parametrize("old", ["version-2"], indirect=True)
def test_its_histories_statements_births_and_constraints_are_read_as_they_were(old):
    store, expected = old
    repeated = {3: store.evaluate("WD", protocol="history")}
    repeated |= {
        number: store.evaluate("frequency", target=target)
        for number, target in enumerate(("qualifier", "reference", "value", "unit"), 5)
    }
    for number, run in repeated.items():
        (name,) = run.systems
        assert {m: run.figure(name, m) for m in run.headline} == pytest.approx(
            expected["runs"][number - 1][name]
        )
    assert birth_year(store.items.get("Q100").terms) == 1980
    assert query(store.path, "SELECT property, kind FROM property_constraints") == [(1023, 18644427)]
