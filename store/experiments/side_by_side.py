"""Several rankers' answers for one item, and items on which they differ."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from propsuggest.core.comparison.agreement import Agreement, agreements, disagreement, offered_once
from propsuggest.core.corpus import Part
from propsuggest.core.editing.births import DATE_OF_BIRTH, birth_year, dated
from propsuggest.core.editing.holding_back import SIGNS_OF_DEATH, Held, HoldingBack
from propsuggest.core.errors import PropsuggestError
from propsuggest.core.evaluation.protocols.base import SHOWN
from propsuggest.core.evaluation.protocols.leave_one_out import WORST_RANK
from propsuggest.core.rankers.fitted import Candidate, Fitted
from propsuggest.core.terms import Item, Term, make_item, properties_of, property_of
from propsuggest.store.lookup.contents import Contents
from propsuggest.store.lookup.items import StoredItem

_TRIED = 10
_DRAWS_FOR_A_LABEL = 20
_BRIEF_LABEL = 36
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
    rankings: dict[str, list[Candidate]]
    held: dict[str, list[Held]]
    """What would have been in each list."""
    silences: dict[str, str]
    """Why a list is empty."""


class Example(NamedTuple):
    terms: tuple[Term, ...]
    source: StoredItem | None
    """The item of which the terms are a part, where the store has items."""


def side_by_side(
    store: Contents, rankers: Mapping[str, Fitted], item: Item, holding_back: HoldingBack
) -> SideBySide:
    rankings, held, failures, silences = {}, {}, {}, {}
    for name, ranker in rankers.items():
        try:
            rankings[name] = holding_back.offer(ranker, [item], WORST_RANK)[0].candidates
            held[name] = holding_back.offer(ranker, [item], SHOWN)[0].held
            if not rankings[name]:
                silences[name] = (
                    "All its suggestions are held back." if held[name] else ranker.why_nothing(item)
                )
        except PropsuggestError as error:
            failures[name] = error
    lists = {name: ranking[:SHOWN] for name, ranking in rankings.items()}
    ranks = {name: {c.property: n for n, c in enumerate(ranking, 1)} for name, ranking in rankings.items()}
    same, once = agreements(rankers, item, lists, store.summary.classes > 0), offered_once([*lists.values()])
    return SideBySide(item, lists, ranks, once, same, failures, rankings, held, silences)


def find_example(store: Contents, rankers: Mapping[str, Fitted], generator: random.Random) -> Example:
    """Of some barely started items, the one that reads best and on which the rankers differ most."""
    draw = _part_of_an_item if Part.SAMPLE in store.corpus.parts else _from_rules
    names = store.names

    def merit(example: Example) -> float:
        item = dated(make_item(example.terms), birth_year(example.source and example.source.terms))
        lists = list(side_by_side(store, rankers, item, store.holding_back()).lists.values())
        gap = disagreement(lists)
        shown = [*example.terms, *(candidate.property for candidates in lists for candidate in candidates)]
        hard = sum(t in names.identifiers or not _has_label(store, t) for t in shown)
        named = example.source is not None and example.source.label != example.source.id
        full = all(len(candidates) == SHOWN for candidates in lists)
        rules = store.corpus.rules(example.terms[0])
        familiar = rules is not None and rules.support >= _FAMILIAR * store.corpus.size
        rich = example.source is not None and len(properties_of(example.source.terms)) > SHOWN
        brief = example.source is not None and len(example.source.label) <= _BRIEF_LABEL
        needed = 8 * named + 2 * all(_has_label(store, term) for term in example.terms)
        needed += 6 * all(lists) + 4 * (gap > 0)
        return needed + gap + full + familiar + rich + brief - hard / len(shown)

    return max((draw(store, generator) for _ in range(_TRIED)), key=merit)


def _has_label(store: Contents, term: Term) -> bool:
    return not store.names.label(term)[1:].isdigit()


def _part_of_an_item(store: Contents, generator: random.Random) -> Example:
    for _ in range(_DRAWS_FOR_A_LABEL):
        item = store.items.random(generator)
        first = [term for term in store.corpus.classes(item.terms) if _has_label(store, term)][:1]
        others = [prop for prop in properties_of(item.terms) if prop not in store.holding_back().always]
        if item.label != item.id and first and len(others) > 1 + _OTHER_TERMS:
            break
    first, others = first or store.corpus.classes(item.terms)[:1], others or properties_of(item.terms)
    # A part of a person says whether they may be living, so that what is held back is right for the whole.
    if birth_year(item.terms) is not None:
        living = SIGNS_OF_DEATH.isdisjoint(item.terms)
        first, others = [*first, *[DATE_OF_BIRTH] * living], [p for p in others if p != DATE_OF_BIRTH]
    return Example(_with_others(store, first, others, generator), item)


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
