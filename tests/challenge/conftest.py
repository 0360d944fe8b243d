import pytest
from threadpoolctl import threadpool_limits

from propsuggest.store.challenge.dataset import Dataset


@pytest.fixture(scope="session")
def sample():
    return Dataset.sample()


@pytest.fixture(scope="session")
def sample_files(sample):
    return "--mapping", sample.mapping, "--features", sample.features


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """On data this small, threads only wait for each other."""
    import sklearn.ensemble  # noqa: F401  The limit reaches only the libraries that are loaded.

    with threadpool_limits(1):
        yield
