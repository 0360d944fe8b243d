"""Qualifiers, references and units have Wikibase's shape, and depend on the value and the item."""

from collections import Counter, defaultdict

import pytest
from sample_entities import ids_of, item_value, statements_of, year_of


def shares(entities, id_, term, feature):
    """How often a statement of `id_` has the feature, on items with the term and on others."""
    property_, _, value = term.partition("=")
    found = defaultdict(list)
    for entity in entities:
        has = value in ids_of(entity, property_) if value else property_ in entity["claims"]
        found[has] += map(feature, entity["claims"].get(id_, ()))
    return [sum(found[has]) / len(found[has]) for has in (True, False)]


def test_each_group_of_snaks_lists_its_order(entities):
    statements = [statement for entity in entities for statement in statements_of(entity)]
    qualified = [(s["qualifiers"], s["qualifiers-order"]) for s in statements if "qualifiers" in s]
    cited = [(r["snaks"], r["snaks-order"]) for s in statements for r in s.get("references", ())]
    assert min(len(qualified), len(cited)) > 10_000
    for snaks, order in qualified + cited:
        assert list(snaks) == order != []
        assert all(snak["property"] == id_ for id_, group in snaks.items() for snak in group)


def test_a_mayor_has_a_predecessor_and_a_deputy_a_constituency(entities):
    used = defaultdict(Counter)
    for entity in entities:
        for statement in entity["claims"].get("P39", ()):
            used[item_value(statement["mainsnak"])].update(statement.get("qualifiers", {}).keys())
    mayor, representative = used["Q30185"], used["Q13218630"]
    assert min(mayor["P580"], mayor["P582"], mayor["P1365"], mayor["P1545"], representative["P768"]) > 20
    assert mayor["P768"] == representative["P1365"] == 0


def test_terms_start_after_birth_and_end_in_time(entities):
    lives = []
    for entity in (entity for entity in entities if "P569" in entity["claims"]):
        born, died = ([s["mainsnak"] for s in entity["claims"].get(id_, ())] for id_ in ("P569", "P570"))
        for qualifiers in (
            s["qualifiers"] for s in statements_of(entity) if "P580" in s.get("qualifiers", ())
        ):
            snaks = born + qualifiers["P580"] + qualifiers.get("P582", []) + died
            lives.append([year_of(snak) for snak in snaks if "datavalue" in snak])
    assert len(lives) > 1000
    assert [years for years in lives if years != sorted(years)] == []


def test_a_papers_authors_are_numbered_once_each(entities):
    papers = [entity for entity in entities if {"P50", "P2093"} <= entity["claims"].keys()]
    assert len(papers) > 100
    for paper in papers:
        authors = paper["claims"]["P2093"] + paper["claims"]["P50"]
        for place, author in enumerate(authors, 1):
            for ordinal in author.get("qualifiers", {}).get("P1545", ()):
                assert ordinal["datavalue"]["value"] == str(place)


def test_a_database_is_cited_with_the_items_own_identifier(entities):
    citations = [
        (entity, reference["snaks"])
        for entity in entities
        for statement in statements_of(entity)
        for reference in statement.get("references", ())
        if "P227" in reference["snaks"]
    ]
    assert len(citations) > 500
    for entity, snaks in citations:
        assert item_value(snaks["P248"][0]) == "Q36578"
        assert snaks["P227"] == [entity["claims"]["P227"][0]["mainsnak"]]


def test_a_dates_reference_depends_on_the_items_identifiers(entities):
    def cites_gnd(statement):
        return any("P227" in reference["snaks"] for reference in statement.get("references", ()))

    with_gnd, without = shares(entities, "P569", "P227", cites_gnd)
    assert with_gnd > 0.25
    assert without == 0


@pytest.mark.parametrize(
    ("id_", "term", "unit"),
    [
        pytest.param("P2044", "P17=Q30", "Q3710", id="American elevations in feet"),
        pytest.param("P2067", "P31=Q5", "Q11570", id="people in kilograms"),
        pytest.param("P2043", "P31=Q4022", "Q828224", id="rivers in kilometres"),
        pytest.param("P2047", "P31=Q11424", "Q7727", id="films in minutes"),
        pytest.param("P2139", "P17=Q17", "Q8146", id="Japanese revenue in yen"),
    ],
)
def test_units_go_by_kind_and_country(entities, id_, term, unit):
    def in_unit(statement):
        return statement["mainsnak"]["datavalue"]["value"]["unit"].endswith(f"/{unit}")

    inside, outside = shares(entities, id_, term, in_unit)
    assert inside > max(0.5, outside + 0.2)


def test_a_converted_amount_keeps_its_size(entities):
    centimetres = {"Q174728": 1, "Q11573": 100, "Q218593": 2.54}
    people = [entity for entity in entities if "Q5" in ids_of(entity, "P31")]
    heights = [s["mainsnak"]["datavalue"]["value"] for one in people for s in one["claims"].get("P2048", ())]
    assert {height["unit"].rpartition("/")[2] for height in heights} == centimetres.keys()
    for height in heights:
        assert 158 < float(height["amount"]) * centimetres[height["unit"].rpartition("/")[2]] < 222
