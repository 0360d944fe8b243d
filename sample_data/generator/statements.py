"""Decide which properties an item has, by running its recipe's rules in order."""

from functools import cache
from math import sqrt

from propsuggest.sample_data.generator.draws import NORMAL, Draws
from propsuggest.sample_data.generator.population import Item
from propsuggest.sample_data.generator.snaks import Json, Snaks

# The correlation between an item's notability and its luck with any one rule. It makes stubs and rich items.
NOTABILITY = 0.6
FURTHER_VALUE = 0.45
DEPRECATED = 0.002

Statements = dict[str, list[Json]]
"""By the label of their property."""


@cache
def _quantile(chance: float) -> float:
    return NORMAL.inv_cdf(chance)


def chance_for(notability: float, chance: float) -> float:
    """A Gaussian copula: more for the notable and less for the obscure, and `chance` over all items."""
    if chance >= 1:
        return 1.0
    return NORMAL.cdf((_quantile(chance) + NOTABILITY * notability) / sqrt(1 - NOTABILITY**2))


def _how_many(room: int, item: Item, rng: Draws) -> int:
    count = min(room, 1)
    while count < room and rng.uniform() < chance_for(item.notability, FURTHER_VALUE):
        count += 1
    return count


def statements_of(item: Item, snaks: Snaks, rng: Draws) -> tuple[Statements, set[str]]:
    """The item's statements, and the facts about it that a condition may test."""
    facts = {item.sex}
    chosen: dict[str, list[Json]] = {}
    for name, rule in item.recipe.rules:
        if not rule.holds(item.country, item.year, facts):
            continue
        if rng.uniform() >= chance_for(item.notability, rule.chance):
            continue
        if name.startswith("#"):
            facts.add(name)
            continue
        for _ in range(_how_many(rule.most - len(chosen.get(name, ())), item, rng)):
            snak, label = snaks.draw(item, name, rule)
            if snak and snak not in chosen.get(name, ()):
                chosen.setdefault(name, []).append(snak)
                facts.update((name, label))
    return {name: [_statement(snak, rng) for snak in group] for name, group in chosen.items()}, facts


def _statement(snak: Json, rng: Draws) -> Json:
    # Withdrawn identifiers and refuted dates are what editors deprecate most.
    deprecated = snak["datatype"] in ("external-id", "time") and rng.uniform() < DEPRECATED
    return {"mainsnak": snak, "type": "statement", "rank": "deprecated" if deprecated else "normal"}
