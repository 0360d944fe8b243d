import pytest
from building import write

from propsuggest.store.ingest import staging
from propsuggest.store.ingest.pipeline import build
from propsuggest.store.sources import blocks


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store.db"


@pytest.fixture
def built(tmp_path, store):
    """Builds `store` from these contents. Wikidata's labels are most of a tiny build, so are left out."""

    def run(*contents, **options):
        sources = [write(tmp_path / f"source-{n}", content) for n, content in enumerate(contents)]
        return build(sources, store, **{"force": True, "wikidata": False} | options)

    return run


@pytest.fixture
def small_blocks(monkeypatch):
    """A few lines to a block, and a checkpoint after each."""
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 4000)
    monkeypatch.setattr(staging, "CHECKPOINT_SECONDS", 0)
