import csv
import gzip
import io
import json
import random

import pytest
from commands import call
from msgspec.structs import replace
from wiki_data import ANCIENT, EXEMPT, LIVING, MIXED, QUICK, STUB, YOUNG, entities, entity, write_entities

from propsuggest.core.terms import format_term, make_item, without_implied
from propsuggest.store import build_store, open_store


def reviewed(store, *arguments, format="json"):
    result = call("review", "--store", store.path, "--ranker", "WD", "--format", format, *arguments)
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()] if format == "json" else result.out


def test_the_neediest_come_first_and_a_limit_keeps_just_them(store):
    whole = reviewed(store)
    assert len(whole) == 606 and whole[0].keys() >= {"item", "label", "completeness", "missing", "odd"}
    needs = [sum(each["score"] for each in row["missing"][:7]) for row in whole]
    assert needs == sorted(needs, reverse=True) == [row["need"] for row in whole]
    assert reviewed(store, "--limit", 5) == whole[:5]
    assert sum(bool(row["odd"]) for row in whole) < 20
    cities = {row["item"] for row in reviewed(store, "--class", "city")}
    assert cities == {e["id"] for e in entities() if "Q515" in json.dumps(e["claims"]["P31"])}


def test_what_is_odd_has_a_reason_that_counts_the_other_items(store):
    (mixed,) = store.review(f"Q{MIXED}", ranker="WD")
    reasons = {each.property: each.reason for each in mixed.odd}
    others = store.corpus.rules(store.names.resolve("P31=Q5")).support - 1
    rarity = f"none of the {others} other items with “instance of = human” has it"
    assert reasons == {
        "P225": rarity,
        "P1082": rarity,
        "P625": f"conflicts with “sex or gender”, by a constraint of P21; {rarity}",
    }
    assert [each.score for each in mixed.odd] == sorted(each.score for each in mixed.odd)
    assert all(each.odd for each in store.review(odd=True, ranker="WD"))


def test_constraints_bind_all_but_their_exceptions(store):
    inspector, terms = store.reviewer.inspector, store.item(EXEMPT).terms
    assert "constraint" in inspector.odd(terms, 1)[0].reason
    assert "constraint" not in inspector.odd(terms, EXEMPT, terms)[0].reason
    assert "main statement" in inspector.odd(store.names.item(["P31=Q515", "P580"]))[0].reason
    (mixed,) = store.review(f"Q{MIXED}", ranker="WD", top=1)
    assert [(f.property, f.reason) for f in mixed.missing[1:]] == [("P1559", "required by “occupation”")]


def test_an_occupation_serves_as_a_class(store):
    politicians = reviewed(store, "--class", "politician")
    assert len(politicians) > 50 and politicians == reviewed(store, "--class", "P106=Q82955")


def test_a_format_1_store_says_why_it_offers_a_death(store, tmp_path):
    old = open_store(store.path)
    old.summary = replace(old.summary, format=1)

    def notes(store, born):
        source = write_entities(tmp_path / "person.json", [entity("Q7", {"P31": "Q5", "P569": born})])
        return store.review(source, ranker="WD").notes

    assert "Rebuild it" in notes(old, None)[0]
    assert notes(old, 1800) == notes(old, YOUNG) == notes(store, None) == []


def test_what_is_odd_requires_nothing(store, tmp_path):
    city = entity("Q7", {"P31": "Q515", "P17": None, "P625": None, "P106": "Q82955"})
    (found,) = store.review(write_entities(tmp_path / "city.json", [city]), ranker="WD")
    assert [each.property for each in found.odd] == ["P106"]
    assert not any(each.reason for each in found.missing)


def test_a_review_holds_back_as_suggest_does(store):
    def missing(*options):
        return {each["property"] for each in reviewed(store, f"Q{LIVING}", *options)[0]["missing"]}

    assert missing().isdisjoint({"P570", "P646"}) and {"P570", "P646"} <= missing("--all")
    assert "P214" in missing() - missing("--hide", "identifiers")


def test_an_item_does_not_vouch_for_itself(tmp_path):
    generator, listed = random.Random(1), entities()
    cities = [each for each in listed if "P131" in each["claims"]]
    for number, city in enumerate(damaged := generator.sample(cities, 8)):
        del city["claims"]["P17"]
        city["claims"] |= entity("Q1", {f"P{2000 + number}": None})["claims"]
    build_store(write_entities(tmp_path / "all.json", listed), tmp_path / "s.db", wikidata=True)
    store, source = open_store(tmp_path / "s.db"), write_entities(tmp_path / "some.json", damaged)
    by_id = store.review([city["id"] for city in damaged], ranker=QUICK)
    assert [each.missing[0].property for each in by_id if each.missing[0].score > 0.5] == ["P17"] * 8
    assert open_store(store.path).review(source, ranker=QUICK).items == by_id.items
    # With the item counted, it would be the only match for its rare property.
    for each in store.review(source, ranker="SchemaTree"):
        assert each.missing[0].property == "P17" and each.missing[0].score > 0.8


LISTS = [
    "Q901\nq904\n\n",
    "\ufeffQ901, Q904",
    '["Q901", "Q904"]',
    "item\nhttp://www.wikidata.org/entity/Q901\nhttp://www.wikidata.org/entity/Q904\n",
    'item,itemLabel\r\nhttp://www.wikidata.org/entity/Q901,"Young, Liv"\r\nwd:Q904,Q904\r\nwd:Q904,Q904\r\n',
    "country,item,n\nwd:Q1001,wd:Q901,1\nwd:Q1002,wd:Q904,2\n",
    '?x\t?xLabel\n<http://www.wikidata.org/entity/Q901>\t"Liv"@en\n<http://www.wikidata.org/entity/Q904>\t"S\n',
    '"number";"title";"pageid"\n"1";"Q901";"7"\n"2";"Q904";"8"\n',
    "# my project\nQ901 Liv Young\nQ904 Stubton\n",
    "* [[Q901]]\n* {{Q|904}} needs work\n",
]


@pytest.mark.parametrize("text", LISTS)
def test_lists_of_ids_as_people_have_them(store, tmp_path, text):
    (tmp_path / "list.csv").write_text(text, "utf-8", newline="")
    assert reviewed(store, tmp_path / "list.csv") == reviewed(store, f"Q{LIVING}", f"Q{STUB}")


def test_a_table_in_any_order_gives_what_the_entities_give(store, tmp_path):
    rows = [
        f"Q{n}\t" + "\t".join((format_term(term) + "=").split("=")[:2]) + f"{YOUNG}-01-01" * (term == 569)
        for n in (LIVING, STUB, MIXED)
        for term in without_implied(make_item(store.item(n).terms))
    ]
    random.Random(0).shuffle(rows)
    (tmp_path / "t.tsv").write_text("\n".join(["item\tproperty\tvalue", *rows, ""]))
    assert reviewed(store, tmp_path / "t.tsv") == reviewed(store, *(f"Q{n}" for n in (LIVING, STUB, MIXED)))


def test_the_later_of_two_entities_stands_and_no_class_means_no_completeness(store, tmp_path):
    listed = [entity("Q7", {"P31": "Q515"}, "Old"), entity("Q7", {"P21": None}, "New"), entity("Q8", {})]
    assert store.review(write_entities(tmp_path / "e.json", listed), ranker="WD").reviewed == 2
    found = {row["item"]: row for row in reviewed(store, tmp_path / "e.json")}
    assert (found["Q7"]["label"], found["Q7"]["completeness"], found["Q8"]["missing"][0]["property"]) == (
        "New",
        None,
        "P31",
    )


def test_labels_stay_text_in_every_format(store):
    asked = store, f"Q{ANCIENT}", f"Q{MIXED}"
    rows = {row["item"]: row for row in csv.DictReader(io.StringIO(reviewed(*asked, format="csv")))}
    assert rows["Q903"]["label"].startswith("'=[[x]]") and rows["Q905"]["odd"].count("|") == 2
    html, wikitext = reviewed(*asked, format="html"), reviewed(*asked, format="wikitable")
    assert '<a href="https://www.wikidata.org/wiki/Q903">' in html and "<b>" not in html
    assert "[[Q905|Mix Up (Q905)]]" in wikitext and "[[Property:P225|taxon name]]" in wikitext
    assert not any(markup in wikitext for markup in ("[[x]]", "{{y}}", "~~~", "<b>", "''", "\x1b"))
    assert "Odd: taxon name (P225): none of the" in reviewed(*asked, format="table")


@pytest.mark.parametrize(
    ("content", "told", "option"),
    [
        (b"Q77\nQ78\n", "does not hold Q77, Q78. --wiki", None),
        (b"name\nAda\n", "also takes a list of ids", None),
        (b'{"id": "Q1", "claims": {}}\n{"id": 5\n{"id": "Q2"}\n', "line 2", "--skip-broken"),
        (gzip.compress("\n".join(map(json.dumps, entities())).encode())[:-200], "cut", "--allow-partial"),
    ],
    ids=["unknown", "no ids", "broken", "cut off"],
)
def test_bad_sources_are_explained(store, tmp_path, content, told, option):
    (tmp_path / "source").write_bytes(content)
    result = call("review", tmp_path / "source", "--store", store.path, "--ranker", "WD")
    assert (result.status, result.out) == (1, "") and told in result.err
    if option:
        assert reviewed(store, tmp_path / "source", option)


def test_a_class_needs_its_property_where_none_classifies(tmp_path):
    rows = (f"http://example.org/entity/Q{n},P{p},Q{p}\n" for n in range(1, 20) for p in range(1, 3 + n % 3))
    (tmp_path / "own.csv").write_text("item,property,value\n" + "".join(rows))
    at = "--store", tmp_path / "own.db"
    assert call("build", tmp_path / "own.csv", *at, "--format", "json").json["classifiers"] == []
    refused = call("review", *at, "--ranker", "WD", "--class", "Q1")
    assert refused.status == 2 and "as in P2=Q5" in refused.err
    assert call("review", *at, "--ranker", "WD", "--class", "P1=Q1").status == 0
