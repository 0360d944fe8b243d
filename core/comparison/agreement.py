"""How far rankers' lists differ, and why some are the same."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

from propsuggest.core.rankers.fitted import Candidate, Fitted
from propsuggest.core.rankers.rules import RuleRanker
from propsuggest.core.terms import Item


class Cause(StrEnum):
    EMPTY = "an empty item gets the commonest properties"
    NO_CLASSES_IN_STORE = "this store has no classes to set them apart"
    NO_CLASS = "the item has no known class to set them apart"
    ONE_ANTECEDENT = "with one term to go on, they count the same items"
    SAME_RULES = "equally many rules fire for each suggestion"
    SAME_EVIDENCE = "their scores differ, but not enough to reorder"


class Agreement(NamedTuple):
    rankers: list[str]
    cause: Cause


def ids(candidates: Sequence[Candidate]) -> tuple[int, ...]:
    return tuple(candidate.property for candidate in candidates)


def disagreement(lists: Sequence[Sequence[Candidate]]) -> float:
    """0 for equal lists. A pair counts a half for differing at all, and a half for what it does not share."""
    pairs = list(combinations(map(ids, lists), 2))
    gaps = (1 + len({*a} ^ {*b}) / len({*a, *b}) for a, b in pairs if a != b)
    return sum(gaps) / max(1, 2 * len(pairs))


def offered_once(lists: Sequence[Sequence[Candidate]]) -> set[int]:
    """The properties that are in just one of several lists."""
    offered = [prop for candidates in lists for prop in ids(candidates)]
    return {prop for prop in offered if offered.count(prop) == 1} if len(lists) > 1 else set()


def agreements(
    rankers: Mapping[str, Fitted], item: Item, lists: Mapping[str, Sequence[Candidate]], has_classes: bool
) -> list[Agreement]:
    """Each group of rankers that give one list, in one order."""
    groups: dict[tuple[int, ...], list[str]] = {}
    for name, candidates in lists.items():
        groups.setdefault(ids(candidates), []).append(name)
    return [
        Agreement(names, _cause([rankers[n] for n in names], item, [lists[n] for n in names], has_classes))
        for listed, names in groups.items()
        if listed and len(names) > 1
    ]


def _cause(group: list[Fitted], item: Item, lists: list[Sequence[Candidate]], has_classes: bool) -> Cause:
    if not item:
        return Cause.EMPTY
    if len(item) == 1:
        return Cause.ONE_ANTECEDENT
    corpus = group[0].corpus
    by_rules = [fitted.ranker for fitted in group if isinstance(fitted.ranker, RuleRanker)]
    known_class = any(corpus.rules(term) for term in corpus.classes(item))
    if len({ranker.classified for ranker in by_rules}) > 1 and not known_class:
        return Cause.NO_CLASS if has_classes else Cause.NO_CLASSES_IN_STORE
    if len(item) == 2 and known_class and by_rules and all(ranker.classified for ranker in by_rules):
        return Cause.ONE_ANTECEDENT
    fired = {candidate.rules for candidates in lists for candidate in candidates} - {None}
    only_context_differs = len({(ranker.confidence, ranker.classified) for ranker in by_rules}) == 1
    if len(by_rules) == len(group) and only_context_differs and len(fired) == 1:
        return Cause.SAME_RULES
    return Cause.SAME_EVIDENCE
