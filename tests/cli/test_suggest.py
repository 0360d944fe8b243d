import json
import os

import pytest
from commands import call, spawn


def test_json_has_the_fixed_keys(labelled):
    found = call(
        "suggest",
        "P31=Q5",
        "--store",
        labelled.path,
        "--ranker",
        "wd",
        "--ranker",
        "AN_context",
        "--top",
        3,
        "--format",
        "json",
    ).json
    assert list(found) == ["WD", "AN_context"]
    expected = labelled.suggest("P31=Q5", "WD", top=3)["WD"]
    assert found["WD"] == [{"property": s.property, "label": s.label, "score": s.score} for s in expected]
    assert found["AN_context"][0]["rules"] == 1


def test_the_table_keeps_labels_as_text(labelled):
    result = call("suggest", "P31=Q12", "--store", labelled.path, "--explain")
    assert "[bold]<b>" in result.out
    assert "have it (" in result.out
    assert "\x1b" not in result.out


def test_a_stored_item(labelled):
    by_id = call("suggest", "--item", "q301", "--store", labelled.path, "--format", "json").json
    assert (
        by_id
        == call(
            "suggest", "P1000", "P1001", "P1002", "P1003", "--store", labelled.path, "--format", "json"
        ).json
    )


def test_batch_answers_line_for_line(labelled, tmp_path):
    (tmp_path / "items.txt").write_text("P31=Q5 P1000\n\ninstance of=human\twidget code\nP999999 P1001\n")
    result = call("suggest", "--batch", tmp_path / "items.txt", "--store", labelled.path, "--format", "json")
    first, empty, named, _ = map(json.loads, result.out.splitlines())
    assert (
        first
        == named
        == call("suggest", "P31=Q5", "P1000", "--store", labelled.path, "--format", "json").json
    )
    assert empty["WD_context"][0]["property"] == "P31"
    assert "No item in this store has P999999" in result.err


def test_batch_names_the_bad_line_after_answering_the_good_ones(labelled, tmp_path):
    (tmp_path / "items.txt").write_text("P1000\nwidget cdoe\n")
    result = call("suggest", "--batch", tmp_path / "items.txt", "--store", labelled.path, "--format", "json")
    assert (result.status, len(result.out.splitlines())) == (1, 1)
    assert "line 2" in result.err


def test_batch_answers_a_pipe_at_once_and_leaves_quietly_when_it_closes(labelled):
    with spawn("suggest", "--batch", "-", "--store", labelled.path, "--format", "json") as process:
        print("P31=Q5", file=process.stdin, flush=True)
        assert len(json.loads(process.stdout.readline())["WD_context"]) == 7
        process.stdout.close()
        print("P31=Q5", file=process.stdin, flush=True)
        assert process.stderr.read() == ""


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--ranker", "WD_contxt"], "Did you mean WD_context"),
        (["--ranker", "nowhere:Thing"], "Cannot load"),
        (["--ranker", "json:JSONDecoder"], "not a ranker"),
        (["--param", "depth=2"], "No chosen ranker has"),
        (["--param", "depth"], "no value"),
        (["--top", "0"], "--top"),
        (["--item", "Q99999"], "not in this store"),
        (["no such thing"], "No property is called"),
    ],
)
def test_a_wrong_call_exits_with_2(labelled, arguments, told):
    result = call("suggest", "--store", labelled.path, *arguments)
    assert (result.status, result.out) == (2, "")
    assert told in result.err


def test_a_suggestion_loads_neither_the_evaluation_nor_the_build():
    call("suggest", "P31=Q5")
    _, loaded = spawn("suggest", "P31=Q5", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).communicate()
    assert "propsuggest.store.api" in loaded
    assert not [name for name in ("evaluation.protocols", "duckdb", "pyarrow", "scipy") if name in loaded]
