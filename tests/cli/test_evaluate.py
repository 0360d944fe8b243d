import pytest
from commands import call, spawn


def test_info(labelled):
    info = call("info", "--store", labelled.path, "--format", "json").json
    assert (info["items"], info["properties"]) == (301, len(labelled.corpus.properties))
    assert "301" in call("info", "--store", labelled.path).out


def test_evaluate_then_list_show_compare_and_export(own_store, tmp_path):
    at = "--store", own_store
    first = call("evaluate", *at, "--ranker", "WD,SN", "--items", 40, "--format", "json").json
    assert (first["items"], first["run"], list(first["rankers"])) == (40, 1, ["WD", "SN"])
    assert first["rankers"]["WD"]["recall@7"] > first["rankers"]["SN"]["recall@7"]
    assert "Wilcoxon" in call("evaluate", *at, "--ranker", "AN", "--ranker", "WD", "--items", 40).out
    assert call("evaluate", *at, "--ranker", "WD", "--items", 40, "--seed", 1).status == 0

    assert [row["run"] for row in call("runs", *at, "--format", "json").json["tables"]["runs"]] == [3, 2, 1]
    assert call("runs", *at, "--format", "json", "show", 1).json["rankers"] == first["rankers"]
    same_cases = call("runs", "compare", 1, 2, *at, "--format", "json").json["tables"]["comparison"]
    by_pair = {(row["run 1"], row["run 2"]): (row["change"], row["Wilcoxon p"]) for row in same_cases}
    assert by_pair.keys() == {("WD", "WD"), ("WD", "AN"), ("SN", "WD"), ("SN", "AN")}
    assert by_pair["WD", "WD"] == (0, 1)
    assert "no paired test" in call("runs", "compare", 1, 3, *at).out
    assert call("runs", "export", 1, *at, "--output", tmp_path / "report.html").status == 0
    assert "Figure 3b" in (tmp_path / "report.html").read_text("utf-8")


def test_the_papers_table_is_marked_as_other_data(own_store):
    out = call("evaluate", "--store", own_store, "--paper").out
    assert "other data" in out
    assert "0.815" in out


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--items", 100_000], "Ask for 1 to"),
        (["--items", 0], "Ask for 1 to"),
        (["--protocol", "guess"], "leave-one-out"),
        (["--split", "train"], "validation"),
        (["--seed", -1], "seed"),
        (["--output", "report.docx"], ".html"),
        (["--table", "nothing"], "measures"),
        (["--format", "csv", "--table", "cost", "--table", "sizes"], "one table"),
        (["--measure", "hit@1"], "recall@7"),
    ],
)
def test_a_wrong_call_is_refused_before_the_work(own_store, arguments, told):
    result = call("evaluate", "--store", own_store, "--ranker", "WD", *arguments)
    assert (result.status, result.out) == (2, "")
    assert told in result.err
    assert "No runs yet" in call("runs", "--store", own_store).err


def test_the_report_is_written_though_the_pipe_is_closed(own_store, tmp_path):
    with spawn(
        "evaluate", "--store", own_store, "--ranker", "WD", "--items", 9, "--output", tmp_path / "r.csv"
    ) as process:
        process.stdout.close()
        assert "runs show 1 --store" in process.stderr.read()
    assert ",9,292 items,2," in (tmp_path / "r.csv").read_text().splitlines()[1]
