import pytest
from statement_data import built, entities


@pytest.fixture(scope="package")
def store(tmp_path_factory):
    return built(tmp_path_factory.mktemp("statements"), entities())
