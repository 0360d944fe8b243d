import csv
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
def entities():
    return msgspec.json.decode(gzip.decompress(DUMP.read_bytes()))
