import pytest
from corpora import generate, store_of


@pytest.fixture(scope="session", params=[(1, 60), (2, 120)], ids=["small", "larger"])
def generated(request, tmp_path_factory):
    items = generate(*request.param)
    return items, store_of(tmp_path_factory.mktemp("generated"), items)
