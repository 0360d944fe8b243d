"""Outside systems with no ranker beside them, listed test items, and tables that have no rows."""

import json

import pytest

from propsuggest.core.errors import UsageError
from propsuggest.store import open_store
from propsuggest.store.reports.run_report import run_report


@pytest.fixture
def answered(own_store, tmp_path):
    store = open_store(own_store)
    store.export_cases(tmp_path / "cases", items=10)
    cases = [
        json.loads(line)["case"] for line in (tmp_path / "cases" / "cases.jsonl").read_text().splitlines()
    ]
    (tmp_path / "mine.run").write_text("".join(f"{case} Q0 P1001 1 1 mine\n" for case in cases))
    return store, {"protocol": "leave-one-out", "items": 10, "predictions": {"mine": tmp_path / "mine.run"}}


def test_predictions_alone_train_no_ranker(answered):
    store, options = answered
    assert list(store.evaluate(**options).systems) == ["mine"]
    with pytest.raises(UsageError, match="by name"):
        store.evaluate(**options | {"predictions": "mine.run"})


def test_an_outside_system_stands_among_several_seeds(answered):
    store, options = answered
    run = store.evaluate("WD", seed=[0, 1], **options)
    rows = {row[0]: row[1:3] for row in run_report(run, ["seeds"]).tables[0].rows}
    assert rows["mine"] == [run.figure("mine", "hit@1"), None] and rows["WD"][1] == 0


def test_a_named_table_with_no_rows_says_why(own_store):
    run = open_store(own_store).evaluate("WD", items=10)
    assert "several --seed" in run_report(run, ["measures", "seeds"]).notes[-1]
    assert not any("no rows" in note for note in run_report(run).notes)


def test_listed_items_come_from_the_column_of_items(own_store, tmp_path):
    store = open_store(own_store)
    ids = store.evaluate("WD", items=3).cases["item"].tolist()
    (tmp_path / "query.csv").write_text("country,item\n" + "".join(f"Q30,Q{n}\n" for n in ids))
    assert store.evaluate("WD", test_items=tmp_path / "query.csv").cases["item"].tolist() == ids
