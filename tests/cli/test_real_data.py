"""Figures on real corpora, against those of an independent implementation."""

import pytest

from propsuggest.core.evaluation.published import TABLE_2
from propsuggest.store import build_store, open_store

RECALL = {
    "WD_context": 0.724,
    "WD": 0.716,
    "AN_context": 0.672,
    "AN": 0.661,
    "SN_context_classified": 0.646,
    "SN_classified": 0.605,
    "SN_context": 0.561,
    "SN": 0.522,
    "SchemaTree": 0.784,
}


def test_recall_and_the_papers_order(real_data, tmp_path):
    build_store([real_data / "wikidata" / "statements.tsv.gz"], tmp_path / "statements.db")
    run = open_store(tmp_path / "statements.db").evaluate(RECALL, items=3000)
    assert {name: run.figure(name, "recall@7") for name in RECALL} == pytest.approx(RECALL, abs=0.02)
    assert run.standings() == ["SchemaTree", *TABLE_2]
