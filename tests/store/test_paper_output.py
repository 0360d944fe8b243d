"""Figures as files, LaTeX with its marks, and every class in CSV."""

import csv
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from commands import call
from corpora import generate, item, store_of

from propsuggest.core.runs import Measure, Run, System
from propsuggest.core.significance import compare
from propsuggest.store.exports.formats import export_run, render_run
from propsuggest.store.exports.marks import marked
from propsuggest.store.reports.run_tables import measures_table

AWKWARD = r"_my $x^2$ & <b>\ 50%"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    items = [
        terms | item(f"P279=Q{500 + n % 90}") - item("P31=Q5") for n, terms in enumerate(generate(2, 300))
    ]
    return store_of(tmp_path_factory.mktemp("paper"), items, classifiers=["P279"])


@pytest.fixture(scope="module")
def run(store):
    run = store.evaluate(["WD", "AN", "popularity"], protocol="leave-one-out", items=80, seed=[0, 1])
    return replace(run, systems={AWKWARD if name == "AN" else name: s for name, s in run.systems.items()})


def test_the_best_is_bold_and_only_a_significant_gap_is_marked():
    base = np.random.default_rng(0).random(200)
    noise = np.tile([0.2, -0.21], 100) * np.repeat([1, -1], 100) - 0.002
    values = {"top": base, "near": base + noise * np.repeat(np.linspace(0.5, 1, 100), 2), "far": base - 0.1}
    measures = [Measure("gain", ("x",)), Measure("loss", ("x",), lower_is_better=True)]
    systems = {name: System({"x": x}) for name, x in values.items()}
    run = Run("challenge-1", {}, measures, ["gain", "loss"], {"user": np.arange(200)}, systems)

    rows = marked(measures_table(run, "gain"), run, "gain").rows
    marks = {name: [("best" * cell.bold + "†" * cell.differs) for cell in cells] for name, *cells in rows}
    assert marks == {"top": ["best", "†"], "near": ["", "†"], "far": ["†", "best"]}
    assert [c.wilcoxon < 0.05 for c in compare(run, "gain")] == [False, True, True]


def test_latex_has_its_marks_and_compiles(run, tmp_path):
    export_run(run, tmp_path / "tables.tex", tables=["measures", "seeds", "significance", "sizes", "cost"])
    text = (tmp_path / "tables.tex").read_text("utf-8")
    assert rf"\textbf{{{run.figure(run.standings()[0], 'hit@1'):.3f}}}" in text
    assert re.search(
        r"popularity & [\d.]+\\rlap\{\$\^\\dagger\$\}\\enspace\{\\scriptsize \$\\pm\$ 0.000\}", text
    )
    if (
        not shutil.which("kpsewhich")
        or subprocess.run(["kpsewhich", "adjustbox.sty"], check=False).returncode
    ):
        pytest.skip("compiling needs LaTeX with adjustbox")
    paper = (
        r"\documentclass{article}\usepackage{booktabs,adjustbox}\begin{document}\input{tables}\end{document}"
    )
    (tmp_path / "paper.tex").write_text(paper)
    subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL
    )


def test_a_figure_keeps_names_as_text_and_is_the_same_each_time(run, tmp_path):
    for name in ("a.svg", "b.svg", "a.pdf", "b.pdf"):
        export_run(run, tmp_path / name)
    svg, pdf = ((tmp_path / name).read_bytes() for name in ("a.svg", "a.pdf"))
    assert [svg, pdf] == [(tmp_path / name).read_bytes() for name in ("b.svg", "b.pdf")]
    assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf
    assert ElementTree.fromstring(svg).tag.endswith("svg")
    assert all(text in svg for text in (b"<!-- hit@k -->", b"<!-- WD -->", b"_my $x^2$ &amp; &lt;b&gt;"))


def test_figures_are_chosen_by_name_or_measure(store, tmp_path):
    store.evaluate("WD", items=20)

    def export(name, *options):
        return call("runs", "export", "--store", store.path, "--output", tmp_path / name, *options)

    for options, label in (("", "recall@k"), ("--measure mrr@3", "mrr@k"), ("--figure sizes", "properties")):
        assert export("figure.svg", *options.split()).status == 0
        assert f"<!-- {label} -->" in (tmp_path / "figure.svg").read_text("utf-8")
    assert "It has: recall, precision, mrr, reconstruction, sizes" in export("a.pdf", "--figure", "hit").err
    assert ".svg or .pdf" in export("a.tex", "--figure", "recall").err
    assert "holds a figure" in export("a.pdf", "--table", "cost").err


def test_a_run_from_before_the_curve_and_the_lists_still_reports(run, tmp_path):
    kept = [measure for measure in run.measures if measure.name in run.headline]
    added = ("length", "empty", "unranked", "ndcg@10", "hit@2")
    systems = {
        name: System(
            {part: values for part, values in system.parts.items() if part not in added}, system.details
        )
        for name, system in run.systems.items()
    }
    for suffix in ("html", "csv", "tex", "svg"):
        export_run(replace(run, measures=kept, systems=systems), tmp_path / f"old.{suffix}")
    assert "hit@k" in (page := (tmp_path / "old.html").read_text("utf-8")) and "mean length" not in page


def test_csv_has_every_class(run):
    rows = list(csv.DictReader(render_run(run, "csv", ["classes"]).splitlines()))
    assert len({row["term"] for row in rows}) == len(set(run.cases["class"].tolist())) > 12
    assert sum(int(row["items"]) * float(row["WD"]) for row in rows) == pytest.approx(
        80 * run.figure("WD", "hit@1")
    )


def test_an_outside_system_stands_in_the_table_of_seeds_and_can_be_its_best(run, tmp_path):
    best, *_, worst = run.standings()
    outside = replace(run.systems[best], details={"parameters": {}})
    mixed = replace(run, systems={"seeded": run.systems[worst], "mine": outside})
    export_run(mixed, tmp_path / "my results.tex", tables="seeds")
    text = (tmp_path / "my results.tex").read_text("utf-8")
    assert rf"mine & \textbf{{{run.figure(best, 'hit@1'):.3f}}} &" in text
    assert rf"seeded & {run.figure(worst, 'hit@1'):.3f}\rlap" in text
    assert r"\label{tab:my-results-seeds}" in text


def test_a_system_keeps_its_colour_whatever_its_place(run, tmp_path):
    def colours(run):
        export_run(run, tmp_path / "figure.svg")
        legend = (tmp_path / "figure.svg").read_text("utf-8").partition('id="legend_1"')[2]
        return dict(map(reversed, re.findall(r"stroke: (#\w{6}).*?<!-- (.*?) -->", legend, re.DOTALL)))

    swapped = replace(run, systems=dict(zip(run.systems, reversed(run.systems.values()), strict=True)))
    assert swapped.standings() != run.standings()
    assert colours(run) == colours(swapped) and len(set(colours(run).values())) == 3


def test_an_empty_calibration_table_says_what_it_needs(run):
    assert "needs a history run" in render_run(run, "markdown", ["calibration"])
