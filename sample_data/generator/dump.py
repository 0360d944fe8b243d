"""The sample in the layout of Wikidata's JSON dumps: one array, an entity on each line."""

from collections.abc import Iterator

import msgspec

from propsuggest.sample_data.generator.draws import Draws
from propsuggest.sample_data.generator.population import Population
from propsuggest.sample_data.generator.recipes import load_recipes, load_world
from propsuggest.sample_data.generator.snaks import Snaks
from propsuggest.sample_data.generator.statements import claims_of
from propsuggest.sample_data.generator.vocabulary import Lexicon

SEED = 2016


def dump_lines(seed: int = SEED) -> Iterator[bytes]:
    rng, vocabulary, world = Draws(seed), Lexicon.load(), load_world()
    population = Population(load_recipes(world), world, [*vocabulary.items, *vocabulary.properties], rng)
    snaks = Snaks(vocabulary, world, population, rng)
    yield b"[\n"
    for item in population.items:
        entity = {
            "type": "item",
            "id": item.id,
            "labels": {"en": {"language": "en", "value": item.name}},
            "descriptions": {"en": {"language": "en", "value": f"synthetic {item.recipe.kind}"}},
            "aliases": {},
            "claims": claims_of(item, snaks, rng),
            "sitelinks": {},
        }
        yield msgspec.json.encode(entity) + (b"\n" if item is population.items[-1] else b",\n")
    yield b"]\n"
