import csv
import json
import os
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from importlib.util import find_spec

import pytest
from labelled import AWKWARD

from propsuggest.core.errors import PropsuggestError, UsageError
from propsuggest.store import open_store
from propsuggest.store.exports.formats import export_run, render_run
from propsuggest.store.reports.summary_report import summary_report

LABEL = AWKWARD.replace("\x1b", " ")


@pytest.fixture(scope="module")
def store(labelled, tmp_path_factory):
    return open_store(shutil.copy(labelled.path, tmp_path_factory.mktemp("reports")))


@pytest.fixture(scope="module")
def run(store):
    return store.evaluate(["WD_context", "SN"], items=80)


def test_csv_holds_exact_figures_and_no_formula(run):
    rows = list(csv.DictReader(render_run(run, "csv").splitlines()))
    assert [row["ranker"] for row in rows] == ["WD_context", "SN"]
    assert float(rows[1]["recall@7 low"]) < float(rows[1]["recall@7"]) == run.figure("SN", "recall@7")
    assert f"'{LABEL}" in [row[0] for row in csv.reader(render_run(run, "csv", ["classes"]).splitlines())]


def test_per_item_results_give_the_figures_back(run):
    rows = [
        row
        for row in json.loads(render_run(run, "json", ["items"]))["tables"]["items"]
        if row["ranker"] == "SN"
    ]
    assert [row["item"] for row in rows] == [f"Q{number}" for number in run.cases["item"]]
    assert sum(row["mrr@3"] for row in rows) / 80 == pytest.approx(run.figure("SN", "mrr@3"))


def test_html_stands_alone_and_keeps_text_as_text(run):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *(name for name, _ in attributes)])
    parser.handle_data = texts.append
    parser.feed(render_run(run, "html"))
    assert LABEL in texts
    assert tags.count("figure") == 5
    assert not {"b", "script", "link", "src", "href"} & set(tags)


def test_markdown_and_latex_escape(run):
    assert r'| =\[bold\]\<b\>\&"50%"\_\\x\|\$ 漢 \[31m |' in render_run(run, "markdown")
    latex = render_run(run, "latex")
    assert r'={[}bold{]}\textless{}b\textgreater{}\&"50\%"\_\textbackslash{}x\textbar{}\$' in latex
    assert r"WD\_context &" in latex


def test_an_export_never_replaces_a_store(run, store, tmp_path):
    with pytest.raises(UsageError, match="database"):
        export_run(run, store.path, "csv")
    assert store.runs.load(run.id).size == 80
    with pytest.raises(PropsuggestError, match="Cannot write"):
        export_run(run, tmp_path / "absent" / "report.html")


@pytest.mark.skipif(not find_spec("ranx"), reason="ranx comes with the dev extra")
def test_ranx_agrees_with_our_measures(store, tmp_path):
    run = store.evaluate("WD_context", protocol="leave-one-out", items=80)
    parts = run.systems["WD_context"].parts
    for part in ("ranking", "hit@1", "hit@5", "hit@10", "mrr@10"):
        parts[part][:8] = 0  # As when a ranker has nothing to suggest.
    export_run(run, tmp_path, "trec")
    script = """if True:
        import json, ranx
        qrels, run = ranx.Qrels.from_file("qrels.txt", "trec"), ranx.Run.from_file("WD_context.run", "trec")
        print(json.dumps(ranx.evaluate(qrels, run, ["hit_rate@1", "hit_rate@5", "hit_rate@10", "mrr@10"])))"""
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "IR_DATASETS_HOME": str(tmp_path)}
    theirs = json.loads(
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    )
    assert 0 < theirs["hit_rate@1"] < theirs["hit_rate@10"]
    assert theirs == pytest.approx(
        {name: run.figure("WD_context", name.replace("_rate", "")) for name in theirs}
    )


def test_one_item_is_singular(store):
    single = store.evaluate("WD", items=1)
    text = render_run(single, "markdown") + repr(single)
    assert "1 item of the test split" in text and "Measures on 1 case\n" in text and ", 1 case;" in text


def test_a_summary_does_not_say_labels_only_where_constraints_were_read():
    summary = open_store().summary
    assert summary.constrained and "property entities (labels only)" in summary.skipped
    assert "property entities (not items)" in dict(summary_report(summary).tables[1].rows)
