import random

import pytest
from corpora import item, store_of

from propsuggest.core.rankers.discovery import discover
from propsuggest.core.terms import make_term


def people(size, seed=0):
    """P106 decides a property. P27 is noise, P19 is noise with rare values, and P21 never varies."""
    rng = random.Random(seed)
    for _ in range(size):
        job = rng.randrange(4)
        noise = " ".join(f"P{prop}" for prop in range(3000, 3006) if rng.random() < 0.5)
        values = f"P27=Q{rng.randrange(40, 45)} P19=Q{rng.randrange(100, 100 + size // 5)} P21=Q7"
        yield item(f"P31=Q5 P106=Q{20 + job} P{2000 + job} {values} {noise}")


@pytest.mark.parametrize("seed", range(3))
def test_finds_the_telling_property_and_no_noise(tmp_path, seed):
    (found,) = discover(store_of(tmp_path, list(people(600, seed))).corpus)
    assert (found.property, found.items) == (106, 600)
    assert sorted(found.values) == [make_term(106, value) for value in range(20, 24)]
    # Four properties of 0.81 bits each are settled, and six of one bit are not. Smoothing costs a little.
    assert found.gain == pytest.approx(3.1, abs=0.2)
    assert found.share == pytest.approx(3.1 / 9.24, abs=0.03)


def test_a_classifier_of_more_items_comes_first(tmp_path):
    albums = [item(f"P136=Q{60 + n % 2} P{4000 + n % 2}") for n in range(60)]
    found = discover(store_of(tmp_path, [*people(300), *albums]).corpus)
    assert [classifier.property for classifier in found] == [106, 136]
    assert found[0].gain > found[1].gain
    assert found[0].share < found[1].share


@pytest.mark.parametrize("items", [["P1 P2"] * 9, ["P31=Q5"], ["P31=Q5 P1"] * 9, ["P31=Q5"] * 9])
def test_nothing_to_discover(tmp_path, items):
    assert discover(store_of(tmp_path, list(map(item, items))).corpus) == []


def test_discovered_rules_use_the_value_in_place_of_its_property(tmp_path):
    store = store_of(tmp_path, list(people(300)))
    ranker = store.ranker(store.choose("WD_discovered")[0])
    query = (106, 27, make_term(106, 21), make_term(27, 41))
    reasons = ranker.explain(query, 2001).reasons
    assert [reason.terms for reason in reasons] == [(make_term(106, 21),), (27,)]
    assert reasons[0].count == reasons[0].support == len(store.corpus.sample.rows_with(make_term(106, 21)))
    rules = {candidate.property: candidate.rules for candidate in ranker.suggest([query], 20)[0]}
    assert (rules[2001], rules[2002]) == (2, 1)
