"""The sample looks like Wikidata to someone who edits it."""

import csv
import gzip
from collections import Counter, defaultdict

import pytest
from sample_entities import year_of


@pytest.fixture(scope="module")
def having(entities):
    """The items with each term, such as P569 or P31=Q5."""
    items = defaultdict(set)
    for entity in entities:
        for id_, statements in entity["claims"].items():
            items[id_].add(entity["id"])
            for snak in (statement["mainsnak"] for statement in statements):
                if snak["datatype"] == "wikibase-item" and "datavalue" in snak:
                    items[f"{id_}={snak['datavalue']['value']['id']}"].add(entity["id"])
    return dict(items)


def confidence(having, terms, consequent):
    items = set.intersection(*(having[term] for term in terms.split()))
    return len(items & having[consequent]) / len(items)


def top_seven(having, term):
    candidates = [id_ for id_ in having if "=" not in id_ and id_ not in ("P31", term.partition("=")[0])]
    return set(sorted(candidates, key=lambda id_: -len(having[id_] & having[term]))[:7])


def test_many_classes_and_occupations_have_enough_items_to_learn_from(having):
    common = Counter(term.partition("=")[0] for term in having if "=" in term and len(having[term]) >= 50)
    assert common["P31"] >= 40
    assert common["P106"] >= 25


def test_property_frequencies_have_a_long_tail(having):
    counts = sorted((len(items) for term, items in having.items() if "=" not in term), reverse=True)
    assert counts[299] >= 50
    assert sum(counts[: len(counts) // 10]) > sum(counts) / 2


def test_there_are_stubs_and_rich_items(entities):
    sizes = [len(entity["claims"]) for entity in entities]
    assert min(sizes) == 1
    assert sum(size <= 3 for size in sizes) > 500
    assert sum(size >= 30 for size in sizes) > 200


def test_many_people_may_be_living(entities):
    births = [
        e["claims"]["P569"][0]["mainsnak"]
        for e in entities
        if "P569" in e["claims"] and "P570" not in e["claims"]
    ]
    assert sum("datavalue" in birth and year_of(birth) > 1940 for birth in births) > 1000


def test_some_items_are_classes_and_some_have_two_classes(entities, having):
    assert len(having["P279"] - having["P31"]) > 100
    assert sum(len(entity["claims"].get("P31", ())) == 2 for entity in entities) > 100


@pytest.mark.parametrize(
    ("antecedent", "consequent", "among"),
    [
        pytest.param("P570", "P20", "P31=Q5", id="date and place of death"),
        pytest.param("P54", "P413", "P106=Q937857", id="team and position"),
        pytest.param("P18", "P373", "P31=Q532", id="image and Commons category"),
        pytest.param("P214", "P213", "P31=Q5", id="VIAF and ISNI"),
        pytest.param("P27=Q183", "P227", "P214", id="Germans and GND"),
        pytest.param("P27=Q142", "P268", "P214", id="the French and BnF"),
        pytest.param("P106=Q82955", "P102", "P31=Q5", id="politicians and party"),
        pytest.param("P155", "P156", "P31=Q482994", id="follows and followed by"),
        pytest.param("P961", "P5037", "P31=Q16521", id="plant databases"),
    ],
)
def test_properties_go_together(having, antecedent, consequent, among):
    others = having[among] - having[antecedent]
    share_without = len(others & having[consequent]) / len(others)
    assert confidence(having, f"{among} {antecedent}", consequent) > max(0.4, 1.8 * share_without)


@pytest.mark.parametrize(
    ("term", "other"),
    [("P31=Q5", "P17"), ("P31=Q5", "P625"), ("P31=Q11424", "P569"), ("P961", "P850"), ("P649", "P1216")],
)
def test_properties_that_editors_never_combine(having, term, other):
    assert not having[term] & having[other]


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        pytest.param("P31=Q5", "P21 P569 P106 P27 P735 P19 P570", id="human"),
        pytest.param("P106=Q82955", "P21 P569 P27 P735 P39 P102", id="politician"),
        pytest.param("P106=Q937857", "P21 P569 P27 P641 P54 P413", id="footballer"),
        pytest.param("P31=Q11424", "P577 P495 P57 P345 P364 P136", id="film"),
        pytest.param("P31=Q16521", "P225 P105 P171 P846", id="taxon"),
        pytest.param("P31=Q532", "P17 P131 P625 P1566 P1082", id="village"),
        pytest.param("P31=Q13442814", "P1476 P577 P1433 P2093 P478 P304", id="scholarly article"),
    ],
)
def test_the_top_seven_are_what_an_editor_expects(having, term, expected):
    assert set(expected.split()) <= top_seven(having, term)


def test_the_top_sevens_resemble_those_of_wikidatas_own_rule_table(having, real_data):
    real = defaultdict(Counter)
    with gzip.open(real_data / "wikidata/propertypairs/2016-05-23.csv.gz", "rt", newline="") as file:
        for antecedent, class_, consequent, count, _, context in csv.reader(file):
            if (antecedent, context) == ("31", "item"):
                real[f"P31=Q{class_}"][f"P{consequent}"] = int(count)
    shared = [
        len(top_seven(having, term) & {id_ for id_, _ in rules.most_common(7)})
        for term, rules in real.items()
        if len(rules) >= 7 and len(having.get(term, ())) >= 50
    ]
    assert len(shared) >= 40
    assert sum(shared) / len(shared) >= 4
