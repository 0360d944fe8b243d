import pytest
from commands import call

from propsuggest.core.rankers.choice import choose

MODULE = """
import numpy as np
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.ranking import Scores

class Rarest(Ranker):
    def __init__(self, power=1.0, flip=True, steps=1):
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
"""


@pytest.fixture(autouse=True)
def module(tmp_path, monkeypatch):
    (tmp_path / "own_rankers.py").write_text(MODULE)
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
        ("Rarest,steps=1.5", 2, "takes a value like 1"),
        ("Rarest,stepz=1", 2, "It has: power, flip, steps"),
    ],
)
def test_a_faulty_ranker_is_told_where(labelled, ranker, status, told):
    result = call("suggest", "P31", "--store", labelled.path, "--ranker", f"own_rankers:{ranker}")
    assert result.status == status
    assert told in result.err
