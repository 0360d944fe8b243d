"""Each mishap gets a right result or a one-line cause, and nothing is lost."""

import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from commands import call, spawn
from corpora import generate, store_of

from propsuggest.core.errors import Notice, StoreError
from propsuggest.store import open_store
from propsuggest.store.sqlite import connection

EVALUATE = "evaluate", "--ranker", "WD,SchemaTree", "--items", 20


def refused(result, cause):
    assert (result.status, result.out) == (1, "")
    assert cause in result.err
    assert len(result.err.splitlines()) == 1


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_files_that_are_no_store(tmp_path):
    (tmp_path / "notes.txt").write_text("shopping list\n" * 100)
    (tmp_path / "empty.db").touch()
    run_sql(tmp_path / "other.db", "CREATE TABLE rules (a)")
    for name in ("notes.txt", "empty.db", "other.db"):
        before = (tmp_path / name).read_bytes()
        refused(call("suggest", "--store", tmp_path / name), "is not a propsuggest store")
        assert (tmp_path / name).read_bytes() == before
    refused(call("info", "--store", tmp_path), "is a folder")
    refused(call("info", "--store", tmp_path / "absent.db"), "does not exist")
    assert not (tmp_path / "absent.db").exists()


def test_a_store_from_a_later_version(own_store):
    run_sql(own_store, "PRAGMA user_version = 99")
    refused(call("info", "--store", own_store), "Upgrade propsuggest")


def test_a_store_that_was_cut_off(own_store):
    own_store.write_bytes(own_store.read_bytes()[:50_000])
    refused(call("suggest", "P31", "--store", own_store), "is damaged")


@pytest.mark.parametrize(
    "harm",
    [
        "DROP TABLE rules",
        "DELETE FROM meta",
        "UPDATE sample SET terms = x'0102'",
        "UPDATE set_chunks SET members = x'ffffff7f'",
        "DELETE FROM antecedents WHERE property = 1000",
    ],
)
def test_a_store_that_was_tampered_with(own_store, harm):
    run_sql(own_store, harm)
    refused(call(*EVALUATE, "--store", own_store), "is damaged")


def test_a_zeroed_page_gives_the_right_figures_or_the_cause(own_store):
    whole = own_store.read_bytes()
    expected = open_store(own_store).evaluate("WD,SchemaTree", items=20).figures()
    with closing(sqlite3.connect(own_store)) as db:
        (size,) = db.execute("PRAGMA page_size").fetchone()
        roots = [
            page
            for (page,) in db.execute(
                "SELECT rootpage FROM sqlite_master WHERE tbl_name NOT GLOB 'run*' AND rootpage"
            )
        ]
    refusals = 0
    for page in [*roots, *random.Random(0).sample(range(1, len(whole) // size), 5)]:
        own_store.write_bytes(whole[: (page - 1) * size] + bytes(size) + whole[page * size :])
        try:
            assert open_store(own_store).evaluate("WD,SchemaTree", items=20).figures() == expected
        except StoreError:
            refusals += 1
    assert refusals >= 5


def test_a_locked_store(own_store, monkeypatch):
    monkeypatch.setattr(connection, "LOCK_SECONDS", 0.05)
    with closing(sqlite3.connect(own_store)) as other:
        other.execute("BEGIN EXCLUSIVE")
        refused(call("info", "--store", own_store), "locked by another program")


@pytest.mark.parametrize(
    "mishap", ["PRAGMA query_only = ON", "PRAGMA max_page_count = 1"], ids=["read-only", "full"]
)
def test_what_cannot_be_written_goes_to_the_sample_store(own_store, monkeypatch, mishap):
    """The pragmas make SQLite fail as on such a disk, which file modes cannot do for every user."""
    connect = connection._connect

    def hampered(path):
        db = connect(path)
        if path == own_store:
            db.execute(mishap)
        return db

    run_sql(own_store, "VACUUM")
    monkeypatch.setattr(connection, "_connect", hampered)
    store = open_store(own_store)
    with pytest.warns(Notice, match="kept in .*sample.db instead"):
        run = store.evaluate(["WD", "neural"], items=40)
    assert open_store().runs.load(run.id).figures() == run.figures()
    held_out = store.experiments.prepare(store.experiments.settings_of(run)).corpus
    assert not store.models.needs_training(store.choose("neural")[0], held_out, 0)
    assert store.runs.entries() == []


def test_writers_at_once_all_keep_their_runs(own_store):
    writers = [
        spawn("evaluate", "--ranker", "WD", "--table", "figures", "--seed", n, "--store", own_store)
        for n in range(2)
    ]
    store = open_store(own_store)
    mine = 0
    while any(writer.poll() is None for writer in writers) and mine < 40:
        store.evaluate("SN", items=5)
        mine += 1
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0, 0]
    assert len(store.runs.entries()) == mine + 2


def test_a_kill_in_the_middle_of_a_write_leaves_the_store_whole(own_store):
    run = open_store(own_store).evaluate("WD")
    script = """if True:
        import os, pathlib, sys
        from propsuggest.store.sqlite.connection import writing
        with writing(pathlib.Path(sys.argv[1])) as db:
            db.execute("PRAGMA cache_size = 1")
            db.execute("DELETE FROM runs")
            db.execute("INSERT INTO models VALUES (1, 'key', 'neural', 0, 1, zeroblob(5000000))")
            os._exit(9)"""
    assert subprocess.run([sys.executable, "-c", script, own_store]).returncode == 9
    assert Path(f"{own_store}-journal").exists()
    assert open_store(own_store).runs.load().figures() == run.figures()


def test_a_rebuild_keeps_runs_and_an_open_store_notices_it(tmp_path):
    old = store_of(tmp_path, generate(1, 80))
    run = old.evaluate("WD")
    stale = open_store(old.path)
    new = store_of(tmp_path, generate(2, 90), force=True)
    assert new.runs.load().figures() == run.figures()
    assert "by class" in call("runs", "show", "--store", new.path).out
    with pytest.raises(StoreError, match="rebuilt while it was open"):
        stale.suggest("P31=Q5")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk(labelled):
    with (
        Path("/dev/full").open("w") as full,
        spawn("suggest", "P31", "--store", labelled.path, stdout=full) as process,
    ):
        assert process.stderr.read().splitlines() == [
            "Error: Cannot write the output: No space left on device. Fix that and try again."
        ]
    assert process.returncode == 1
