"""Stores that their users have changed with other programs."""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
from commands import call

from propsuggest.core.errors import StoreError
from propsuggest.store import build_store, open_store
from propsuggest.store.ingest import publish
from propsuggest.store.sqlite import connection

EVALUATE = "evaluate", "--ranker", "WD,SN", "--items", 20, "--protocol", "leave-one-out"


def sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def listed(store):
    return call("runs", "list", "--store", store, "--format", "json").json["tables"]["runs"]


@pytest.fixture(scope="module")
def two_runs(labelled, tmp_path_factory):
    path = shutil.copy(labelled.path, tmp_path_factory.mktemp("runs"))
    for split in ("test", "validation"):
        assert call(*EVALUATE, "--split", split, "--store", path).status == 0
    return path


@pytest.fixture
def store(two_runs, tmp_path):
    return shutil.copyfile(two_runs, tmp_path / "store.db")


@pytest.fixture
def rebuild(store, tmp_path):
    (tmp_path / "new.tsv").write_text("Q1\tP31\tQ5\nQ1\tP17\tQ6\nQ2\tP31\tQ5\n")
    return lambda: build_store(tmp_path / "new.tsv", store, force=True)


def assert_rebuilt(store):
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert open_store(store).summary.items == 2


@pytest.mark.parametrize("page_size", [4096, 65536])
def test_a_rebuild_over_a_write_ahead_log(store, rebuild, page_size):
    sql(store, f"PRAGMA page_size = {page_size}; VACUUM; PRAGMA journal_mode = WAL")
    rebuild()
    assert_rebuilt(store)
    assert len(listed(store)) == 2


def test_while_another_program_has_the_log_open(store, rebuild, monkeypatch):
    carry_over = publish.carry_over

    def no_write_can_be_lost(old, new):
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("INSERT INTO notes VALUES ('late')")
        carry_over(old, new)

    monkeypatch.setattr(publish, "carry_over", no_write_can_be_lost)
    with closing(sqlite3.connect(store, timeout=0, isolation_level=None)) as other:
        other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes AS SELECT 'only in the log'")
        rebuild()
        assert other.execute("SELECT count(*), * FROM notes").fetchall() == [(1, "only in the log")]
        assert other.execute("SELECT count(*) FROM sample").fetchone() == (2,)
    assert_rebuilt(store)


def test_a_copy_that_cannot_get_the_lock_changes_nothing(store, two_runs, monkeypatch):
    monkeypatch.setattr(connection, "LOCK_SECONDS", 0.01)
    with closing(sqlite3.connect(store, isolation_level=None)) as other:
        other.executescript("PRAGMA journal_mode = WAL; DELETE FROM runs; BEGIN IMMEDIATE")
        with pytest.raises(StoreError, match="locked"):
            connection.overwrite(store, two_runs, pytest.fail)
    assert listed(store) == []


def test_the_log_of_a_deleted_store_is_not_played_into_the_new(store, rebuild, tmp_path):
    log = tmp_path / "store.db-wal"
    with closing(sqlite3.connect(store)) as db:
        db.executescript("PRAGMA journal_mode = WAL; VACUUM")
        left = log.read_bytes()
    store.unlink()
    log.write_bytes(left)
    rebuild()
    assert_rebuilt(store)


@pytest.mark.skipif(sys.platform == "win32", reason="has no such modes")
@pytest.mark.parametrize("mode", [0o600, 0o660])
def test_a_rebuild_keeps_the_mode(store, rebuild, mode):
    store.chmod(mode)
    rebuild()
    assert store.stat().st_mode & 0o777 == mode


def test_windows_paths_give_sqlite_no_host():
    assert (
        connection.uri_of(PureWindowsPath(r"\\server\share\a #1.db")) == "file:////server/share/a%20%231.db"
    )
    assert connection.uri_of(PureWindowsPath(r"C:\Zoë\a.db")) == "file:///C:/Zo%C3%AB/a.db"


def test_a_run_deleted_in_sql_leaves_nothing_in_the_next(store):
    sql(store, "DELETE FROM runs WHERE id = 2")
    assert call("evaluate", "--ranker", "AN", "--items", 20, "--store", store).status == 0
    assert [(row["run"], row["systems"]) for row in listed(store)] == [(2, 1), (1, 2)]


def test_the_list_shows_the_split_and_delete_takes_all_or_none(store):
    assert "has no run 7" in call("runs", "delete", 1, 7, "--store", store).err
    assert [(row["run"], row["split"]) for row in listed(store)] == [(2, "validation"), (1, "test")]
    assert call("runs", "delete", 1, 1, "--store", store).status == 0
    with closing(sqlite3.connect(store)) as db:
        left = "SELECT id FROM runs UNION SELECT run FROM run_systems UNION SELECT run FROM run_figures"
        assert db.execute(left).fetchall() == [(2,)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("DELETE FROM run_systems WHERE run = 2", "rows are missing"),
        ("UPDATE runs SET kind = 'future' WHERE id = 2", "unknown"),
        ("UPDATE runs SET headline = '[]' WHERE id = 2", "damaged"),
        ("UPDATE runs SET measures = '{' WHERE id = 2", "damaged"),
        ("UPDATE run_systems SET part_arrays = '' WHERE run = 2; DELETE FROM run_figures", "damaged"),
    ],
)
def test_a_run_that_cannot_be_read_is_named_and_hides_no_other(store, tmp_path, change, cause):
    sql(store, change)
    exports = [("export", "--output", tmp_path / "out", "--format", name) for name in ("json", "trec")]
    for command in [("show",), ("compare", 1, 2), ("compare", 2, 2), *exports]:
        result = call("runs", *command, "--store", store)
        assert (result.status, result.out) == (1, "")
        assert "Run 2" in result.err and cause in result.err
    result = call("runs", "list", "--store", store, "--format", "csv")
    assert result.status == 0 and cause in result.out + result.err
    assert all(entry.figures for entry in open_store(store).runs.entries())
    assert call("runs", "delete", 2, "--store", store).status == 0
    assert [row["run"] for row in listed(store)] == [1]


def test_missing_figures_are_worked_out_and_a_missing_ranker_is_named(store):
    before = listed(store)
    sql(store, "DELETE FROM run_figures WHERE run = 1")
    assert listed(store) == before
    sql(store, "DELETE FROM run_systems WHERE system = 'WD'")
    assert [(row["systems"], row["best"]) for row in listed(store)] == [(1, "SN")] * 2
    result = call("runs", "show", "--store", store)
    assert result.status == 0 and "goes without WD" in result.err
