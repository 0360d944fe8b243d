"""Classes, entry points and submission files as approaches."""

import numpy as np
import pytest
from bookshop import table
from commands import call

from propsuggest.core.challenge import entrants, matrices
from propsuggest.core.challenge.entrants import Entrant
from propsuggest.core.errors import UsageError
from propsuggest.store.challenge import api


class Offsets(Entrant):
    """The built-in `bias`, with users known by their number."""

    def fit(self, training, task):
        train = training.train
        self.mean, self.item = train.value.mean(), np.zeros(train.items)
        for _ in range(11):
            self.used = self.item
            self.user = train.by_user(train.value - self.mean - self.item[train.item]) / (train.by_user() + 4)
            self.item = train.by_item(train.value - self.mean - self.user[train.user]) / (
                train.by_item() + 10
            )
        train.value[:] = 0

    def score(self, users, items):
        return self.mean + self.user[users] + self.used[items]


class Crashes(Offsets):
    def score(self, users, items):
        return {}["lost"]


class TooFew(Offsets):
    def score(self, users, items):
        return [1]


class NotANumber(Offsets):
    def score(self, users, items):
        return users * np.nan


class OtherArguments(Offsets):
    def fit(self, training):
        pass


@pytest.fixture
def run(own_store):
    return lambda *options: call("challenge", "run", "--store", own_store, "--format", "json", *options)


@pytest.fixture
def halves(sample, sample_files, tmp_path):
    rows = [line.split("\t") for line in sample.binary.read_text().splitlines()[1:]]
    train, gold = table(tmp_path / "train.tsv", rows[1::2]), table(tmp_path / "gold.tsv", rows[::2])
    return (*sample_files, "--train", train), gold


def test_a_copy_of_a_baseline_is_level_with_it_and_spoils_nothing(sample, monkeypatch):
    monkeypatch.setattr(matrices, "spans", lambda n, _: [slice(0, n // 2), slice(n // 2, n)])
    for run in api.run(sample, approaches=[Offsets, "bias"]):
        assert run.figures()["Offsets"] == pytest.approx(run.figures()["bias"])


def test_an_entry_point_gets_a_place_intervals_and_tests(run, tmp_path, monkeypatch, request):
    (info := tmp_path / "offsets-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: offsets\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[propsuggest.approaches]\nmine = {__name__}:Offsets\n")
    monkeypatch.syspath_prepend(tmp_path)
    entrants.installed.cache_clear()
    request.addfinalizer(entrants.installed.cache_clear)
    assert "mine" in call("challenge", "approaches").out
    report = run("--task", 1, "--approach", "mine", "--approach", "random").json
    assert report["tasks"]["1"]["standings"] == {"mine": 1}
    best = report["tables"]["task1 measures"][0]
    assert best["rmse low"] < best["rmse"] < best["rmse high"]
    assert report["tables"]["task1 pairs rmse"][0]["Wilcoxon p"] < 0.001


@pytest.mark.parametrize(
    ("name", "cause"), [("Crashes", "KeyError: 'lost'"), ("TooFew", "shape (1,)"), ("NotANumber", "NaN")]
)
def test_a_faulty_class_loses_no_other_result(run, own_store, name, cause):
    result = run("--task", 2, "--approach", f"{__name__}:{name}", "--approach", "popularity")
    assert result.status == 1 and cause in result.err and '"popularity"' in result.out
    assert f"{name} failed" in call("runs", "show", "--store", own_store).out


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent:Class", "Cannot load"),
        ("json:JSONDecoder", "subclass of Entrant"),
        (OtherArguments, r"must have fit\(self, training, task\)"),
        (type("Random", (Offsets,), {}), "built-in"),
        (type("Odd", (Offsets,), {"tasks": 3}), "tuple"),
        (type("Odd", (Offsets,), {"diversifier": "odd"}), "no diversifier"),
        (type("Offsets", (Offsets,), {"__qualname__": "Other"}), "Two approaches"),
        ("absent.tsv", "path of a submission file"),
        ("UNIBA=mine.tsv", "built-in"),
        ("mine=mine.tsv", "needs the gold"),
        ("mine=mine.py", "mine:Class"),
        ("mine:Class,k=4", "no parameters"),
        ("UNIBA,k=4", "no parameters"),
    ],
)
def test_what_cannot_enter_is_refused_before_the_work(sample, name, cause):
    with pytest.raises(UsageError, match=cause):
        api.plan(sample, [3], [Offsets, name])


@pytest.mark.parametrize("task", [1, 2, 3])
def test_a_submission_stands_level_with_what_made_it(run, halves, tmp_path, task):
    (files, gold), file = halves, tmp_path / "a=b+c.tsv"
    options = *files, "--task", task, "--max-rating", 1, "--approach", "bias"
    pairs = ("--pairs", gold) if task < 3 else ()
    assert call("challenge", "predict", *options, *pairs, "--output", file).status == 0
    report = run(*options, "--gold", gold, "--approach", file, "--approach", f"mine={file}").json
    result = report["tasks"][str(task)]
    assert result["approaches"]["mine"] == result["approaches"][file.name] == result["approaches"]["bias"]
    assert result["standings"] == {"mine": 1, file.name: 1}


def test_a_submissions_faults_stay_with_the_run(run, halves, tmp_path, own_store):
    files, gold = halves
    file = table(tmp_path / "few.csv", [line.split() for line in gold.read_text().splitlines()[5:]])
    options = *files, "--gold", gold, "--approach", file
    assert "one --task" in run(*options).err
    assert "one of the inputs" in run(*options, "--task", 2, "--output", file).err
    assert "Missing pairs: 5" in run(*options, "--task", 2).err
    assert "missing pairs: 5" in call("runs", "show", "--store", own_store, "--format", "markdown").out


def test_a_run_on_real_files_in_the_default_store_is_not_called_synthetic(halves):
    assert call("challenge", "run", *halves[0], "--task", 2, "--approach", "bias").status == 0
    shown = call("runs", "show")
    assert "train.tsv" in shown.out and "synthetic" not in shown.err + shown.out
    assert call("runs", "list", "--format", "json").json["tables"]["runs"][0]["split"] == "random"


def test_a_file_for_task_2_does_not_win_task_3(run, halves, tmp_path):
    (files, gold), file = halves, tmp_path / "pairs.tsv"
    call("challenge", "predict", *files, "--task", 2, "--approach", "bias", "--pairs", gold, "--output", file)
    result = run(*files, "--gold", gold, "--task", 3, "--approach", file)
    assert result.status == 2 and "Use --task 2" in result.err
    assert "Pairs of the gold" in call("challenge", "score", file, *files, "--gold", gold, "--task", 3).err
