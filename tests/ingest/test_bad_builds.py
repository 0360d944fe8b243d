import errno
import os
import sqlite3
from contextlib import closing

import pytest
from building import ITEMS, dump, entities, query, random_items, sample_of, table, write
from commands import call

from propsuggest.core.errors import StoreError
from propsuggest.store.ingest import staging
from propsuggest.store.ingest.pipeline import build
from propsuggest.store.sqlite import connection
from propsuggest.store.sqlite.schema import USER_TABLES

USER_ROWS = """
INSERT INTO runs VALUES (7, 'today', 'kind', 1, '{}', '[]', 'x', x'00');
INSERT INTO run_systems VALUES (7, 0, 'WD', '{}', x'01');
INSERT INTO run_figures VALUES (7, 'WD', 'recall@7', 0.5);
INSERT INTO judgements VALUES ('Ada', 'Q1', 'P18', 1, '[]', 'today');
INSERT INTO models VALUES (1, 'key', 'neural', 0, 1.0, x'');
"""


def execute(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_a_rebuild_needs_force_and_keeps_the_users_rows(built, store):
    built(dump())
    execute(store, USER_ROWS)
    before = {name: query(store, f"SELECT * FROM {name}") for name in USER_TABLES}
    with pytest.raises(StoreError, match="--force"):
        built("P1 P2\n", force=False)
    assert built("P1 P2\n").items == 1
    assert {name: query(store, f"SELECT * FROM {name}") for name in USER_TABLES} == before
    assert all(before.values())
    assert query(store, "SELECT * FROM models") == []


def test_rows_written_during_a_build_are_kept(built, store):
    built(dump())
    built(dump(), progress=lambda update: update.stage == "Saving the store" and execute(store, USER_ROWS))
    assert query(store, "SELECT judge FROM judgements") == [("Ada",)]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda store: write(store, "my thesis"), "not a propsuggest store"),
        (lambda store: execute(store, "PRAGMA application_id = 0"), "not a propsuggest store"),
        (lambda store: execute(store, "PRAGMA user_version = 99"), "format version 99"),
        (lambda store: write(store, store.read_bytes()[:9000]), "damaged"),
    ],
)
def test_force_replaces_only_a_sound_store_of_ours(built, store, spoil, cause):
    built(dump())
    spoil(store)
    before = store.read_bytes()
    with pytest.raises(StoreError, match=f"{cause}.*left alone"):
        built(dump())
    assert store.read_bytes() == before


def test_a_locked_store_costs_no_reading(built, store, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "LOCK_SECONDS", 0.01)
    built("P1 P2\n")
    with closing(sqlite3.connect(store)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked"):
            built(dump())
    assert build(tmp_path / "source-0", store, force=True, wikidata=False).resumed == 3


def test_two_builds_of_one_store(built, store, tmp_path):
    def second(update):
        with pytest.raises(StoreError, match="Another build"):
            build(tmp_path / "source-0", store)

    built(dump(), progress=second)
    assert sample_of(store) == ITEMS


def test_a_full_disk(built, store, tmp_path, small_blocks, monkeypatch):
    built(dump())
    old, items, write_shard = store.read_bytes(), random_items(40), staging.write_shard

    def filling(table, path):
        write_shard(table, path)
        if path.name == "labels-000002.parquet":
            os.truncate(path, 10)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(StoreError, match="disk is full"):
        patch.setattr(staging, "write_shard", filling)
        built(dump(entities(items)))
    assert store.read_bytes() == old
    assert build(tmp_path / "source-0", store, force=True, wikidata=False).resumed > 0
    assert sample_of(store) == items


def test_a_folder_of_the_users_is_not_taken_for_the_workspace(built, tmp_path):
    (tmp_path / "store.db.building").mkdir()
    notes = write(tmp_path / "store.db.building" / "notes", "mine")
    with pytest.raises(StoreError, match="in the way"):
        built(dump())
    assert notes.read_text() == "mine"


def test_a_folder_as_the_source_with_awkward_names(tmp_path):
    folder = tmp_path / "Zoë's [old] $dumps; a=1 100%"
    (folder / "more").mkdir(parents=True)
    write(folder / "part-2.json", dump(entities({"Q1": {"P17"}})))
    write(folder / "part-10.json", dump(entities()[:2]))
    write(folder / "more" / "rows.tsv", table({"Q3": ITEMS["Q3"]}))
    write(folder / "labels.csv", "id,label\nQ1,Ada\n")
    for name in ("README.md", ".DS_Store", "sha1sum.txt"):
        write(folder / name, "no data")
    for _ in range(2):
        result = call("build", folder, "--store", folder / "a store", "--force", "--other-wikibase")
        assert (result.status, "distinct properties" in result.out) == (0, True), result.err
    assert sample_of(folder / "a store") == ITEMS
    assert query(folder / "a store", "SELECT label FROM sample WHERE id = 1") == [("Ada",)]
    assert call("info", "--store", folder / "a store").out.startswith(result.out)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--limit", "0"], 2, "--limit takes"),
        (["--memory", "lots"], 2, "--memory takes"),
        (["--classifier", "Q5"], 2, "--classifier takes"),
        (["--language", "English"], 2, "--language takes"),
        (["--labels", "absent.csv"], 1, "absent.csv does not exist"),
        (["--store", "source"], 2, "both a source and the store"),
        (["--store", "."], 1, "is a folder"),
        (["--store", "source/inside.db"], 1, "Cannot build"),
        (["--temp-dir", "source"], 1, "Cannot build"),
        (["-", "--labels", "-"], 2, "only once"),
    ],
)
def test_a_wrong_call_is_one_line_and_leaves_nothing(tmp_path, monkeypatch, arguments, status, cause):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "source", dump())
    result = call("build", "source", *([] if "--store" in arguments else ["--store", "store.db"]), *arguments)
    assert (result.status, result.err.count("\n")) == (status, 1)
    assert cause in result.err
    assert [path.name for path in tmp_path.iterdir()] == ["source"]
