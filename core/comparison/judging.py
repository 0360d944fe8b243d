"""A blind study with editors: pooling suggestions, and what their judgements say of each ranker."""

import random
from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from propsuggest.core.rankers.fitted import Candidate
from propsuggest.core.significance import Estimate

_Z = NormalDist().inv_cdf(0.975)


class Judgement(NamedTuple):
    judge: str
    item: str
    """The item's id, or its terms if it has none."""
    property: str
    useful: bool
    rankers: tuple[str, ...]
    """Those that offered the property."""
    created: str = ""


class Share(NamedTuple):
    useful: int
    judged: int
    estimate: Estimate


def pool(lists: Mapping[str, Sequence[Candidate]], seed: str) -> dict[int, tuple[str, ...]]:
    """Each suggested property once, with the rankers that offered it, in an order that gives none away."""
    sources: dict[int, tuple[str, ...]] = {}
    for name, candidates in lists.items():
        for candidate in candidates:
            sources[candidate.property] = (*sources.get(candidate.property, ()), name)
    order = sorted(sources)
    random.Random(seed).shuffle(order)
    return {prop: sources[prop] for prop in order}


def shares(judgements: Iterable[Judgement]) -> dict[str, Share]:
    """Each ranker's share of useful suggestions, the best first."""
    marks: dict[str, list[bool]] = {}
    for judgement in judgements:
        for ranker in judgement.rankers:
            marks.setdefault(ranker, []).append(judgement.useful)
    found = {name: Share(sum(m), len(m), wilson(sum(m), len(m))) for name, m in marks.items()}
    return dict(sorted(found.items(), key=lambda pair: -pair[1].estimate.value))


def wilson(useful: int, judged: int) -> Estimate:
    """Wilson's 95% score interval, which stays honest with few judgements and at 0% or 100%."""
    centre = (useful + _Z**2 / 2) / (judged + _Z**2)
    reach = _Z * sqrt(useful * (judged - useful) / judged + _Z**2 / 4) / (judged + _Z**2)
    return Estimate(useful / judged, max(0.0, centre - reach), min(1.0, centre + reach))
