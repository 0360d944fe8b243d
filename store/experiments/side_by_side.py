"""Several rankers' answers for one item, and items on which they differ."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from propsuggest.core.comparison.agreement import Agreement, agreements, disagreement, offered_once
from propsuggest.core.corpus import Part
from propsuggest.core.errors import PropsuggestError
from propsuggest.core.evaluation.protocols.base import SHOWN
from propsuggest.core.evaluation.protocols.leave_one_out import WORST_RANK
from propsuggest.core.rankers.fitted import Candidate, Fitted
from propsuggest.core.terms import Item, Term, make_item, properties_of, property_of
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.items import StoredItem

_TRIED = 10
_OTHER_TERMS = 2
_FAMILIAR = 0.004
"""A class with this share of the items is one that an audience is likely to know."""
_COMMON_TERMS = 300
_COMMON_CONSEQUENTS = 15


@dataclass(frozen=True)
class SideBySide:
    item: Item
    lists: dict[str, list[Candidate]]
    ranks: dict[str, dict[int, int]]
    """Where properties stand, far beyond the end of each list."""
    offered_once: set[int]
    agreements: list[Agreement]
    failures: dict[str, PropsuggestError]


class Example(NamedTuple):
    terms: tuple[Term, ...]
    source: StoredItem | None
    """The item of which the terms are a part, where the store has items."""


def side_by_side(
    store: Contents, rankers: Mapping[str, Fitted], item: Item, identifiers: bool = True
) -> SideBySide:
    hidden = frozenset() if identifiers else store.names.identifiers
    rankings, failures = {}, {}
    for name, ranker in rankers.items():
        try:
            rankings[name] = _ranking(ranker, item, hidden)
        except PropsuggestError as error:
            failures[name] = error
    lists = {name: ranking[:SHOWN] for name, ranking in rankings.items()}
    ranks = {name: {c.property: n for n, c in enumerate(ranking, 1)} for name, ranking in rankings.items()}
    same = agreements(rankers, item, lists, store.summary.classes > 0)
    return SideBySide(item, lists, ranks, offered_once(list(lists.values())), same, failures)


def _ranking(ranker: Fitted, item: Item, hidden: frozenset[int]) -> list[Candidate]:
    for depth in (WORST_RANK, len(ranker.corpus.properties)):
        (candidates,) = ranker.suggest([item], depth)
        kept = [candidate for candidate in candidates if candidate.property not in hidden]
        if len(kept) >= SHOWN or len(candidates) < depth:
            break
    return kept


def find_example(store: Contents, rankers: Mapping[str, Fitted], generator: random.Random) -> Example:
    """Of some barely started items, the one that reads best and on which the rankers differ most."""
    draw = _part_of_an_item if Part.SAMPLE in store.corpus.parts else _from_rules
    names = store.names

    def merit(example: Example) -> float:
        lists = list(side_by_side(store, rankers, make_item(example.terms)).lists.values())
        gap = disagreement(lists)
        shown = [*example.terms, *(candidate.property for candidates in lists for candidate in candidates)]
        hard = sum(t in names.identifiers or names.label(t)[1:].isdigit() for t in shown)
        named = example.source is not None and example.source.label != example.source.id
        full = all(len(candidates) == SHOWN for candidates in lists)
        rules = store.corpus.rules(example.terms[0])
        familiar = rules is not None and rules.support >= _FAMILIAR * store.corpus.size
        rich = example.source is not None and len(properties_of(example.source.terms)) > SHOWN
        return 4 * (gap > 0) + gap + full + familiar + (rich + named) / 2 - hard / len(shown)

    return max((draw(store, generator) for _ in range(_TRIED)), key=merit)


def _part_of_an_item(store: Contents, generator: random.Random) -> Example:
    item = store.items.random(generator)
    classes = store.corpus.classes(item.terms)
    return Example(_with_others(store, classes[:1], properties_of(item.terms), generator), item)


def _from_rules(store: Contents, generator: random.Random) -> Example:
    corpus = store.corpus
    common = [match.term for match in store.names.complete("", _COMMON_TERMS) if match.count]
    first = generator.choice(corpus.classes(tuple(common)) or corpus.properties.ids[:_COMMON_TERMS].tolist())
    rules = corpus.rules(first)
    others = (
        [] if rules is None else rules.consequents[(-rules.counts).argsort()][:_COMMON_CONSEQUENTS].tolist()
    )
    return Example(_with_others(store, [first], others, generator), None)


def _with_others(
    store: Contents, first: Sequence[Term], others: Sequence[int], generator: random.Random
) -> tuple[Term, ...]:
    pool = [prop for prop in others if prop not in map(property_of, first)]
    generator.shuffle(pool)
    pool.sort(key=store.names.identifiers.__contains__)
    return (*first, *pool)[: 1 + _OTHER_TERMS]
