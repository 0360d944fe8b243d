"""The bundled label tables, and the script that writes the one for properties."""

import csv
import gzip
import io
import subprocess
import sys
import tomllib
from collections import Counter

import pytest

from propsuggest.sample_data.property_labels import NOTES, label_table

HEADER = ["id", "language", "label", "description", "aliases", "datatype"]

SOURCE = """
raise SystemExit("this file must be parsed, not run")
b = Property(IRI('http://x/entity/P625'), StringDatatype()).register(labels=[Text('where, "exactly"', 'en')])
a = Property(IRI('http://x/entity/P9'), IRI_Datatype()).register(labels=[Text("\\u200eit's", 'en')], range=0)
same = a
"""

# Wikidata has worded the labels of these items in more than one way over the years.
REWORDED = {
    30,
    1490,
    9259,
    9730,
    11401,
    25267,
    38848,
    44559,
    262166,
    483261,
    838368,
    2085381,
    3231690,
    3331189,
}


@pytest.fixture(scope="module")
def real_rows(real_data):
    with gzip.open(real_data / "wikidata/labels.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def pairs(rows, real_rows):
    return [(row, real_rows[row["id"]]) for row in rows if row["id"] in real_rows]


def test_the_tables_are_whole(property_rows, item_rows):
    assert len(property_rows) == 12_983
    assert len(item_rows) >= 600
    for rows in (property_rows, item_rows):
        assert list(rows[0]) == HEADER
        assert len({row["id"] for row in rows}) == len(rows)
        assert all(row["label"] and row["language"] == "en" for row in rows)


def test_an_alias_names_one_thing(property_rows, item_rows):
    for rows in (property_rows, item_rows):
        aliases = [alias.casefold() for row in rows for alias in row["aliases"].split("|") if alias]
        uses = Counter(aliases) + Counter(row["label"].casefold() for row in rows)
        assert [alias for alias in aliases if uses[alias] > 1] == []


def test_the_property_table_holds_the_current_notes(property_rows):
    notes = tomllib.loads(NOTES.read_text(encoding="utf-8"))
    described = {
        row["id"]: [row["description"], row["aliases"]] for row in property_rows if row["description"]
    }
    assert described == {id_: [text, "|".join(aliases)] for id_, (text, *aliases) in notes["wording"].items()}
    datatypes = {row["id"]: row["datatype"] for row in property_rows}
    for name, numbers in notes["datatypes"].items():
        assert {datatypes[f"P{number}"] for number in numbers} == {name}


def test_item_labels_agree_with_wikidatas(item_rows, real_rows):
    known = pairs(item_rows, real_rows)
    assert len(known) >= 300
    differing = [ours["id"] for ours, real in known if ours["label"].casefold() != real["label"].casefold()]
    assert {int(id_[1:]) for id_ in differing} <= REWORDED


def test_property_labels_and_datatypes_agree_with_wikidatas(property_rows, real_rows):
    known = pairs(property_rows, real_rows)
    assert len(known) > 12_900
    assert [ours["id"] for ours, real in known if ours["datatype"] != real["datatype"]] == []
    # The two lists were taken at different times, and editors rename properties.
    assert sum(ours["label"] == real["label"] for ours, real in known) > 0.9 * len(known)


def test_properties_are_extracted_without_running_the_source():
    header, first, second = csv.reader(io.StringIO(label_table(SOURCE)))
    assert header == HEADER
    assert first == ["P9", "en", "it's", "", "", "url"]
    assert second[:3] == ["P625", "en", 'where, "exactly"']
    assert second[3:] == ["latitude and longitude", "coordinates|coords|GPS", "globe-coordinate"]


@pytest.mark.parametrize(
    ("text", "cause"), [("x = 1", "declares no property"), ("id,label\n(", "cannot read")]
)
def test_a_wrong_source_leaves_the_table_alone(tmp_path, text, cause):
    source, table = tmp_path / "property.py", tmp_path / "labels.csv.gz"
    source.write_text(text)
    table.write_text("kept")
    command = [sys.executable, "-m", "propsuggest.sample_data.property_labels", source, "--output", table]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, table.read_text()) == (2, "kept")
    assert cause in result.stderr
