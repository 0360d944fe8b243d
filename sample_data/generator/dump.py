"""The sample in the layout of Wikidata's JSON dumps: one array, an entity on each line."""

from collections.abc import Iterator
from itertools import chain

import msgspec

from propsuggest.sample_data.generator.constraints import property_entities
from propsuggest.sample_data.generator.details import Details
from propsuggest.sample_data.generator.draws import Draws
from propsuggest.sample_data.generator.histories import Histories
from propsuggest.sample_data.generator.population import Population
from propsuggest.sample_data.generator.recipes import load_recipes, load_world
from propsuggest.sample_data.generator.snaks import Json, Snaks
from propsuggest.sample_data.generator.statements import statements_of
from propsuggest.sample_data.generator.units import Units
from propsuggest.sample_data.generator.vocabulary import Lexicon

SEED = 2016


def dump_lines(seed: int = SEED) -> Iterator[bytes]:
    vocabulary = Lexicon.load()
    lines = map(msgspec.json.encode, chain(_items(seed, vocabulary), property_entities(vocabulary)))
    yield b"[\n"
    line = next(lines)
    for following in lines:
        yield line + b",\n"
        line = following
    yield line + b"\n"
    yield b"]\n"


def _items(seed: int, vocabulary: Lexicon) -> Iterator[Json]:
    rng, world = Draws(seed), load_world()
    population = Population(load_recipes(world), world, [*vocabulary.items, *vocabulary.properties], rng)
    snaks = Snaks(vocabulary, world, population, rng)
    # Each has a stream of its own, so that a change to one moves neither the others nor any item's terms.
    histories = Histories(vocabulary, Draws(f"{seed} histories"))
    units = Units(vocabulary, Draws(f"{seed} units"))
    aside = Draws(f"{seed} details")
    details = Details(vocabulary, Snaks(vocabulary, world, population.drawing_from(aside), aside), aside)
    for item in population.items:
        statements, facts = statements_of(item, snaks, rng)
        facts.update(f"<{kind}>" for kind in item.recipe.lineage)
        units.convert(item, statements, facts)
        details.add(item, statements, facts)
        yield {
            "type": "item",
            "id": item.id,
            "labels": {"en": {"language": "en", "value": item.name}},
            "descriptions": {"en": {"language": "en", "value": f"synthetic {item.recipe.kind}"}},
            "aliases": {},
            "claims": {
                vocabulary.properties[name]: statements[name] for name in histories.order(item, statements)
            },
            "sitelinks": {},
        }
