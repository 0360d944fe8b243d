"""Intervals and tests over a run's per-case results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from propsuggest.core.arrays import Floats
from propsuggest.core.runs import Run

DRAWS = 1000
_ENUMERATED = 13
_CELLS = 4_000_000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    """With `low`, the 95% percentile bootstrap interval."""


@dataclass(frozen=True)
class Comparison:
    better: str
    worse: str
    difference: Estimate
    """The better one's figure minus the worse one's."""
    mann_whitney: float
    """Two-sided and uncorrected, as in the paper."""
    wilcoxon: float
    """Paired, two-sided, and Holm-corrected over all the pairs compared."""


def estimates(run: Run, measures: Sequence[str]) -> dict[str, dict[str, Estimate]]:
    """By system, then measure."""
    measures = [measures] if isinstance(measures, str) else measures
    draws = _bootstrap(run, measures, list(run.systems))
    return {
        system: {m: _estimate(run.figure(system, m), draws[system, m]) for m in measures}
        for system in run.systems
    }


def compare(run: Run, measure: str, pairs: Sequence[tuple[str, str]] = ()) -> list[Comparison]:
    """These pairs of systems, or every pair in the order of the standings."""
    pairs = pairs or list(combinations(run.standings(measure), 2))
    if not pairs:
        return []
    values = {system: run.per_case(system, measure) for pair in pairs for system in pair}
    draws = _bootstrap(run, [measure], list(values))
    paired = _paired(values, pairs)
    return [
        Comparison(
            a,
            b,
            _estimate(run.figure(a, measure) - run.figure(b, measure), draws[a, measure] - draws[b, measure]),
            mann_whitney(values[a], values[b]),
            p,
        )
        for (a, b), p in zip(pairs, paired, strict=True)
    ]


def paired_p_values(run: Run, measure: str) -> dict[frozenset[str], float]:
    """The `wilcoxon` of `compare` for every pair, at a fraction of its cost."""
    values = {system: run.per_case(system, measure) for system in run.systems}
    pairs = list(combinations(values, 2))
    return dict(zip(map(frozenset, pairs), _paired(values, pairs), strict=True))


def _paired(values: Mapping[str, Floats], pairs: Sequence[tuple[str, str]]) -> list[float]:
    return holm([_wilcoxon(values[a] - values[b]) for a, b in pairs])


def mann_whitney(first: Floats, second: Floats) -> float:
    from scipy.stats import mannwhitneyu

    if np.ptp(np.concatenate([first, second])) == 0:
        return 1.0
    return float(mannwhitneyu(first.round(12), second.round(12)).pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(1.0, float(p)) for p in adjusted]


def _wilcoxon(differences: Floats) -> float:
    from scipy.stats import rankdata, wilcoxon

    # Rounding keeps differences that are equal but for floating-point noise tied.
    differences = differences.round(12)
    differences = differences[differences != 0]
    if len(differences) > _ENUMERATED:
        return float(wilcoxon(differences).pvalue)
    # SciPy's exact test for so few cases with ties takes half a second; the same count is a product.
    ranks = rankdata(np.abs(differences))
    sums = (np.arange(2 ** len(ranks))[:, None] >> np.arange(len(ranks)) & 1) @ ranks
    observed = ranks[differences > 0].sum()
    return min(1.0, 2 * float(min((sums <= observed).mean(), (sums >= observed).mean())))


def _estimate(value: float, draws: Floats) -> Estimate:
    low, high = np.percentile(draws, [2.5, 97.5])
    return Estimate(value, float(low), float(high))


def _bootstrap(run: Run, measures: Sequence[str], systems: Sequence[str]) -> dict[tuple[str, str], Floats]:
    """Resample the cases, alike for every system, and reduce each draw's means."""
    keys = [(system, measure) for system in systems for measure in measures]
    parts = np.array([part for key in keys for part in run.parts(*key)], np.float64)
    generator, size = np.random.default_rng(0), run.size
    batch = max(1, _CELLS // size)
    means = []
    for start in range(0, DRAWS, batch):
        picks = generator.integers(size, size=(min(batch, DRAWS - start), size))
        means.append(parts @ np.array([np.bincount(row, minlength=size) for row in picks], float).T / size)
    rows = iter(np.hstack(means))
    return {key: run.measure(key[1]).reduce(*(next(rows) for _ in run.parts(*key))) for key in keys}
