import pyarrow as pa
import pytest
from building import WD

from propsuggest.core.terms import parse_id
from propsuggest.store.readers.ids import entity_of, parse_ids


@pytest.mark.parametrize(
    ("text", "typed", "in_data"),
    [
        (" q42 ", 42, 42),
        ("wikidata:Q42", 42, 42),
        ("d:Item:Q42", 42, 42),
        ("ns1:Q42", 42, 42),
        (f"<{WD}/entity/Q42>", 42, 42),
        (f"{WD}/wiki/Q42#P31", 42, 42),
        (f"{WD}/wiki/Special:EntityData/Q42.json?revision=1", 42, 42),
        (f"{WD}/w/index.php?title=Q42&oldid=1", 42, 42),
        ("https://wiki.example/wiki/Item%3AQ42", 42, 42),
        ("https://tool.example/topic/Q42", 42, 0),
        ("Q42.json", None, 42),
        ("P31:Q42", None, 0),
        (f"{WD}/entity/Q5|{WD}/entity/Q42", None, 0),
        (f"{WD}/entity/Q5;{WD}/entity/Q42", None, 0),
        (f"{WD}/entity/statement/Q42-AB", None, 0),
        ("Q042", None, 0),
    ],
)
def test_an_items_id_typed_and_in_a_source(text, typed, in_data):
    assert parse_id(text, "Q") == typed
    assert [entity_of(text), *parse_ids(pa.array([text])).entities] == [in_data] * 2
