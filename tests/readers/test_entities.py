import json

import pytest
from building import ITEMS, dump, entities, entity, read, read_clean, statement, texts, write

from propsuggest.core.errors import InputError
from propsuggest.core.terms import format_term
from propsuggest.store.readers.entities import entity_terms
from propsuggest.store.sources import blocks

LINES = [json.dumps(one) for one in entities()]
REPLY = {"entities": {one["id"]: one for one in entities()}, "success": 1}
FORMS = {
    "dump": dump(),
    "no final newline": dump().rstrip(),
    "json lines": "\n".join(LINES),
    "head": "[\n" + "".join(f"{line},\n" for line in LINES),
    "grep": "".join(f"{line},\n" for line in LINES),
    "comma before the bracket": dump().replace("\n]", ",\n]  "),
    "crlf": dump().replace("\n", "\r\n"),
    "byte-order mark": "\ufeff" + dump(),
    "blank lines": "\n" + dump().replace("\n", "\n\n \n"),
    "brackets on the entities' lines": "[" + ",\n".join(LINES) + "]",
    "leading commas": "[" + "\n,".join(LINES) + "\n]",
    "two dumps joined": dump(entities()[:1]) + dump(entities()[1:]),
    "one line": json.dumps(entities()),
    "pretty": json.dumps(entities(), indent=2),
    "jq": "\n".join(json.dumps(one, indent=2) for one in entities()),
    "sorted keys": "\n".join(json.dumps(one, sort_keys=True) for one in entities()),
    "reply": json.dumps(REPLY),
    "pretty reply": json.dumps(REPLY, indent=4),
    "a reply a line": "\n".join(json.dumps({"entities": {one["id"]: one}}) for one in entities()),
}


@pytest.fixture
def parsed(tmp_path):
    def parse(*members, **wanted):
        items, (result,) = read(write(tmp_path / "dump", dump(members)), **wanted)
        return items, result

    return parse


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("block_bytes", [50, 1 << 20])
def test_every_form_gives_the_same_items(tmp_path, monkeypatch, form, block_bytes):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    assert read_clean(write(tmp_path / "dump", FORMS[form])) == ITEMS


def snak(value):
    return [{"mainsnak": {"datavalue": {"value": value}}}]


@pytest.mark.parametrize(
    ("claims", "terms"),
    [
        ([], set()),
        (None, set()),
        ({"P31": []}, set()),
        ({"P31": snak({"entity-type": "item", "numeric-id": 5})}, {"P31", "P31=Q5"}),
        ({"P31": snak({"entity-type": "item", "id": "Q5"})}, {"P31", "P31=Q5"}),
        ({"P31": [statement("P31", "Q9999999999")]}, {"P31", "P31=Q9999999999"}),
        ({"P31": snak({"entity-type": "item", "numeric-id": 10**30})}, {"P31"}),
        ({"P31": snak({"entity-type": "property", "numeric-id": 5, "id": "P5"})}, {"P31"}),
        ({"P31": snak({"entity-type": "lexeme", "numeric-id": 5})}, {"P31"}),
        ({"P31": snak("Q5")}, {"P31"}),
        ({"P9": snak([1, {"id": 2}]), "P8": snak(1.5), "P7": snak({"id": 7, "new": []})}, {"P7", "P8", "P9"}),
        ({"P31": [{"mainsnak": {"snaktype": "somevalue"}}]}, {"P31"}),
        ({"P40": [{"mainsnak": {"snaktype": "novalue"}}]}, {"P40"}),
        ({"P31": [statement("P31", "Q5", "deprecated")]}, set()),
        (
            {"P31": [statement("P31", "Q5", "deprecated"), statement("P31", "Q6", "preferred")]},
            {"P31", "P31=Q6"},
        ),
        ({"P31": [statement("P31", "Q5")] * 2}, {"P31", "P31=Q5"}),
        (
            {"P18": [statement("P18") | {"qualifiers": {"P31": snak({"id": "Q5"})}, "references": [{}]}]},
            {"P18"},
        ),
    ],
)
def test_statements(parsed, claims, terms):
    assert parsed({"id": "Q9999999998", "claims": claims, "labels": [], "novel": 1})[0] == {
        "Q9999999998": terms
    }


def test_claims_can_be_absent(parsed):
    assert parsed({"id": "Q1"})[0] == {"Q1": set()}


def test_other_entities_are_counted_by_kind(parsed):
    others = [entity("P5", {"P31"}), entity("L5", {"P31"}), {"id": "M5", "statements": {"P180": []}}]
    items, result = parsed(*others)
    assert items == {}
    assert result.skipped == {"property entities (labels only)": 1, "lexemes": 1, "MediaInfo entities": 1}


def test_replies_report_what_is_missing_redirected_or_wrong(parsed):
    reply = {
        "Q6": {"id": "Q6", "missing": ""},
        "Q7": entity("Q8", {"P18"}, redirects={"from": "Q7", "to": "Q8"}),
    }
    items, result = parsed({"entities": reply}, {"error": {"info": "Too many values"}})
    assert items == {"Q8": {"P18"}}
    assert result.notes == [
        "The reply has no entity for 'Q6'.",
        "'Q7' redirects to Q8.",
        "The API replied with an error: 'Too many values'.",
    ]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"id": "Q4", "claims": {', "not valid JSON"),
        ('{"name": "Q4"}', "no id"),
        ('{"id": "Q04"}', "not a valid Q id"),
        ('{"id": "Q4", "claims": ["P31"]}', "not a Wikibase entity"),
        ('{"id": "Q4", "claims": {"P99999999999": []}}', "not a valid P id"),
        ('{"id": "Q4", "x": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_broken_line_is_numbered_and_spoils_no_other(tmp_path, line, reason):
    items, (result,) = read(write(tmp_path / "dump", "\n".join([LINES[0], line, *LINES[1:], ""])))
    assert (items, result.broken, result.first_broken.line) == (ITEMS, 1, 2)
    assert reason in result.first_broken.reason


def test_long_lines_are_read_up_to_the_limit(tmp_path):
    path = write(tmp_path / "dump", dump([entity("Q1", {"P18"}, padding="x" * 10_000_000)]))
    assert read_clean(path) == {"Q1": {"P18"}}
    with pytest.raises(InputError, match=r"has a line of more than 9 MB.*--memory"):
        read(path, longest=9 << 20)


@pytest.mark.parametrize(
    "wrap", [json.dumps, lambda one: json.dumps({"entities": {"Q1": one}}, indent=1) + ","]
)
def test_a_pasted_entity(wrap):
    number, label, item = entity_terms(wrap(entity("Q1", ITEMS["Q1"], labels=texts(mul="Ada"))))
    assert (number, label, set(map(format_term, item))) == (1, "Ada", ITEMS["Q1"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [(dump(), "3 items"), (LINES[0][:-9], "not valid JSON"), ('{"id": "L1"}', "lexemes: 1")],
)
def test_a_paste_that_is_not_one_item(text, cause):
    with pytest.raises(InputError, match=cause):
        entity_terms(text)


@pytest.mark.parametrize("line", ['{"id": "Q4", "claims": {', "oops"])
def test_a_broken_first_entity_does_not_hide_the_format(tmp_path, line):
    items, (result,) = read(write(tmp_path / "dump", dump().replace("[\n", f"[\n{line},\n")))
    assert (items, result.first_broken.line) == (ITEMS, 2)


def test_an_entity_too_large_to_respell_is_refused(tmp_path):
    path = write(tmp_path / "dump", json.dumps({"id": "Q1", "claims": {"P1": [1] * 200}}))
    assert read_clean(path) == {"Q1": {"P1"}}
    assert "may have 100 values" in read(path, longest=6400)[1][0].first_broken.reason
