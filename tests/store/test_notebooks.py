"""What a researcher does with a store, its runs and its suggestions in a notebook."""

import json
import pickle
import shutil

import numpy as np
import pyarrow as pa
import pytest

from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.ranking import Scores
from propsuggest.core.significance import compare, estimates
from propsuggest.store import Suggestion, open_store


class Tilted(Ranker):
    def __init__(self, power=100, sign=1):
        self.power, self._sign, self.fits = power, sign, 0

    def fit(self, corpus, seed, progress):
        self.fits += 1
        assert self.fits == 1
        self.row = self._sign * (corpus.properties.counts / corpus.size) ** self.power

    def score(self, items):
        return Scores(np.tile(self.row, (len(items), 1)))


@pytest.fixture(scope="module")
def store(labelled, tmp_path_factory):
    return open_store(shutil.copy(labelled.path, tmp_path_factory.mktemp("notebook")))


@pytest.fixture(scope="module")
def run(store):
    return store.evaluate(["WD", type("<b>", (Tilted,), {})], protocol="leave-one-out", items=60)


def test_a_run_shows_briefly(run):
    figure = f"{run.figure('WD', 'hit@1'):.3f}"
    assert f"leave-one-out, 60 cases; hit@1: WD {figure}" in repr(run) and len(repr([run, run.systems])) < 400
    assert f"<td>{figure}</td>" in run._repr_html_() and "<b>" not in run._repr_html_()


def test_a_run_is_an_arrow_table(run):
    table = pa.table(run)
    assert table.num_rows == 120 and table["property"][0].as_py() == f"P{run.cases['property'][0]}"
    means = table.group_by("system").aggregate([("mean_rank", "mean")]).to_pylist()
    assert {row["system"]: row["mean_rank_mean"] for row in means} == pytest.approx(
        {name: figures["mean_rank"] for name, figures in run.figures().items()}
    )


def test_suggestions_show_briefly_and_stay_a_dict_of_lists(store):
    found = store.suggest("P31=Q5", ["WD", "WD_context"], top=100)
    assert isinstance(found, dict) and type(found["WD"]) is list and type(found["WD"][0]) is Suggestion
    assert found == pickle.loads(pickle.dumps(found)) == dict(found)
    assert json.loads(json.dumps(found))["WD"][0] == list(found["WD"][0])
    assert found["WD"][0].property in repr(found) and len(repr(found)) < 600
    assert found["WD"][0].property in found._repr_html_()
    rows = found.to_arrow().to_pylist()
    assert len(rows) == 2 * len(found["WD"]) > 14
    assert rows[1] == {"ranker": "WD", "rank": 2, **found["WD"][1]._asdict()}


def test_a_wrong_name_is_our_error(store, run):
    assert run.figure("wd", "hit@1") == run.figure("WD", "hit@1")
    for ask in (
        lambda: run.figure("DW", "hit@1"),
        lambda: compare(run, "hit@1", [("WD", "DW")]),
        lambda: store.suggest("P31", "WD")["DW"],
    ):
        with pytest.raises(UsageError, match=r"'DW'.*WD"):
            ask()


def test_instances_are_copied_named_and_told_apart(store):
    mine = Tilted(2)
    run = store.evaluate([mine, Tilted(2, -1), Tilted()], items=20, seed=[1, 2])
    assert list(run.systems) == ["Tilted,power=2", "Tilted,power=2 (2)", "Tilted"] and mine.fits == 0
    by_class = store.evaluate(Tilted, params={"power": 2}, items=20, seed=1).figure("Tilted", "recall@7")
    assert run.figure("Tilted,power=2", "recall@7") == by_class > run.figure("Tilted,power=2 (2)", "recall@7")
    before = store.suggest("P31", mine)["Tilted,power=2"][0].score
    mine.power = 1
    assert store.suggest("P31", mine)["Tilted,power=1"][0].score == pytest.approx(before**0.5)
    with pytest.raises(UsageError, match="Give its class"):
        store.suggest("P31", Tilted(), params={"power": 3})


def test_a_default_of_100_accepts_a_half(store):
    values = [store.choose(Tilted, {"power": text})[0].changed["power"] for text in ("0.5", "1e3", "7")]
    assert list(map(repr, values)) == ["0.5", "1000.0", "7"]
    with pytest.raises(UsageError, match="whole number"):
        store.choose("factorization,factors=0.5")


def test_the_items_can_be_iterated(store, monkeypatch):
    monkeypatch.setattr("propsuggest.store.lookup.items._AT_ONCE", 64)
    assert [item.terms for item in store.items] == list(store.corpus.sample) and len(store.items) == 301


@pytest.mark.filterwarnings("error")
def test_scores_may_be_huge(store):
    assert store.evaluate(Tilted(1, 1e300), items=5).size == 5


def test_a_store_is_pickled_by_its_path(store):
    expected = store.suggest("P31=Q5")
    assert len(sent := pickle.dumps(store)) < 1000 and pickle.loads(sent).suggest("P31=Q5") == expected


def test_python_exports_cases_and_scores_the_answers(store, tmp_path):
    assert store.export_cases(tmp_path, items=10) == (store.summary.items - 10, 10)
    lines = [
        f"{case['case']} Q0 {each.property} {rank} {-rank} mine\n"
        for case in map(json.loads, (tmp_path / "cases.jsonl").read_text().splitlines())
        for rank, each in enumerate(store.suggest(case["terms"], "WD")["WD"], 1)
    ]
    (file := tmp_path / "mine.run").write_text("".join(lines))
    run = store.evaluate("WD", protocol="leave-one-out", items=10, predictions={"mine": file})
    assert run.figure("mine", "hit@7") >= run.figure("WD", "hit@7") > 0.5


class Kept(Tilted):
    def state(self):
        return {"row": self.row}

    def restore(self, corpus, state):
        self.row = state["row"]


def test_an_instance_never_gets_the_kept_model_of_another(store):
    first, second = (store.suggest("P31", Kept(1, sign))["Kept,power=1"] for sign in (1, -1))
    assert first[0].score > 0 > second[0].score


@pytest.mark.parametrize("fraction", [None, 0.5])
def test_a_ranker_gets_labels_and_datatypes(store, fraction):
    seen, town = [], store.names.resolve("P31=Q11")

    class Reading(Tilted):
        def fit(self, corpus, seed, progress):
            super().fit(corpus, seed, progress)
            names = corpus.names
            seen.extend([names.label(1000), names.description(1000), names.datatype(1000), names.label(town)])

    store.evaluate(Reading, items=5, train_fraction=fraction)
    assert seen == ["widget code", "a code", "external-id", "market town"]


def test_the_arrow_table_names_items_as_the_store_does(store, run):
    first = run.to_arrow()["item"][0].as_py()
    assert first == store.items.get(first).id == f"Q{run.cases['item'][0]}"
    assert estimates(run, "hit@1") == estimates(run, ["hit@1"])
