"""Draw a value for a property, and spell it as Wikibase's JSON does."""

from typing import Any

from propsuggest.sample_data.generator.draws import Draws
from propsuggest.sample_data.generator.population import LINK, Item, Population
from propsuggest.sample_data.generator.recipes import THIS_YEAR, Rule, World
from propsuggest.sample_data.generator.vocabulary import Lexicon

Json = dict[str, Any]

ENTITY = "http://www.wikidata.org/entity/"
GREGORIAN = f"{ENTITY}Q1985727"
EARTH = f"{ENTITY}Q2"
YEAR_PRECISION, DAY_PRECISION = 9, 11

# The text of a value, where its rule gives no template.
TEMPLATES = {
    "commonsMedia": "{name}.jpg",
    "external-id": "{number}",
    "monolingualtext": "{name}",
    "string": "{name}",
    "url": "https://example.org/{number}",
}


def entity_value(id_: str) -> Json:
    return {"entity-type": "item" if id_[0] == "Q" else "property", "numeric-id": int(id_[1:]), "id": id_}


def _time_value(year: int, month: int = 0, day: int = 0) -> Json:
    return {
        "time": f"+{year:04}-{month:02}-{day:02}T00:00:00Z",
        "timezone": 0,
        "before": 0,
        "after": 0,
        "precision": DAY_PRECISION if day else YEAR_PRECISION,
        "calendarmodel": GREGORIAN,
    }


class Snaks:
    def __init__(self, vocabulary: Lexicon, world: World, population: Population, rng: Draws) -> None:
        self._vocabulary = vocabulary
        self._countries = world.countries
        self._population = population
        self._rng = rng

    def draw(self, item: Item, name: str, rule: Rule) -> tuple[Json | None, str]:
        """A snak for the property called `name`, and the label of its value if that is an item.

        There is no snak where nothing fits: no item of the right kind and age, or a date in the future.
        """
        datatype = self._vocabulary.datatypes[name]
        snak: Json = {
            "snaktype": "value",
            "property": self._vocabulary.properties[name],
            "datatype": datatype,
        }
        luck = self._rng.uniform()
        if luck < rule.unknown + rule.none:
            return snak | {"snaktype": "somevalue" if luck < rule.unknown else "novalue"}, ""
        label = ""
        match datatype:
            case "wikibase-item":
                kind, (value, label) = "wikibase-entityid", self._entity(item, rule)
            case "time":
                kind, value = "time", self._time(item, rule)
            case "quantity":
                kind, value = "quantity", self._quantity(rule)
            case "globe-coordinate":
                kind, value = "globecoordinate", self._coordinate(item)
            case _:
                template = self._rng.favourite(rule.values) if rule.values else TEMPLATES[datatype]
                text = self._population.fill(template, item)
                if datatype != "monolingualtext":
                    return snak | {"datavalue": {"value": text, "type": "string"}}, ""
                kind, value = (
                    datatype,
                    {"text": text, "language": self._countries[item.country].language_code},
                )
        return (snak | {"datavalue": {"value": value, "type": kind}} if value else None), label

    def renamed(self, snak: Json, name: str) -> Json:
        """The same value under the property called `name`."""
        return snak | {"property": self._vocabulary.properties[name]}

    def _entity(self, item: Item, rule: Rule) -> tuple[Json | None, str]:
        label = self._population.fill(self._rng.favourite(rule.values), item)
        if link := LINK.fullmatch(label):
            other = self._population.related(item, link[1], rule.range)
            if other is None:
                return None, ""
            id_, label = other.id, other.name
        else:
            id_ = self._vocabulary.items[label]
        return entity_value(id_), label

    def _time(self, item: Item, rule: Rule) -> Json | None:
        if rule.values:
            return _time_value(*map(int, self._rng.favourite(rule.values).split("-")))
        earliest, latest = (item.year + int(offset) for offset in rule.range or (0, 0))
        if earliest > THIS_YEAR:
            return None
        year = self._rng.between(earliest, min(latest, THIS_YEAR))
        to_the_day = item.notability > 0 and year > 1800
        month, day = (self._rng.between(1, 12), self._rng.between(1, 28)) if to_the_day else (0, 0)
        return _time_value(year, month, day)

    def _quantity(self, rule: Rule) -> Json:
        assert rule.range is not None
        amount = self._rng.magnitude(*rule.range)
        decimals = 0 if isinstance(rule.range[0], int) else 2
        unit = ENTITY + self._vocabulary.items[rule.unit] if rule.unit else "1"
        return {"amount": f"{amount:+.{decimals}f}", "unit": unit}

    def _coordinate(self, item: Item) -> Json:
        latitude, longitude = (
            round(degrees + 2 * self._rng.uniform() - 1, 2)
            for degrees in self._countries[item.country].centre
        )
        return {
            "latitude": latitude,
            "longitude": longitude,
            "altitude": None,
            "precision": 0.01,
            "globe": EARTH,
        }
