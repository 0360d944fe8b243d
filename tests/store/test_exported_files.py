"""What an export does to the files that are there, and what it lets through."""

import shutil
import sys
from dataclasses import replace

import pytest
from commands import call

from propsuggest.core.errors import Notice, PropsuggestError
from propsuggest.core.text import printable
from propsuggest.store import open_store
from propsuggest.store.exports.files import check_output, replacing
from propsuggest.store.exports.formats import export_run, render
from propsuggest.store.exports.trec import WRITTEN, trec_files
from propsuggest.store.reports.report import Chart, Report, Table

EXPORTS = [
    *(("runs", "export", "--format", name) for name in ("html", "csv", "json", "markdown", "latex", "trec")),
    ("export", "rules"),
    ("export", "judgements"),
]


def names_in(folder):
    return [path.name for path in folder.iterdir()]


@pytest.fixture(scope="module")
def store(labelled, tmp_path_factory):
    store = open_store(shutil.copy(labelled.path, tmp_path_factory.mktemp("exports")))
    store.evaluate(["WD", "SN", "AN"], protocol="leave-one-out", items=20)
    return store


@pytest.mark.skipif(sys.platform == "win32", reason="has no such modes")
@pytest.mark.parametrize("command", EXPORTS, ids=lambda command: command[-1])
def test_a_file_keeps_its_mode_and_a_read_only_one_its_content(store, tmp_path, command):
    file = tmp_path / "SN.run"
    export = *command, "--store", store.path, "--output", tmp_path if "trec" in command else file
    file.write_text("mine")
    file.chmod(0o444)
    assert "is read-only" in call(*export).err
    assert (file.read_text(), names_in(tmp_path)) == ("mine", ["SN.run"])
    for mode in (0o600, 0o664):
        file.chmod(mode)
        assert call(*export).status == 0
        assert file.stat().st_mode & 0o777 == mode
    assert file.read_text() != "mine"


@pytest.mark.parametrize("name", ["store.db", "locked", ".", "absent/file", "locked/file", "x" * 300])
def test_the_early_check_refuses_what_writing_would(store, tmp_path, name):
    shutil.copy(store.path, tmp_path / "store.db")
    (tmp_path / "locked").touch(0o444)
    with pytest.raises(PropsuggestError) as early:
        check_output(tmp_path / name)
    with pytest.raises(PropsuggestError) as late, replacing(tmp_path / name):
        pass
    assert str(early.value) == str(late.value)
    check_output(tmp_path / "new")
    assert sorted(names_in(tmp_path)) == ["locked", "store.db"]


@pytest.mark.parametrize("format", ["html", "csv", "json", "markdown", "latex"])
def test_no_format_passes_control_characters(format):
    text = "a\x1b[2J\x07\x00\x7f\x9b\u202e\ud800z"
    table, chart = Table("key", text, [text], [[text]], text), Chart(text, text, text, {text: [(0, 1)]})
    lines = render(Report(text, [text], [table], [chart]), format).replace("\r\n", "\n").split("\n")
    assert lines == [*map(printable, lines)]
    assert any("2J" in line for line in lines)


def test_rules_are_not_compressed_for_an_importer_that_cannot_unpack(store, tmp_path):
    result = call("export", "rules", "--store", store.path, "--output", tmp_path / "pairs.csv.GZ")
    assert (result.status, names_in(tmp_path)) == (2, [])
    assert "takes plain CSV" in result.err


def test_trec_has_every_query_and_every_ranker(store):
    run = store.runs.load()
    run.systems["WD"].parts["ranking"][3] = 0
    texts = trec_files(replace(run, systems=dict.fromkeys(["a:b", "A_b"], run.systems["WD"])))
    assert list(texts) == ["qrels.txt", "a_b.run", "A_b-2.run"]
    asked, answered, _ = ({line.split()[0] for line in text.splitlines()} for text in texts.values())
    assert asked == answered


def test_trec_removes_an_earlier_runs_files_and_no_other(store, tmp_path):
    run = store.runs.load()
    export_run(run, tmp_path, "trec")
    shutil.copy(tmp_path / "SN.run", tmp_path / "mine.run")
    (tmp_path / "AN.run").write_text("changed by hand")
    (tmp_path / "notes.txt").touch()
    with pytest.warns(Notice, match=r"also holds AN.run, mine.run,"):
        export_run(replace(run, systems={"WD": run.systems["WD"]}), tmp_path, "trec")
    assert set(names_in(tmp_path)) == {WRITTEN, "qrels.txt", "WD.run", "AN.run", "mine.run", "notes.txt"}
