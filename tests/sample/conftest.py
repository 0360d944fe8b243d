import csv
import gc
import gzip

import msgspec
import pytest

from propsuggest.sample_data import DUMP, ITEM_LABELS, PROPERTY_LABELS


@pytest.fixture(scope="session")
def property_rows():
    with gzip.open(PROPERTY_LABELS, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def item_rows():
    with ITEM_LABELS.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def dump():
    # Searching a million dictionaries for cycles would take longer than the tests do.
    gc.disable()
    try:
        yield msgspec.json.decode(gzip.decompress(DUMP.read_bytes()))
    finally:
        gc.enable()


@pytest.fixture(scope="module")
def entities(dump):
    return [entity for entity in dump if entity["type"] == "item"]


@pytest.fixture(scope="module")
def property_entities(dump):
    return [entity for entity in dump if entity["type"] == "property"]
