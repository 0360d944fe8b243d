import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=30,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """No test reads or writes the user's own sample store or preferences."""
    with pytest.MonkeyPatch.context() as patch:
        home = tmp_path_factory.mktemp("home")
        patch.setenv("PROPSUGGEST_HOME", str(home))
        yield home


@pytest.fixture(scope="session")
def real_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data in ../shared/data is not part of the project, and is absent")
    return folder


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    """Shared, so for reading only."""
    from labelled import labelled_store

    return labelled_store(tmp_path_factory.mktemp("labelled"))


@pytest.fixture
def own_store(labelled, tmp_path):
    """The path of a copy of `labelled`, in a folder with an awkward name."""
    folder = tmp_path / "Zoë's stores #1 100%"
    folder.mkdir()
    return Path(shutil.copy(labelled.path, folder / "my store.db"))
