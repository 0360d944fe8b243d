import pytest
from building import ITEMS, WD, dump, entities, entity, labels_of, query, read, table, texts, triples, write

from propsuggest.core.errors import InputError
from propsuggest.core.terms import format_term
from propsuggest.store.api import open_store

LABELS = """id,language,label,description,aliases,datatype
P31,en,is a,its kind,kind|type,wikibase-item
Q5,en,person,,,
"""
ONTOLOGY = "http://wikiba.se/ontology"


def test_the_chosen_language_then_mul_then_english(built, store):
    members = [
        entity("Q1", {"P18"}, labels=texts(en="e", mul="m", en_gb="g")),
        entity("Q2", {"P18"}, labels=texts(en="e", mul="m")),
        entity("Q3", {"P18"}, labels=texts(en="e", fr="f")),
        entity("Q4", {"P18"}, labels=texts(fr="f")),
    ]
    built(dump(members), language="en_GB")
    assert query(store, "SELECT label FROM sample") == [("g",), ("m",), ("e",), (None,)]


def test_given_labels_over_the_dumps_over_the_bundled(built, store, tmp_path):
    own = [entity(name, labels=texts(en="dump's")) for name in ("P31", "P21", "Q5", "Q215627", "Q777")]
    built(dump([*entities(), *own]), labels=write(tmp_path / "labels", LABELS), wikidata=True)
    labels = labels_of(store)
    assert [labels[name] for name in ("P31", "Q5", "P21", "Q215627")] == [
        "is a",
        "person",
        "dump's",
        "dump's",
    ]
    assert (labels["P569"], labels.get("Q777")) == ("date of birth", None)
    assert query(store, "SELECT datatype FROM labels WHERE id = 'P21'") == [("wikibase-item",)]
    found = "SELECT property, value, count FROM terms WHERE rank IN (SELECT rowid FROM term_search('{}'))"
    assert query(store, found.format("scope:P31 person")) == [(31, 5, 2)]
    assert (1082, 0, 0) in query(store, found.format("population"))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (triples(base="https://books.example"), {}),
        (dump([entity("Q1", {"P1=Q2", "P31"}), entity("P1", labels=texts(en="is a"))]), {}),
        (dump([*entities(), entity("P31", labels=texts(en="written by"))]), {}),
        (table(), {"classifiers": ["P21"]}),
    ],
    ids=["its own URLs", "its own properties", "its own meanings", "its own classifier"],
)
def test_another_wikibase_gets_no_labels_of_wikidatas(built, store, content, options):
    summary = built(content, wikidata=None, **options)
    assert not summary.wikidata
    assert set(labels_of(store).values()) <= {"is a", "written by"}
    assert "--wikidata" in summary.notes[-1]


def test_one_more_classifier_is_still_wikidata(built):
    summary = built(table(), classifiers=["p21,P31"], wikidata=None)
    assert (summary.wikidata, summary.classifiers, summary.classes) == (True, ["P21", "P31"], 3)


def test_labels_from_triples_and_kgtk(built, store, tmp_path):
    alias = f'<{WD}/entity/P31> <http://www.w3.org/2004/02/skos/core#altLabel> "{{}}"@en .\n'
    kind = f"<{WD}/entity/P31> <{ONTOLOGY}#propertyType> <{ONTOLOGY}#WikibaseItem> .\n"
    files = [
        write(
            tmp_path / "a.nt", alias.format("is a") + alias.format("type") + kind + triples({"Q9": {"P9"}})
        ),
        write(tmp_path / "b.tsv", "node1\tlabel\tnode2\nP31\t label \t'it\\'s a'@en\nP31\tlabel\t'x'@fr\n"),
    ]
    built(dump(), labels=files)
    assert query(store, "SELECT label, aliases, datatype FROM labels") == [
        ("it's a", "is a|type", "wikibase-item")
    ]
    assert query(store, "SELECT count(*) FROM sample") == [(len(ITEMS),)]


@pytest.mark.parametrize(
    "text",
    [
        LABELS,
        LABELS.partition("\n")[2],
        "\ufeffMy labels;;\r\n\r\nLabel;ID;Lang\r\nis a;p31;EN\r\n;;\r\nperson;q5;en\r\nMensch;q5;de\r\n",
        "P31\tis a\nQ5\tperson\n",
        "P31,is a\nQ5,person",
        f'?item\t?itemLabel\n<{WD}/entity/P31>\t"is a"@en\n<{WD}/entity/Q5>\t"person"@en\n',
        'id,label,description\nP31,is a,"two\nlines, and ""more"""\nQ5,person,\n',
    ],
)
def test_label_tables_as_people_save_them(tmp_path, text):
    _, results = read(write(tmp_path / "labels", text), as_labels=True)
    rows = [row for parsed in results for row in parsed.tables["labels"].to_pylist()]
    assert [(row["entity"], row["label"]) for row in rows] == [(-31, "is a"), (5, "person")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,label\nP31,is a\n5,person\n", "line 3: '5' is not an id"),
        ("id,label\nP31,is a, or so\n", "line 2: it has 3 cells"),
        ("id,language,label\nP31,English,is a\n", "'english' is not a language code"),
        ("id,language,label\nP31,de,ist ein\n", "no labels in en, mul"),
        ("id,label\nQ5,Zoë\n".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_label_table_that_would_be_misread_is_refused(built, tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        built(dump(), labels=[write(tmp_path / "labels", content)])


def test_a_label_that_looks_like_a_comment(tmp_path):
    _, (parsed,) = read(write(tmp_path / "labels", "label,id\n# a comment\n#1 hit,Q5\n"), as_labels=True)
    assert parsed.tables["labels"]["label"].to_pylist() == ["#1 hit"]


def test_english_names_work_in_a_store_of_another_language(built, store):
    def named(name, de, en, *aliases):
        also = {"en": [{"value": alias} for alias in aliases]}
        return entity(name, labels=texts(de=de) | (texts(en=en) if en else {}), aliases=also)

    own = [
        named("P31", "ist ein", None),
        named("Q5", "Mensch", None),
        named("P569", "Geburtsdatum", "born", "natal day"),
        named("P570", "Sterbedatum", "died", "born"),
        named("Q215627", "Person", "somebody", "human"),
        named("Q6581097", "männlich", "male", "somebody"),
    ]
    built(dump([*entities(), *own]), language="de", wikidata=True)
    names = open_store(store).names
    typed = ["instance of=human", "ist ein=Mensch", "born", "natal day", "P31=somebody", "P21=somebody"]
    found = [format_term(names.resolve(text)) for text in typed]
    assert found == ["P31=Q5", "P31=Q5", "P569", "P569", "P31=Q215627", "P21=Q6581097"]
    assert names.label(31) == "ist ein"


def test_identifiers_that_an_old_dump_calls_strings(built, store):
    built(dump([*entities(), *(entity(name, datatype="string") for name in ("P227", "P373"))]), wikidata=True)
    found = query(store, "SELECT datatype FROM labels WHERE id IN ('P227', 'P373')")
    assert found == [("external-id",), ("string",)]
