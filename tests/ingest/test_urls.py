import gzip

import pytest
from building import dump, entities, random_items, sample_of
from file_server import FileServer

from propsuggest.core.errors import InputError
from propsuggest.store.ingest.pipeline import build
from propsuggest.store.sources import download

ITEMS = random_items(300)
TEXT = dump(entities(ITEMS)).encode()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0, 0))
    monkeypatch.setenv("no_proxy", "*")
    with FileServer() as server:
        server.content = gzip.compress(TEXT, 0)
        yield server
        server.shutdown()


@pytest.mark.parametrize("ranges", [True, False])
def test_a_dropped_connection_is_resumed(server, store, ranges):
    server.script, server.ranges = [1000, "503", 5000], ranges
    assert not build(server.url, store, wikidata=False).partial
    assert sample_of(store) == ITEMS
    assert server.asked == [None, "bytes=1000-", "bytes=1000-", f"bytes={6000 if ranges else 5000}-"]


def test_a_file_that_changes_during_the_download(server, store):
    server.script = [1000, lambda: setattr(server, "etag", '"two"')]
    with pytest.raises(InputError, match="changed during the download"):
        build(server.url, store)
    assert not store.exists()


def test_nothing_is_resumed_blindly(server, store):
    server.script, server.etag = [1000], None
    with pytest.raises(InputError, match="no ETag or date"):
        build(server.url, store)


@pytest.mark.parametrize(("script", "cause"), [(["404"], "answered 404"), (["503"] * 9, "Cannot fetch")])
def test_a_server_that_will_not_give_the_file(server, store, script, cause):
    server.script = script
    with pytest.raises(InputError, match=cause):
        build(server.url, store)


def test_an_open_array_at_a_url_is_a_cut_off_download(server, store):
    server.content = TEXT[:-3]
    with pytest.raises(InputError, match="cut off"):
        build(server.url, store)


def test_limit_does_not_wait_for_the_rest(server, store, small_blocks):
    server.script = [100_000, "404"]
    summary = build(server.url + "?key=secret", store, limit=5, wikidata=False)
    assert (summary.items, summary.partial, summary.sources, server.asked) == (5, True, [server.url], [None])


@pytest.mark.parametrize(("etag", "resumes"), [('"one"', True), ('"two"', False)])
def test_a_later_run_resumes_unless_the_file_has_changed(server, store, monkeypatch, etag, resumes):
    monkeypatch.setattr("propsuggest.store.sources.blocks.BLOCK_BYTES", 50_000)
    monkeypatch.setattr("propsuggest.store.ingest.staging.CHECKPOINT_SECONDS", 0)
    server.script = [150_000, "404"]
    with pytest.raises(InputError, match="404"):
        build(server.url, store)
    server.etag = etag
    assert (build(server.url, store, wikidata=False).resumed > 0) == resumes
    assert sample_of(store) == ITEMS
