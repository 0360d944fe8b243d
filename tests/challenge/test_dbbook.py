"""On the challenge's real data."""

from dataclasses import replace

from pytest import approx

from propsuggest.store.challenge import api
from propsuggest.store.challenge.dataset import Dataset


def test_the_baselines_give_the_known_figures(real_data):
    folder = real_data / "dbbook"
    data = replace(Dataset.in_folder(folder), binary_gold=folder / "test-binary-even-users.tsv")
    ratings, top, diverse = api.run(data, approaches=["popularity", "bias", "random", "neighbours"])
    assert ratings.figure("bias", "rmse") == approx(0.872, abs=0.005)
    assert top.figure("popularity", "f@5") == approx(0.560, abs=0.0005)
    assert diverse.figure("popularity", "f@20") == approx(0.032, abs=0.0005)
    assert diverse.figure("popularity", "ild@20") == approx(0.495, abs=0.0005)
    assert diverse.figure("random", "ild@20") == approx(0.499, abs=0.0005)
    assert diverse.figure("neighbours", "f@20") > 0.08
