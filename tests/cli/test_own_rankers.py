import importlib
import sys

import numpy as np
import pytest
from commands import call

from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.choice import choose
from propsuggest.store import open_store

MODULE = """
import numpy as np
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.ranking import Scores

class Rarest(Ranker):
    def __init__(self, power=1.0, flip=True, steps: int = 1):
        self.scale = -power if flip else power
    def fit(self, corpus, seed, progress):
        self.row = corpus.properties.counts * self.scale
    def score(self, items):
        return Scores(np.tile(self.row, (len(items), 1)))

class Raising(Rarest):
    def score(self, items):
        return 1 / 0

class Misshapen(Rarest):
    def score(self, items):
        return Scores(self.row)

class Whole(Rarest):
    def score(self, items):
        return Scores(np.tile(self.corpus.properties.counts, (len(items), 1)))

class Undefined(Rarest):
    def score(self, items):
        return Scores(super().score(items).value * np.nan)

class Tiered(Rarest):
    def score(self, items):
        return Scores(super().score(items).value, np.ones((len(items), len(self.row)), int))

class ShortFit(Rarest):
    def fit(self, corpus): ...

class Forgetful(Rarest):
    def state(self):
        return {"row": self.row}

class Kept(Forgetful):
    def restore(self, corpus, state):
        self.row = state["row"]

class Opaque(Kept):
    def state(self):
        return {"row": object()}

class Loose(Rarest):
    def __init__(self, layers=None, dtype=np.float32):
        super().__init__()
"""


@pytest.fixture(autouse=True)
def module(tmp_path, monkeypatch):
    (tmp_path / "own_rankers.py").write_text(MODULE)
    sys.modules.pop("own_rankers", None)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def test_parameters_reach_the_ranker_and_the_run(own_store):
    names = "own_rankers:Rarest", "own_rankers:Rarest,flip=no", "popularity"
    rankers = [word for name in names for word in ("--ranker", name)]
    run = call(
        "evaluate",
        "--store",
        own_store,
        *rankers,
        "--param",
        "power=2",
        "--param",
        "flip=yes",
        "--format",
        "json",
    ).json
    assert run["details"][names[1]]["parameters"] == {"power": 2.0, "flip": False, "steps": 1}
    assert run["rankers"][names[1]] == run["rankers"]["popularity"] != run["rankers"][names[0]]


def test_a_parameter_for_one_ranker():
    first, second = choose(["own_rankers:Rarest", "own_rankers:Raising"], {"own_rankers:Raising.steps": "3"})
    assert (first.parameters["steps"], second.parameters["steps"]) == (1, 3)


@pytest.mark.parametrize(
    ("ranker", "status", "told"),
    [
        ("Raising", 1, "own_rankers.py, line 16: ZeroDivisionError"),
        ("Misshapen", 1, "a row for each item"),
        ("Rarest,steps=1.5", 2, "takes a whole number"),
        ("Undefined", 1, "NaN"),
        ("Tiered", 1, "negative scores"),
        ("ShortFit", 2, "fit(self, corpus, seed, progress)"),
        ("Forgetful", 2, "no `restore`"),
        ("Opaque", 1, "plain NumPy arrays"),
        ("Rarest,stepz=1", 2, "It has: power, flip, steps"),
    ],
)
def test_a_faulty_ranker_is_told_where(labelled, ranker, status, told):
    result = call("suggest", "P31", "--store", labelled.path, "--ranker", f"own_rankers:{ranker}")
    assert result.status == status
    assert told in result.err


def test_whole_numbers_are_scores_too(labelled):
    out = call("suggest", "P1000", "--store", labelled.path, "--ranker", "own_rankers:Whole", "--top", 1).out
    assert out.split()[-4:] == ["P31", "instance", "of", str(labelled.corpus.properties.counts[0])]


def test_an_edited_ranker_does_not_get_its_old_model_back(own_store, tmp_path):
    def first():
        sys.modules.pop("own_rankers", None)
        store = open_store(own_store)
        trains = store.models.needs_training(store.choose("own_rankers:Kept")[0], store.corpus, 0)
        return trains, store.suggest("P1000", "own_rankers:Kept")["own_rankers:Kept"][0].score > 0

    assert [first(), first()] == [(True, False), (False, False)]
    (tmp_path / "own_rankers.py").write_text(MODULE.replace("-power if", "power if"))
    assert first() == (True, True)


def test_parameters_of_any_type_are_kept_with_the_run(own_store):
    store, loose = open_store(own_store), importlib.import_module("own_rankers").Loose
    assert choose([loose], {"layers": "[3, 4]"})[0].parameters["layers"] == [3, 4]
    for layers, kept in (([3, 4], "[3, 4]"), (np.int64(2), 2)):
        store.evaluate(
            loose, params={"layers": layers}, seed=np.int64(1), items=np.int32(5), protocol="Leave_One_Out"
        )
        assert store.runs.load().systems["Loose"].details["parameters"]["layers"] == kept


def test_mistakes_from_python_are_named(labelled):
    rarest = importlib.import_module("own_rankers").Rarest
    with pytest.raises(UsageError, match="An instance of object"):
        labelled.suggest("P31", object())
    with pytest.raises(UsageError, match="Two different rankers are called WD"):
        labelled.suggest("P31", ["WD", type("WD", (rarest,), {})])
    with pytest.raises(UsageError, match="as a list"):
        labelled.suggest({"P31": "Q5"})
