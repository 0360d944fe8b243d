"""`challenge predict` and `challenge run`, and what they may see."""

from dataclasses import fields, replace

import pytest
from bookshop import table
from commands import call, spawn

from propsuggest.core.challenge.recipes import RECIPES
from propsuggest.core.challenge.standings import PUBLISHED
from propsuggest.core.challenge.tasks import Task
from propsuggest.sample_data.books import FOLDER
from propsuggest.sample_data.books.generator import generate
from propsuggest.store import open_store
from propsuggest.store.challenge import api
from propsuggest.store.challenge.dataset import Dataset
from propsuggest.store.reports.comparison import comparison_report


def rows_of(path):
    return [tuple(line.split("\t")) for line in path.read_text().splitlines() if line[0].isdigit()]


@pytest.fixture
def halves(sample, tmp_path):
    """A training file, and a gold file for half of the users."""
    rows = rows_of(sample.binary)
    gold = [row for row in rows[::2] if int(row[0]) % 2]
    return table(tmp_path / "train.tsv", rows[1::2]), table(tmp_path / "gold.tsv", gold)


@pytest.fixture
def predict(sample_files, halves, tmp_path):
    def run(task, approach, *more, output=tmp_path / "out.tsv"):
        options = "--task", task, "--approach", approach, "--train", halves[0], "--output", output
        return call("challenge", "predict", *options, *sample_files, *more)

    return run


def test_the_sample_is_what_its_generator_writes():
    for name, text in generate().items():
        assert (FOLDER / name).read_text("utf-8") == text


def test_every_finalist_beats_random_and_the_ensemble_beats_them(sample):
    runs = list(api.run(sample))
    assert [run.kind for run in runs] == ["challenge-1", "challenge-2", "challenge-3"]
    for run in runs:
        order = run.standings()
        assert order[-1] == "random"
        assert order[0] == "ensemble" or run.kind == "challenge-2"
        assert set(order) & set(PUBLISHED) == {
            name for name in PUBLISHED if run.headline[0] in PUBLISHED[name]
        }
    assert runs[1].figure("ensemble", "f@5") > runs[1].figure("popularity", "f@5") + 0.01
    assert {name for run in runs for name in run.systems} == {recipe.name for recipe in RECIPES}


@pytest.mark.parametrize("task", [2, 3])
def test_predict_then_score_equals_run(task, predict, halves, sample_files, own_store, tmp_path):
    train, gold = halves
    assert predict(task, "helloworld", *(["--pairs", gold] if task == 2 else [])).status == 0
    common = "--task", task, "--gold", gold, "--train", train, *sample_files, "--format", "json"
    scored = call("challenge", "score", tmp_path / "out.tsv", *common, "--strict").json
    ran = call("challenge", "run", *common, "--approach", "helloWorld", "--store", own_store).json
    assert ran["tasks"][str(task)]["approaches"] == {"helloWorld": scored}
    assert open_store(own_store).runs.load().figures() == {"helloWorld": scored}


def test_pairs_keep_their_order_and_their_labels_change_nothing(predict, halves):
    gold = halves[1]
    honest = predict(2, "UniMannheim", "--pairs", gold, output="-").out
    assert [tuple(line.split("\t")[:2]) for line in honest.splitlines()] == [row[:2] for row in rows_of(gold)]
    table(gold, [(user, item, 1 - int(label)) for user, item, label in rows_of(gold)])
    assert predict(2, "UniMannheim", "--pairs", gold, output="-").out == honest


def test_no_task_sees_another_tasks_file_or_the_gold(sample, halves, tmp_path, monkeypatch):
    assert [field.name for field in fields(Task)] == ["number", "train", "catalogue", "pairs"]
    solve = api.solve

    def shown(data):
        seen = {}

        def spy(task, *more):
            train, asked = task.train, task.pairs
            arrays = train.user, train.item, train.value, *((asked.user, asked.item) if asked else ())
            seen[task.number] = [train.users, task.catalogue.ids, *(array.tolist() for array in arrays)]
            return solve(task, *more)

        monkeypatch.setattr(api, "solve", spy)
        list(api.run(data, approaches=["bias"]))
        return seen

    data, gold = replace(sample, binary=halves[0], binary_gold=halves[1]), rows_of(halves[1])
    before = shown(data)
    flipped = table(tmp_path / "flipped.tsv", [(u, i, 1 - int(label)) for u, i, label in reversed(gold)])
    assert shown(replace(data, binary_gold=flipped)) == before
    fewer = table(tmp_path / "fewer.tsv", rows_of(sample.ratings)[:500])
    after = shown(replace(data, ratings=fewer))
    assert [after[task] == before[task] for task in (1, 2, 3)] == [False, True, True]
    other = table(tmp_path / "other.tsv", [*gold[:50], (9999, 8888, 1)])
    with pytest.warns(UserWarning):
        after = shown(replace(data, binary_gold=other))
    assert [after[task] == before[task] for task in (1, 2, 3)] == [True, False, True]
    assert shown(replace(data, binary=sample.binary, binary_gold=None))[1] == before[1]


def test_a_gold_that_is_in_the_training_file_is_refused(sample, halves, sample_files, own_store):
    result = call(
        "challenge", "run", "--train", sample.binary, "--gold", halves[1], *sample_files, "--store", own_store
    )
    assert result.status == 1 and "would know those answers" in result.err


def test_a_split_follows_the_seed_and_not_the_order_of_the_rows(sample, tmp_path):
    backwards = replace(sample, ratings=table(tmp_path / "ratings.tsv", rows_of(sample.ratings)[::-1]))
    first, second, third = (
        next(api.run(data, [1], ["bias"], seed)).figures()
        for data, seed in ((sample, 1), (backwards, 1), (sample, 2))
    )
    assert first == second != third


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((3, "popularity", "--pairs", "pairs.tsv"), "Task 3 takes no pairs"),
        ((2, "popularity"), "--pairs"),
        ((4, "popularity"), "no task 4"),
        ((3, "EASE"), "Choose from: ensemble"),
        ((3, "UniAndes1"), "did not enter Task 3"),
        ((2, "bias", "--diversifier", "mmr"), "Only Task 3"),
        ((3, "bias", "--diversity", "2"), "from 0 to 1"),
        ((3, "bias", "--predicate", "director"), "ROLE=PREDICATE"),
    ],
)
def test_wrong_calls(predict, arguments, message, tmp_path):
    result = predict(*arguments)
    assert result.status == 2 and message in result.err
    assert not (tmp_path / "out.tsv").exists()


def test_the_output_never_replaces_an_input(predict, halves):
    before = halves[0].read_bytes()
    assert "would be lost" in predict(3, "bias", output=halves[0]).err
    assert halves[0].read_bytes() == before


def test_a_run_prints_standings_and_joins_the_history(own_store, tmp_path):
    chosen = [word for name in ("IDEAL", "IDEAL+mmr", "random") for word in ("--approach", name)]
    result = call("challenge", "run", *chosen, "--store", own_store, "--output", tmp_path / "report.html")
    assert all(text in result.out for text in ("Task 3: Diversity", "IDEAL+mmr", "0.4447", "synthetic"))
    assert "Accuracy against diversity" in (tmp_path / "report.html").read_text("utf-8")
    assert "Wilcoxon" in call("runs", "show", "--store", own_store).out


def test_run_names_its_store_and_writes_the_report_though_the_pipe_is_closed(own_store, tmp_path):
    options = "--task", 3, "--approach", "popularity", "--store", own_store, "--output", tmp_path / "r.md"
    with spawn("challenge", "run", *options) as process:
        process.stdout.close()
        assert "runs show 1 --store" in process.stderr.read()
    assert "popularity" in (tmp_path / "r.md").read_text("utf-8")


def test_runs_with_the_highest_seeds_can_be_compared():
    first, second = (next(api.run(Dataset.sample(), [2], ["bias"], seed)) for seed in (2**32 - 1, 0))
    assert "They differ in their seed." in comparison_report(first, second).notes
