import pytest
from building import ITEMS, WD, read, read_clean, triples, write

from propsuggest.store.readers.triples import text_of

TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
Q1, Q9 = f"<{WD}/entity/Q1>", f"<{WD}/entity/Q9>"


@pytest.mark.parametrize(
    "text",
    [
        triples(),
        triples().rstrip(),
        triples().replace("\n", "\r\n"),
        "\ufeff# a comment\n\n" + triples().replace(" .\n", " . # why\n"),
        triples().replace("> <", ">\t<").replace(" .\n", ".\n"),
        triples().replace("> ", ">  ").replace(" .\n", "  .\n"),
        "".join(sorted(triples().splitlines(keepends=True), key=lambda line: line.split()[1])),
        triples(base="https://books.example/wiki"),
    ],
    ids=["clean", "no newline", "crlf", "comments", "tabs", "padded", "by predicate", "another base"],
)
def test_every_form_gives_the_same_items(tmp_path, text):
    assert read_clean(write(tmp_path / "x.nt", text)) == ITEMS


@pytest.mark.parametrize(
    ("line", "terms"),
    [
        (f"{Q9} <{WD}/prop/direct-normalized/P227> <http://example.org/1>", None),
        (f"{Q9} {TYPE} <{WD}/prop/novalue/P40>", {"P40"}),
        (f"{Q9} <{WD}/prop/direct/P31> _:genid1", {"P31"}),
        (f"{Q9} <{WD}/prop/direct/P31> <{WD}/.well-known/genid/0a1>", {"P31"}),
        (f"{Q9} <{WD}/prop/direct/P856> <https://example.org/entity/Q5>", {"P856"}),
        (f"{Q9} <{WD}/prop/direct/P856> <http://example.org/a b|{{c}}>", {"P856"}),
        (f'{Q9} <{WD}/prop/direct/P1476> "a \\"b\\" . <{WD}/entity/Q5> ."@en', {"P1476"}),
        (f"{Q9} <{WD}/prop/direct/P1687> <{WD}/entity/P5>", {"P1687"}),
        (f"{Q9} {TYPE} <http://wikiba.se/ontology#Item>", set()),
        (f"{Q9} <http://www.w3.org/2002/07/owl#sameAs> {Q1}", None),
        (f"<{WD}/entity/P9> <{WD}/prop/direct/P31> {Q9}", None),
        (f"<{WD}/prop/direct/P9> {TYPE} <http://www.w3.org/2002/07/owl#ObjectProperty>", None),
        (f"<{WD}/entity/P9> <http://wikiba.se/ontology#directClaim> <{WD}/prop/direct/P9>", None),
        (f"<{WD}/wiki/Special:EntityData/Q9> <http://schema.org/about> {Q9}", None),
        (f"<{WD}/entity/statement/Q9-1a> {TYPE} <{WD}/prop/novalue/P40>", None),
    ],
)
def test_what_a_triple_counts_for(tmp_path, line, terms):
    expected = ITEMS if terms is None else ITEMS | {"Q9": terms}
    assert read_clean(write(tmp_path / "x.nt", f"{triples()}{line} .\n")) == expected


def test_labels_are_unescaped_and_ranked_by_language(tmp_path):
    lines = [
        f'{Q1} {LABEL} "{text}"@{code} .\n'
        for text, code in [('Zo\\u00EB \\"Z\\"', "de"), ("x", "fr"), ("y", "en")]
    ]
    _, (parsed,) = read(write(tmp_path / "x.nt", "".join(lines)), language="de")
    found = [(row["language"], row["label"]) for row in parsed.tables["labels"].to_pylist()]
    assert found == [(0, 'Zoë "Z"'), (2, "y")]


def test_a_broken_line_has_its_number(tmp_path):
    path = write(tmp_path / "x.nt", triples() + f"{Q9} oops\n" + triples())
    items, (parsed,) = read(path)
    assert (items, parsed.first_broken.line) == (ITEMS, 10)


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("<a:b>", "a:b"),
        ('"a\\tb\\\\n"^^<t:x>', "a\tb\\n"),
        ('"\\uD83D\\uDE00\\U0001F600"@en', "😀😀"),
        ('"\\uD83D"', "�"),
    ],
)
def test_the_text_of_a_term(term, text):
    assert text_of(term) == text
