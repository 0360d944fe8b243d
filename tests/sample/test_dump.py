"""The bundled dump is what the generator makes, and is valid Wikibase JSON."""

import gzip
import hashlib
import json
import subprocess
import sys
from collections import Counter
from datetime import date
from itertools import islice

import pytest
from sample_entities import ids_of, snaks_of, statements_of

from propsuggest.sample_data import DUMP
from propsuggest.sample_data.generator.dump import SEED, dump_lines

VALUE_TYPES = {
    "commonsMedia": "string",
    "external-id": "string",
    "globe-coordinate": "globecoordinate",
    "monolingualtext": "monolingualtext",
    "quantity": "quantity",
    "string": "string",
    "time": "time",
    "url": "string",
    "wikibase-item": "wikibase-entityid",
    "wikibase-property": "wikibase-entityid",
}


@pytest.fixture(scope="module")
def snaks(dump):
    return [snak for entity in dump for statement in statements_of(entity) for snak in snaks_of(statement)]


def values(snaks, datatype):
    return [s["datavalue"]["value"] for s in snaks if s["datatype"] == datatype and "datavalue" in s]


def digest(path):
    return hashlib.sha256(gzip.decompress(path.read_bytes())).hexdigest()


def test_the_committed_dump_is_the_generators_output(tmp_path):
    output = tmp_path / "dump.json.gz"
    # A new process hashes strings differently, which would expose any reliance on the order of a set.
    subprocess.run(
        [sys.executable, "-m", "propsuggest.sample_data.generator", "--output", output], check=True
    )
    assert digest(output) == digest(DUMP), "run python -m propsuggest.sample_data.generator"


def test_the_items_terms_stay_as_they_are(entities):
    """Other tests and the documented figures rest on them."""
    terms = [
        (entity["id"], id_, sorted(filter(None, ids_of(entity, id_))))
        for entity in entities
        for id_ in sorted(entity["claims"])
    ]
    assert hashlib.sha256(json.dumps(terms).encode()).hexdigest()[:16] == "4180a80f1da96310"


def test_another_seed_gives_other_items():
    with gzip.open(DUMP) as file:
        assert set(islice(dump_lines(SEED + 1), 20)) & set(islice(file, 20)) == {b"[\n"}


def test_one_array_with_an_entity_on_each_line(dump):
    first, *lines, last = gzip.decompress(DUMP.read_bytes()).splitlines()
    assert (first, last) == (b"[", b"]")
    assert len(lines) == len(dump)
    assert [json.loads(line.removesuffix(b",")) for line in lines[::500]] == dump[::500]


def test_it_stays_small_enough_for_the_first_launch(entities):
    assert 20_000 <= len(entities) <= 22_000
    assert DUMP.stat().st_size <= 3_000_000


def test_no_item_can_be_mistaken_for_a_real_one(entities, item_rows):
    assert len({entity["id"] for entity in entities}) == len(entities)
    assert min(int(entity["id"][1:]) for entity in entities) > 9_000_000_000
    assert all(entity["descriptions"]["en"]["value"].startswith("synthetic ") for entity in entities)
    names = [entity["labels"]["en"]["value"] for entity in entities] + [row["label"] for row in item_rows]
    assert len({name.casefold() for name in names}) == len(names)


def test_every_property_has_its_real_datatype_and_a_description(snaks, property_rows):
    rows = {row["id"]: row for row in property_rows}
    for id_, datatype in {(snak["property"], snak["datatype"]) for snak in snaks}:
        assert rows[id_]["datatype"] == datatype, id_
        assert rows[id_]["description"], id_


def test_snaks_hold_the_kind_of_value_that_their_datatype_calls_for(snaks):
    shapes = {(s["snaktype"], s["datatype"], s.get("datavalue", {}).get("type")) for s in snaks}
    assert {snaktype for snaktype, _, _ in shapes} == {"value", "somevalue", "novalue"}
    for snaktype, datatype, value_type in shapes:
        assert value_type == (VALUE_TYPES[datatype] if snaktype == "value" else None)


def test_every_value_and_unit_has_a_label(snaks, entities, item_rows):
    labelled = {row["id"] for row in item_rows} | {entity["id"] for entity in entities}
    linked = values(snaks, "wikibase-item")
    assert {value["id"] for value in linked} <= labelled
    assert all(value["id"] == f"Q{value['numeric-id']}" for value in linked)
    assert {value["unit"].rpartition("/")[2] for value in values(snaks, "quantity")} - {"1"} <= labelled


def test_no_template_is_left_unfilled(snaks, entities):
    texts = [entity["labels"]["en"]["value"] for entity in entities] + values(snaks, "string")
    assert not set("".join(texts)) & set("{}<>")


def test_dates_exist_and_nobody_dies_before_birth(snaks, entities):
    for value in values(snaks, "time"):
        assert date.fromisoformat(value["time"][1:11].replace("-00", "-01")).year <= 2025
    lives = [
        values([entity["claims"][id_][0]["mainsnak"] for id_ in ("P569", "P570")], "time")
        for entity in entities
        if {"P569", "P570"} <= entity["claims"].keys()
    ]
    assert len(lives) > 1000
    assert all(life[0]["time"] < life[1]["time"] for life in lives if len(life) == 2)


def test_a_few_statements_are_deprecated(entities):
    ranks = Counter(s["rank"] for entity in entities for group in entity["claims"].values() for s in group)
    assert 10 < ranks["deprecated"] < ranks["normal"] / 100
