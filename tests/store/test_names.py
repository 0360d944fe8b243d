import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from labelled import AWKWARD

from propsuggest.core.errors import Notice, UsageError
from propsuggest.core.terms import format_term, make_term, parse_term


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p31 = q5", "P31=Q5"),
        (" Instance  Of=HUMAN ", "P31=Q5"),
        ("instance of=Q5", "P31=Q5"),
        ("wdt:P31=wd:Q5", "P31=Q5"),
        ("t#Q5", "P31=Q5"),
        ("https://www.wikidata.org/wiki/Property:P569", "P569"),
        ("<http://www.wikidata.org/prop/direct/P31>=http://www.wikidata.org/entity/Q5", "P31=Q5"),
        ("https://www.wikidata.org/wiki/Property:P569?uselang=de", "P569"),
        ("P31=https://www.wikidata.org/wiki/Q5?uselang=de", "P31=Q5"),
        ("P31=Q9999999999", "P31=Q9999999999"),
        ("gadget number", "P1000"),
        ("CAFÉ hours", "P1001"),
        ("cafe\u0301 hours", "P1001"),
        ("P31=town", "P31=Q13"),
        ("P31=borough", "P31=Q11"),
        ("occupation=lamplighter", "P106=Q20"),
        ("occupation=politician", "P106=Q82955"),
        (f"P31={AWKWARD}", "P31=Q12"),
    ],
)
def test_resolves(labelled, text, expected):
    assert format_term(labelled.names.resolve(text)) == expected


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("widget cdoe", r"Nearest: P1000 \(widget code\)"),
        ("instance of=humna", r"Nearest: P31=Q5 \(instance of = human\)"),
        ("human", r"Nearest: P31=Q5"),
        ("twin name", r"more than one property.*the (first|second).*the (first|second)"),
        ("Q5", "P31=Q5"),
        ("P31=", "no value"),
        ("P0", "No property"),
        ("instance of=hum\udce1n", "Nearest: P31=Q5"),
        ("x" * 5000, "1,000 characters"),
    ],
)
def test_refuses_with_the_nearest_matches(labelled, text, told):
    with pytest.raises(UsageError, match=told):
        labelled.names.resolve(text)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("code wid", "P1000"),
        ("gadg", "P1000"),
        ("p1000", "P1000"),
        ("cafe h", "P1001"),
        ("human", "P31=Q5"),
        ("instance of=town", "P31=Q13"),
        ("P31=town mar", "P31=Q11"),
        ("occupation=", "P106=Q2"),
        ("", "P31"),
    ],
)
def test_completes(labelled, text, first):
    assert format_term(labelled.names.complete(text)[0].term).startswith(first)


def test_completion_offers_common_terms_first(labelled):
    counts = [match.count for match in labelled.names.complete("P31=")]
    assert len(counts) > 4
    assert counts == sorted(counts, reverse=True)


@settings(max_examples=100)
@given(
    st.text()
    | st.lists(st.sampled_from([*'"*:^()=-+ PQ15\0', "\ud800", "AND", "NEAR", "town", "P31"])).map("".join)
)
def test_any_text_gives_a_term_or_a_printable_refusal(labelled, text):
    assert len(labelled.names.complete(text)) <= 20
    try:
        term = labelled.names.resolve(text)
    except UsageError as error:
        assert "\x1b" not in str(error)
    else:
        assert parse_term(format_term(term)) == term


def test_described_terms_cannot_steer_a_terminal(labelled):
    assert labelled.names.describe(make_term(31, 12)) == "instance of = " + AWKWARD.replace("\x1b", " ")


@pytest.mark.parametrize("term", ["P999999", "P31=Q999999"])
def test_a_term_that_no_item_has_is_not_dropped_silently(labelled, term):
    with pytest.warns(Notice, match=term):
        labelled.suggest(["P1000", term])
