"""One ranker, trained with several seeds."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from propsuggest.core.runs import Run, System

_AVERAGED = ("coverage", "query_ms", "fit_seconds", "calibration_error", "reliability")


def over_seeds(run: Run, systems: Mapping[int, System]) -> System:
    """Each case's mean, on which intervals and tests then work, and each seed's own figures.

    Rankings cannot be averaged, so they are the first seed's.
    """
    first, *others = each = list(systems.values())
    if not others:
        return first
    parts = {
        name: np.mean([system.parts[name] for system in each], axis=0) if values.ndim == 1 else values
        for name, values in first.parts.items()
    }
    means = {
        key: np.mean([system.details[key] for system in each], axis=0).tolist()
        for key in _AVERAGED
        if key in first.details
    }
    figures = replace(run, systems={str(seed): system for seed, system in systems.items()}).figures()
    return System(parts, first.details | means | {"seeds": figures})


def mean_and_deviation(system: System, measure: str) -> tuple[float, float]:
    """Of the seeds' figures. The deviation is the sample's, with n − 1."""
    figures = [each[measure] for each in system.details["seeds"].values()]
    return float(np.mean(figures)), float(np.std(figures, ddof=1))
