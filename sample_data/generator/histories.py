"""Put an item's properties in an order in which they might have been added.

Each property gets a date, from the first tool to bring it, or else from an editor passing by.
The constants are set so that the next property is about as hard to foresee as in real histories.
"""

from math import log, sqrt

import msgspec

from propsuggest.sample_data.generator.draws import Draws
from propsuggest.sample_data.generator.population import Item
from propsuggest.sample_data.generator.recipes import load_toml
from propsuggest.sample_data.generator.statements import Statements
from propsuggest.sample_data.generator.vocabulary import Lexicon

FIRST_YEAR = 2013
# Wikidata has made about a thousand properties a year, so an id tells how early one can have been added.
PROPERTIES_A_YEAR = 1000
# The mean years until an editor adds a property that every item of the kind has. Identifiers wait longer.
WAIT, IDENTIFIER_WAIT = 3.0, 3.5
# Most such edits come in a drive that takes one property through a whole kind of item in a few months
# (the standard deviation, in years). The rest come at any time.
IN_A_DRIVE, DRIVE = 0.88, 0.1
# The standard deviation, in years, of a tool's visit: enough for tools of one era to come in either order.
SPREAD = 0.35
# The share of properties that a visiting tool finds no value for, and leaves to others.
SKIPPED = 0.04
# The share of properties that an editor adds straight after the one that their rule depends on.
FOLLOWS = 0.3
# The years between two edits of one visit.
EDIT = 1e-6


class Habit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A tool, a bot or a custom of editors: when it was at work, on which items, and what it adds in turn."""

    year: float
    share: float
    adds: tuple[str, ...]
    kinds: frozenset[str] = frozenset()


def load_habits() -> list[Habit]:
    return load_toml("habits.toml", dict[str, list[Habit]])["habit"]


class Histories:
    def __init__(self, vocabulary: Lexicon, rng: Draws) -> None:
        self._vocabulary = vocabulary
        self._rng = rng
        self._habits = load_habits()

    def order(self, item: Item, statements: Statements) -> list[str]:
        visited, dates = self._visits(item, statements), dict[str, float]()
        for name, rule in item.recipe.rules:
            if name not in statements or name in dates:
                continue
            cues = [dates[cue] for cue in rule.when if cue in dates]
            if cues and name not in visited and self._rng.uniform() < FOLLOWS:
                dates[name] = max(cues) + EDIT / 100
            else:
                alone = self._by_an_editor(name, rule.chance)
                dates[name] = min(alone, visited.get(name, alone))
        return sorted(dates, key=dates.__getitem__)

    def _visits(self, item: Item, statements: Statements) -> dict[str, float]:
        dates: dict[str, float] = {}
        for habit in self._habits:
            if habit.kinds and habit.kinds.isdisjoint(item.recipe.lineage):
                continue
            if self._rng.uniform() >= habit.share:
                continue
            date = habit.year + SPREAD * self._rng.normal()
            for name in habit.adds:
                if name in statements and self._rng.uniform() >= SKIPPED:
                    date += EDIT
                    dates[name] = min(date, dates.get(name, date))
        return dates

    def _by_an_editor(self, name: str, chance: float) -> float:
        """Some time after the property was made; the rarer it is for the kind, the longer."""
        made = FIRST_YEAR + int(self._vocabulary.properties[name][1:]) / PROPERTIES_A_YEAR
        wait = IDENTIFIER_WAIT if self._vocabulary.datatypes[name] == "external-id" else WAIT
        wait /= sqrt(max(chance, 0.25))
        if self._rng.uniform() < IN_A_DRIVE:
            return made + wait + DRIVE * self._rng.normal()
        return made - wait * log(1 - self._rng.uniform())
