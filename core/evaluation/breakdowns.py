"""A run's results for parts of its cases."""

from dataclasses import dataclass

import numpy as np

from propsuggest.core.arrays import Bools, Ints
from propsuggest.core.runs import Run
from propsuggest.core.terms import Term

_SIZE_BANDS = ((1, 3), (4, 5), (6, 9), (10, 19), (20, 49), (50, None))


@dataclass(frozen=True)
class Group:
    key: str | Term
    """A name, or a class."""
    size: int
    figures: dict[str, float]


def by_class(run: Run, measure: str, most: int | None = 12) -> list[Group]:
    """The classes with the most test items, then the rest. Empty where no item has a class."""
    classes = run.cases["class"]
    terms, counts = np.unique(classes[classes > 0], return_counts=True)
    if not len(terms):
        return []
    chosen = terms[np.argsort(-counts, kind="stable")[:most]]
    masks: dict[str | Term, Bools] = {term: classes == term for term in chosen.tolist()}
    masks |= {"other classes": (classes > 0) & ~np.isin(classes, chosen), "no class": classes == 0}
    return _groups(run, measure, masks)


def by_size(run: Run, measure: str) -> list[Group]:
    size = run.cases["size"]
    masks: dict[str | Term, Bools] = {
        f"{low}–{high}" if high else f"{low} or more": (size >= low) & (size <= (high or np.inf))
        for low, high in _SIZE_BANDS
    }
    return _groups(run, measure, masks)


def by_twin(run: Run, measure: str) -> list[Group]:
    """A twin is a training item with the same properties and classes. Runs of format 1 do not say."""
    twin = run.cases.get("twin")
    return [] if twin is None else _groups(run, measure, {"with a twin": twin > 0, "without": twin == 0})


def by_property_kind(run: Run) -> list[Group]:
    """The share of the hidden properties that came back with lists of seven. Sizes count properties."""

    if "hidden" not in run.cases:
        return []

    def kinds(arrays: dict[str, Ints], prefix: str) -> dict[str, float]:
        every, rare, identifiers = (
            float(arrays[prefix + kind].sum()) for kind in ("", "_rare", "_identifiers")
        )
        return {
            "common": every - rare,
            "rare": rare,
            "identifiers": identifiers,
            "not identifiers": every - identifiers,
        }

    found = {name: kinds(system.parts, "found") for name, system in run.systems.items()}
    return [
        Group(kind, int(hidden), {name: counts[kind] / hidden for name, counts in found.items()})
        for kind, hidden in kinds(run.cases, "hidden").items()
        if hidden
    ]


def differing_most(run: Run, first: str, second: str, measure: str, most: int = 20) -> list[int]:
    """The positions of the cases on which two systems differ most, either way."""
    gaps = np.abs(run.per_case(first, measure) - run.per_case(second, measure))
    return [case for case in np.argsort(-gaps, kind="stable")[:most].tolist() if gaps[case] > 0]


def _groups(run: Run, measure: str, masks: dict[str | Term, Bools]) -> list[Group]:
    return [
        Group(key, int(mask.sum()), {system: run.figure(system, measure, mask) for system in run.systems})
        for key, mask in masks.items()
        if mask.any()
    ]
