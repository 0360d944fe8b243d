import numpy as np
import pytest
from scipy import stats

from propsuggest.core.evaluation.calibration import calibration_error, reliability
from propsuggest.core.runs import Measure, Run, System
from propsuggest.core.significance import compare, estimates, holm


def run_of(measure, **systems):
    size = len(next(iter(next(iter(systems.values())).values())))
    parts = {name: System({key: np.array(v, float) for key, v in p.items()}) for name, p in systems.items()}
    return Run("test", {}, [measure], [measure.name], {"item": np.arange(size)}, parts)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.6]) == pytest.approx([0.04, 0.09, 0.09, 0.6])


def test_measures_reduce_means_not_cases():
    assert run_of(Measure("f", ("p", "r"), "harmonic"), a={"p": [1, 0], "r": [0, 1]}).figure("a", "f") == 0.5
    assert run_of(Measure("e", ("s",), "root"), a={"s": [0, 8]}).figure("a", "e") == 2


def test_the_interval_of_a_mean_is_the_textbook_one():
    values = np.random.default_rng(1).normal(5, 2, 2000)
    value, low, high = estimates(run_of(Measure("m", ("m",)), a={"m": values}), ["m"])["a"]["m"]
    assert value == pytest.approx(values.mean())
    assert (low, high) == pytest.approx(stats.norm.interval(0.95, value, stats.sem(values)), abs=0.012)


def test_a_small_steady_gain_is_seen_only_by_the_paired_test():
    rng = np.random.default_rng(2)
    base = rng.random(300)
    better = base + rng.normal(0.01, 0.01, 300)
    run = run_of(Measure("m", ("m",)), base={"m": base}, better={"m": better}, twin={"m": base})
    first, _, twins = compare(run, "m")
    assert (first.better, first.worse) == ("better", "base")
    assert first.mann_whitney == pytest.approx(stats.mannwhitneyu(better, base).pvalue)
    assert first.wilcoxon == pytest.approx(3 * stats.wilcoxon(better, base).pvalue)
    assert first.wilcoxon < 1e-9 < 0.3 < first.mann_whitney
    assert 0.008 < first.difference.low < first.difference.high < 0.012
    assert (twins.wilcoxon, twins.difference) == (1, pytest.approx((0, 0, 0)))


def test_calibration_error():
    # Promised 0.9 and got 0.5 in one bin; promised 0.25 and got 0.25 in the other.
    promised, hits = np.array([0.9, 0.9, 0.25, 0.25, 0.25, 0.25]), np.array([1, 0, 1, 0, 0, 0], bool)
    bins = reliability(promised, hits, np.ones(6, int))
    assert calibration_error(bins[0]) == pytest.approx(2 / 6 * 0.4)
    assert not bins[1:].any()
    # Errors in opposite directions do not cancel, and each size of item has a band.
    bins = reliability(
        np.array([0.75, 0.25, 0.5, 0.5]), np.array([0, 1, 1, 1], bool), np.array([3, 9, 10, 2])
    )
    assert [calibration_error(band) for band in bins] == pytest.approx([0.5, 0.75, 0.5])


def test_every_pairs_p_value_is_corrected_for_their_number():
    run = run_of(Measure("m", ("m",)), a={"m": [3, 4, 5, 6, 7, 8]}, b={"m": [2] * 6}, c={"m": [0] * 6})
    assert [pair.wilcoxon for pair in compare(run, "m")] == pytest.approx([3 * 2 / 2**6] * 3)


@pytest.mark.parametrize("differences", [[1, 1, 2, -1, 3, 0, 2], [1], [-2, -2, -2, -1, -3]])
def test_the_exact_test_for_few_cases_is_scipys(differences):
    run = run_of(Measure("m", ("m",)), a={"m": differences}, b={"m": [0] * len(differences)})
    assert compare(run, "m")[0].wilcoxon == pytest.approx(stats.wilcoxon(differences).pvalue)
