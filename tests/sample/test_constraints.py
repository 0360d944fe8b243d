"""The property entities agree with the label table, and the items keep to their constraints."""

from collections import defaultdict

import pytest
from sample_entities import ids_of, item_value, statements_of

SCOPE, QUALIFIERS, UNITS, CONFLICTS, REQUIRES = (
    "Q53869507",
    "Q21510851",
    "Q21514353",
    "Q21502838",
    "Q21503247",
)


@pytest.fixture(scope="module")
def constraints(property_entities):
    """By kind: the constrained property, and the values of each parameter."""
    found = defaultdict(list)
    for entity in property_entities:
        for statement in entity["claims"]["P2302"]:
            parameters = {id_: set(map(item_value, group)) for id_, group in statement["qualifiers"].items()}
            found[item_value(statement["mainsnak"])].append((entity["id"], parameters))
    return dict(found)


def test_they_say_what_the_label_table_says(property_entities, property_rows):
    rows = {row["id"]: row for row in property_rows}
    for entity in property_entities:
        row = rows[entity["id"]]
        assert entity["datatype"] == row["datatype"]
        assert entity["labels"]["en"]["value"] == row["label"]
        assert entity["descriptions"]["en"]["value"] == row["description"] != ""
        assert "|".join(alias["value"] for alias in entity["aliases"].get("en", ())) == row["aliases"]


def test_every_kind_is_spelled_as_on_wikidata(constraints):
    assert ("P248", {"P5314": {"Q54828450"}}) in constraints[SCOPE]
    assert ("P21", {"P2306": {"P625"}}) in constraints[CONFLICTS]
    assert ("P1435", {"P2306": {"P31"}, "P2305": {"Q5"}}) in constraints[CONFLICTS]
    assert ("P20", {"P2306": {"P570"}}) in constraints[REQUIRES]
    assert ("P217", {"P2306": {"P195", "P580", "P582", "P518"}}) in constraints[QUALIFIERS]
    assert ("P1082", {"P2305": {None}}) in constraints[UNITS]


def test_no_item_has_a_conflict(entities, constraints):
    for id_, parameters in constraints[CONFLICTS]:
        (other,) = parameters["P2306"]
        for entity in (entity for entity in entities if {id_, other} <= entity["claims"].keys()):
            assert "P2305" in parameters
            assert not parameters["P2305"] & ids_of(entity, other)


def test_only_allowed_qualifiers_and_units_are_used(entities, constraints):
    statements = defaultdict(list)
    for statement in (statement for entity in entities for statement in statements_of(entity)):
        statements[statement["mainsnak"]["property"]].append(statement)
    for id_, parameters in constraints[QUALIFIERS]:
        assert (
            set() < {name for s in statements[id_] for name in s.get("qualifiers", ())} <= parameters["P2306"]
        )
    for id_, parameters in constraints[UNITS]:
        units = {s["mainsnak"]["datavalue"]["value"]["unit"].rpartition("/")[2] for s in statements[id_]}
        assert set() < units <= {unit or "1" for unit in parameters["P2305"]}
    for id_, parameters in constraints[SCOPE]:
        assert bool(statements[id_]) == ("Q54828448" in parameters["P5314"])


def test_some_items_lack_a_required_statement(entities):
    assert sum("P20" in entity["claims"] and "P570" not in entity["claims"] for entity in entities) > 10
