"""Decide which properties an item has, by running its recipe's rules in order."""

from functools import cache
from math import sqrt

from propsuggest.sample_data.generator.draws import NORMAL, Draws
from propsuggest.sample_data.generator.population import Item
from propsuggest.sample_data.generator.recipes import Rule
from propsuggest.sample_data.generator.snaks import Json, Snaks

# The correlation between an item's notability and its luck with any one rule. It makes stubs and rich items.
NOTABILITY = 0.6
FURTHER_VALUE = 0.45
DEPRECATED = 0.002


@cache
def _quantile(chance: float) -> float:
    return NORMAL.inv_cdf(chance)


def chance_for(notability: float, chance: float) -> float:
    """A Gaussian copula: more for the notable and less for the obscure, and `chance` over all items."""
    if chance >= 1:
        return 1.0
    return NORMAL.cdf((_quantile(chance) + NOTABILITY * notability) / sqrt(1 - NOTABILITY**2))


def _applies(rule: Rule, item: Item, facts: set[str]) -> bool:
    return (
        (not rule.country or item.country in rule.country)
        and (not rule.when or not rule.when.isdisjoint(facts))
        and rule.unless.isdisjoint(facts)
        and rule.years[0] <= item.year <= rule.years[1]
    )


def _how_many(room: int, item: Item, rng: Draws) -> int:
    count = min(room, 1)
    while count < room and rng.uniform() < chance_for(item.notability, FURTHER_VALUE):
        count += 1
    return count


def claims_of(item: Item, snaks: Snaks, rng: Draws) -> dict[str, list[Json]]:
    """The item's statements by property id, as the `claims` of an entity."""
    facts = {item.sex}
    chosen: dict[str, list[Json]] = {}
    for name, rule in item.recipe.rules:
        if not _applies(rule, item, facts) or rng.uniform() >= chance_for(item.notability, rule.chance):
            continue
        if name.startswith("#"):
            facts.add(name)
            continue
        for _ in range(_how_many(rule.most - len(chosen.get(name, ())), item, rng)):
            snak, label = snaks.draw(item, name, rule)
            if snak and snak not in chosen.get(name, ()):
                chosen.setdefault(name, []).append(snak)
                facts.update((name, label))
    return {group[0]["property"]: [_statement(snak, rng) for snak in group] for group in chosen.values()}


def _statement(snak: Json, rng: Draws) -> Json:
    # Withdrawn identifiers and refuted dates are what editors deprecate most.
    deprecated = snak["datatype"] in ("external-id", "time") and rng.uniform() < DEPRECATED
    return {"mainsnak": snak, "type": "statement", "rank": "deprecated" if deprecated else "normal"}
