import pytest
from wiki_data import wiki_store


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    return wiki_store(tmp_path_factory.mktemp("wiki"))
