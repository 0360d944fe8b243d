"""Restate quantities in the units of the item's country or kind."""

from propsuggest.sample_data.generator.draws import Draws
from propsuggest.sample_data.generator.population import Item
from propsuggest.sample_data.generator.recipes import Condition, load_toml
from propsuggest.sample_data.generator.snaks import ENTITY
from propsuggest.sample_data.generator.statements import Statements
from propsuggest.sample_data.generator.vocabulary import Lexicon


class Conversion(Condition, frozen=True, kw_only=True):
    on: tuple[str, ...]
    unit: str
    to: str
    factor: float


def load_conversions() -> list[Conversion]:
    return load_toml("units.toml", dict[str, list[Conversion]])["conversion"]


class Units:
    def __init__(self, vocabulary: Lexicon, rng: Draws) -> None:
        self._items = vocabulary.items
        self._rng = rng
        self._conversions = load_conversions()

    def convert(self, item: Item, statements: Statements, facts: set[str]) -> None:
        # One draw for the item, so that a length in feet goes with a width in feet.
        luck = self._rng.uniform()
        for conversion in self._conversions:
            if luck >= conversion.chance or not conversion.holds(item.country, item.year, facts):
                continue
            for statement in (one for name in conversion.on for one in statements.get(name, ())):
                quantity = statement["mainsnak"]["datavalue"]["value"]
                if quantity["unit"] == ENTITY + self._items[conversion.unit]:
                    amount = float(quantity["amount"]) * conversion.factor
                    quantity["amount"] = f"{amount:+.{2 if amount < 10 else 0}f}"
                    quantity["unit"] = ENTITY + self._items[conversion.to]
