"""Invent the items: who or what each is, where and when, before any has a statement."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Self

from propsuggest.sample_data.generator.draws import Draws
from propsuggest.sample_data.generator.recipes import ItemRecipe, World

# Far above Wikidata's own ids, so that no synthetic item is mistaken for a real one.
ID_BASE = 9_000_000_000
NAME_ATTEMPTS = 200

WORD = re.compile(r"\{([^{}]+)\}")
LINK = re.compile(r"<([^<>]+)>")


@dataclass
class Item:
    number: int
    recipe: ItemRecipe
    country: str
    year: int
    sex: str
    notability: float
    name: str = ""
    namesakes: dict[str, "Item"] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"Q{ID_BASE + self.number}"


class Population:
    """Every synthetic item, and the means to fill a template for one or find another for it to link to."""

    def __init__(self, recipes: list[ItemRecipe], world: World, reserved: Iterable[str], rng: Draws) -> None:
        self._rng = rng
        self._words = {name: world.words | country.words for name, country in world.countries.items()}
        self._taken = {name.casefold() for name in reserved}
        self.items: list[Item] = []
        for recipe in recipes:
            for _ in range(recipe.items):
                self.items.append(self._invent(len(self.items) + 1, recipe))
        self._pools: dict[tuple[str, str | None], list[Item]] = defaultdict(list)
        for item in sorted(self.items, key=attrgetter("year")):
            for kind in item.recipe.lineage:
                self._pools[kind, item.country].append(item)
                self._pools[kind, None].append(item)
        for item in self.items:
            self._name(item)

    def drawing_from(self, rng: Draws) -> Self:
        """The same items, with words and links drawn from another stream."""
        twin = copy(self)
        twin._rng = rng
        return twin

    def fill(self, template: str, item: Item) -> str:
        """Replace each `{word}` by a fact about the item, or by a draw from its country's word lists."""

        def word(match: re.Match[str]) -> str:
            if match[1] in ("name", "number", "year", "sex", "country"):
                return str(getattr(item, match[1]))
            return self.fill(self._rng.any_of(self._words[item.country][match[1]]), item)

        return WORD.sub(word, template)

    def related(self, item: Item, kind: str, offsets: tuple[float, float] | None = None) -> Item | None:
        """Another item of `kind` with a year within `offsets` of this one's; a compatriot, if any is."""
        if kind in item.namesakes:
            return item.namesakes[kind]
        if (kind, None) not in self._pools:
            raise KeyError(f"{item.recipe.kind} links to <{kind}>, which no profile with items is or extends")
        for country in (item.country, None):
            pool = self._pools.get((kind, country), [])
            first, end = 0, len(pool)
            if offsets:
                first = bisect_left(pool, item.year + offsets[0], key=attrgetter("year"))
                end = bisect_right(pool, item.year + offsets[1], key=attrgetter("year"))
            if first < end:
                # The better known of two, so that notable items gather the links.
                rivals = [pool[self._rng.between(first, end - 1)] for _ in range(2)]
                if others := [rival for rival in rivals if rival.number != item.number]:
                    return max(others, key=attrgetter("notability"))
        return None

    def _invent(self, number: int, recipe: ItemRecipe) -> Item:
        rng = self._rng
        return Item(
            number=number,
            recipe=recipe,
            country=rng.any_of(recipe.countries),
            year=rng.favourite(range(recipe.years[1], recipe.years[0] - 1, -1)),
            sex="female" if rng.uniform() < recipe.women else "male",
            notability=rng.normal(),
        )

    def _name(self, item: Item) -> str:
        """Give the item a name that nothing else has; those that it is named after get theirs first."""

        def namesake(match: re.Match[str]) -> str:
            other = self.related(item, match[1])
            assert other is not None
            item.namesakes[match[1]] = other
            return self._name(other)

        if item.name:
            return item.name
        for _ in range(NAME_ATTEMPTS):
            item.namesakes.clear()
            name = LINK.sub(namesake, self.fill(self._rng.favourite(item.recipe.names), item))
            if name.casefold() not in self._taken:
                self._taken.add(name.casefold())
                item.name = name
                return name
        raise ValueError(f"the names of {item.recipe.kind!r} have run out; give it more templates or words")
