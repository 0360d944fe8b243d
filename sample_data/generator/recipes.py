"""Read the profiles, and flatten what each inherits into one recipe. README.md explains the format."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

FOLDER = Path(__file__).parent
THIS_YEAR = 2025

T = TypeVar("T")
Words = dict[str, list[str]]


class Condition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Which items something may happen to, and how often it does."""

    chance: float = 1.0
    when: frozenset[str] = frozenset()
    unless: frozenset[str] = frozenset()
    country: frozenset[str] = frozenset()
    years: tuple[int, int] = (0, THIS_YEAR)

    def holds(self, country: str, year: int, facts: set[str]) -> bool:
        return (
            (not self.country or country in self.country)
            and (not self.when or not self.when.isdisjoint(facts))
            and self.unless.isdisjoint(facts)
            and self.years[0] <= year <= self.years[1]
        )


class Rule(Condition, frozen=True):
    """When an item gets a property, and with which values."""

    values: tuple[str, ...] = ()
    most: int = 1
    range: tuple[int | float, int | float] | None = None
    unit: str | None = None
    unknown: float = 0.0
    none: float = 0.0


class ItemProfile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A kind of item; with no `items`, a part that other profiles share."""

    items: int = 0
    extends: tuple[str, ...] = ()
    identifiers: tuple[str, ...] = ()
    names: tuple[str, ...] | None = None
    years: tuple[int, int] | None = None
    women: float | None = None
    countries: tuple[str, ...] | None = None
    statements: dict[str, float | Rule | list[Rule]] = {}


class Country(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    weight: int
    language_code: str
    centre: tuple[float, float]
    words: Words


class World(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    words: Words
    countries: dict[str, Country]


@dataclass(frozen=True)
class ItemRecipe:
    kind: str
    lineage: tuple[str, ...]
    items: int
    names: tuple[str, ...]
    years: tuple[int, int]
    women: float
    countries: tuple[str, ...]
    rules: tuple[tuple[str, Rule], ...]


def load_toml(name: str, shape: type[T]) -> T:
    return msgspec.toml.decode((FOLDER / name).read_bytes(), type=shape)


def load_world() -> World:
    return load_toml("world.toml", World)


def load_recipes(world: World) -> list[ItemRecipe]:
    profiles: dict[str, ItemProfile] = {}
    for path in sorted(FOLDER.glob("profiles/*.toml")):
        profiles |= msgspec.toml.decode(path.read_bytes(), type=dict[str, ItemProfile])
    return [_flatten(kind, profiles, world) for kind, profile in profiles.items() if profile.items]


def _lineage(kind: str, profiles: dict[str, ItemProfile]) -> tuple[str, ...]:
    """All that `kind` extends, the most general first, and then itself."""
    ancestors = [name for parent in profiles[kind].extends for name in _lineage(parent, profiles)]
    return (*dict.fromkeys(ancestors), kind)


def _rules(profile: ItemProfile) -> list[tuple[str, Rule]]:
    rules = []
    for name, entry in profile.statements.items():
        for rule in entry if isinstance(entry, list) else [entry]:
            rules.append((name, rule if isinstance(rule, Rule) else Rule(chance=rule)))
    return rules


def _flatten(kind: str, profiles: dict[str, ItemProfile], world: World) -> ItemRecipe:
    lineage = _lineage(kind, profiles)
    nearest = [profiles[name] for name in reversed(lineage)]
    families = dict.fromkeys(family for profile in nearest for family in profile.identifiers)
    countries = next((p.countries for p in nearest if p.countries), tuple(world.countries))
    return ItemRecipe(
        kind=kind,
        lineage=lineage,
        items=profiles[kind].items,
        names=next(p.names for p in nearest if p.names),
        years=next((p.years for p in nearest if p.years), (1800, THIS_YEAR)),
        women=next((p.women for p in nearest if p.women is not None), 0.0),
        countries=tuple(name for name in countries for _ in range(world.countries[name].weight)),
        rules=tuple(rule for name in (*lineage, *families) for rule in _rules(profiles[name])),
    )
