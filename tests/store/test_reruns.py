"""Doing a run again, and telling whether two runs had the same cases."""

import pickle
import sys
from dataclasses import replace

import pytest
from bookshop import library_files, table

from propsuggest.core.challenge.recipes import RECIPES
from propsuggest.core.errors import StoreError, UsageError
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.choice import choose
from propsuggest.core.rankers.popularity import Popularity
from propsuggest.store import open_store
from propsuggest.store.challenge import api
from propsuggest.store.challenge.dataset import Dataset
from propsuggest.store.challenge.recommending import Collection
from propsuggest.store.experiments.reruns import choices_of, command_of, command_of_run
from propsuggest.store.reports.comparison import comparison_report
from propsuggest.store.reports.run_list import list_report
from propsuggest.store.reports.run_report import run_report


class Scaled(Popularity):
    def __init__(self, scale=1):
        self.scale = scale


def test_a_run_made_with_a_class_is_replayed_once_the_user_names_it(own_store):
    store = open_store(own_store)
    run = store.evaluate([Scaled], items=10, params={"scale": 3})
    with pytest.raises(UsageError, match=f"--ranker {__name__}:Scaled"):
        choices_of(run, ["Scaled"])
    (choice,) = choices_of(run, ["Scaled"], choose([Scaled]))
    assert (choice.name, choice.create().scale) == ("Scaled", 3)


@pytest.mark.parametrize("name", ["planted:Ranker", "WD,planted:Ranker", "WD"])
def test_nothing_that_a_run_names_is_imported(own_store, tmp_path, monkeypatch, name):
    (tmp_path / "planted.py").write_text("Ranker = None")
    monkeypatch.syspath_prepend(tmp_path)
    run = open_store(own_store).evaluate("WD", items=10)
    run.systems = {name: replace(run.systems["WD"], details={"ranker": "planted:Ranker", "parameters": {}})}
    with pytest.raises(UsageError, match="--ranker planted:Ranker"):
        choices_of(run, [name])
    assert "planted" not in sys.modules


def test_a_run_puts_no_module_into_its_command(own_store):
    store = open_store(own_store)
    run = store.evaluate("WD", items=10)
    run.systems = {"WD,planted:Ranker": run.systems["WD"]}
    with pytest.raises(StoreError, match="which none can be"):
        command_of_run(store, run)


def test_the_command_names_a_class_as_the_user_did(own_store):
    store = open_store(own_store)
    given = choose(["app_rankers:Learner"])
    run = store.evaluate("WD", items=10)
    run.systems = {
        "Learner": replace(run.systems["WD"], details={"ranker": "__main__:Learner", "parameters": {}})
    }
    assert "--ranker app_rankers:Learner " in command_of(
        store, choices_of(run, ["Learner"], given), Settings()
    )


def test_settings_that_a_run_lacks_take_their_defaults_and_wrong_ones_are_named(own_store):
    run = open_store(own_store).evaluate("WD", items=10, seed=4)
    del run.settings["show_classes"], run.settings["only"]
    run.settings["from_a_later_release"] = 1
    assert run.typed(Settings) == Settings(items=10, seed=4)
    with pytest.raises(StoreError, match="unknown kind, 'divination'"):
        run_report(replace(run, kind="divination"))
    run.settings["seed"] = "four"
    with pytest.raises(StoreError, match=r"damaged.*seed"):
        run_report(run)


@pytest.fixture
def books(tmp_path):
    library_files(tmp_path, *(f"a{n % 9} s{n % 4}" for n in range(30)))
    rows = [(user, (user + 3 * n) % 30 + 1, int(n % 3 > 0)) for user in range(1, 21) for n in range(8)]
    table(tmp_path / "train-binary.tsv", rows[::2])
    return Dataset.in_folder(tmp_path), rows[1::2]


@pytest.mark.parametrize("task", [2, 3])
def test_challenge_runs_have_the_same_cases_if_they_have_the_same_gold(books, tmp_path, task):
    data, gold = books

    def run(rows, seed):
        with_gold = replace(data, binary_gold=table(tmp_path / "gold.tsv", rows))
        return next(api.run(with_gold, [task], ["random"], seed))

    def note(first, second):
        return comparison_report(first, second).tables[0].note

    first = run(gold, 0)
    assert "the same cases" in note(first, run(gold[::-1], 1))
    assert "different cases" in note(first, run([(user, book, 1 - liked) for user, book, liked in gold], 0))
    del first.settings["digest"]
    assert "does not record its answers" in note(first, first)


@pytest.mark.parametrize("name", [recipe.name for recipe in RECIPES])
def test_every_approach_can_come_back_from_a_child_process(books, name):
    collection = Collection(books[0])
    learned, profile = collection.learn(name, lambda update: None), collection.profile(0)
    copy = pickle.loads(pickle.dumps(learned))
    assert collection.recommend(copy, profile).books == collection.recommend(learned, profile).books


def test_a_comparison_names_the_controls_in_which_two_runs_differ(own_store):
    store = open_store(own_store)
    first, second = store.evaluate("WD", items=10), store.evaluate("WD", items=10, train_fraction=0.5)
    del first.settings["shown"], first.settings["without"]
    differences = [note for note in comparison_report(first, second).notes if "differ" in note]
    assert differences == ["They differ in their --train-fraction."]


def test_a_comparison_names_the_parameters_in_which_namesakes_differ(own_store):
    store = open_store(own_store)
    first, second = (store.evaluate("WD", items=10, shown=shown) for shown in (0, None))
    first.systems["WD"].details["parameters"] = {"k": 1, "same": 2}
    second.systems["WD"].details["parameters"] = {"k": 4, "same": 2}
    notes = comparison_report(first, second).notes
    assert notes[0].endswith("; shown 0.") and ";" not in notes[1]
    assert [note for note in notes if note.startswith("WD")] == [
        f"WD has k=1 in run {first.id}, and k=4 in run {second.id}."
    ]


def test_the_list_tells_runs_apart_by_their_controls(own_store):
    store = open_store(own_store)
    plain = store.evaluate("WD", items=10)
    assert "controls" not in list_report(store.runs.entries()).tables[0].columns
    store.evaluate("WD", items=10, train_fraction=0.5, seed=[0, 1])
    store.evaluate("WD", test_items=plain.to_arrow()["item"].to_pylist())
    assert [(row[3], row[-1]) for row in list_report(store.runs.entries()).tables[0].rows[:3]] == [
        ("listed", "10 test-items"),
        ("test", "seeds 0,1; train-fraction 0.5"),
        ("test", ""),
    ]
