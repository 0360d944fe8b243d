"""The profiles name only things that exist, and the draws behave as the profiles assume."""

from statistics import NormalDist, fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from propsuggest.sample_data.generator.details import load_details
from propsuggest.sample_data.generator.draws import Draws
from propsuggest.sample_data.generator.histories import load_habits
from propsuggest.sample_data.generator.recipes import load_recipes, load_world
from propsuggest.sample_data.generator.statements import chance_for
from propsuggest.sample_data.generator.units import load_conversions
from propsuggest.sample_data.generator.vocabulary import Lexicon


def test_no_rule_is_silenced_by_a_misspelling():
    world, vocabulary = load_world(), Lexicon.load()
    rules = {pair for recipe in load_recipes(world) for pair in recipe.rules}
    linking = [rule for name, rule in rules if vocabulary.datatypes.get(name) == "wikibase-item"]
    values = {value for rule in linking for value in rule.values}
    words = {word for country in world.countries.values() for word in country.words["parliament"]}
    facts = {name for name, _ in rules} | values | words | {"male", "female"}
    assert {value for value in values if value[0] not in "<{"} <= vocabulary.items.keys()
    for name, rule in rules:
        assert name.startswith("#") or name in vocabulary.properties
        assert rule.when | rule.unless <= facts, name
        assert rule.country <= world.countries.keys(), name
        assert 0 < rule.chance <= 1, name


def test_no_habit_is_silenced_by_a_misspelling():
    recipes = load_recipes(load_world())
    for habit in load_habits():
        visited = [recipe for recipe in recipes if not habit.kinds or habit.kinds & set(recipe.lineage)]
        assert habit.kinds <= {kind for recipe in visited for kind in recipe.lineage}
        assert set(habit.adds) <= {name for recipe in visited for name, _ in recipe.rules}


def test_no_qualifier_reference_or_unit_is_silenced_by_a_misspelling():
    world, vocabulary = load_world(), Lexicon.load()
    recipes = load_recipes(world)
    stated = {name for recipe in recipes for name, _ in recipe.rules}
    facts = stated | vocabulary.items.keys() | {f"<{kind}>" for recipe in recipes for kind in recipe.lineage}
    details = load_details("qualifiers") + load_details("references")
    for table in details + load_conversions():
        assert set(table.on) <= stated
        assert table.when | table.unless <= facts
        assert table.country <= world.countries.keys()
    for detail in details:
        for name, rule in detail.rules():
            assert name in vocabulary.properties
            assert {rule.same, *rule.counts} <= {None, *stated}
            assert rule.after in (None, *detail.snaks)
            assert rule.when | rule.unless <= facts | detail.snaks.keys()
            assert rule.country <= world.countries.keys()


@given(st.floats(0.01, 0.99))
def test_notability_spreads_a_chance_without_changing_its_mean(chance):
    chances = [chance_for(NormalDist().inv_cdf((step + 0.5) / 500), chance) for step in range(500)]
    assert chances == sorted(chances)
    assert chances[0] < chance < chances[-1]
    assert fmean(chances) == pytest.approx(chance, abs=0.001)


@given(st.integers(0, 2**32), st.integers(-50, 50), st.integers(0, 3))
def test_whole_numbers_cover_both_ends_and_no_more(seed, low, width):
    rng = Draws(seed)
    assert {rng.between(low, low + width) for _ in range(200)} == set(range(low, low + width + 1))
