import bz2
import gzip
import random
import shutil
import ssl
import subprocess
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from building import dump, entities, random_items, sample_of
from commands import call
from file_server import FileServer

from propsuggest.core.errors import InputError, Notice
from propsuggest.store.home import product_version
from propsuggest.store.ingest.pipeline import build
from propsuggest.store.sources import asking, download
from propsuggest.store.sources.download import fetch
from propsuggest.store.sources.streams import open_source, read_lines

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


@pytest.mark.parametrize("status", ["400", "500"])
def test_a_query_that_the_service_fails_is_not_asked_again(server, store, monkeypatch, status):
    monkeypatch.setattr(server.RequestHandlerClass, "error_message_format", "SPARQL-QUERY: queryStr=SELECT")
    server.script = [status]
    with pytest.raises(InputError, match="the query timed out, or has a mistake"):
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


TABLE = "".join(f"Q{item}\tP{prop}\tQ5\n" for item in range(100, 200) for prop in (17, 18)).encode()


@pytest.mark.parametrize("sent", [len(TABLE) // 5, len(TABLE) // 5 + 3, None])
def test_a_table_with_no_marked_end_is_never_called_whole(server, store, sent):
    server.content, server.framing, server.script = TABLE, None, [sent] * 3
    with pytest.raises(InputError, match=r"may be cut off.*--allow-partial"):
        build(server.url, store)
    with pytest.raises(InputError, match="may be cut off"):
        list(read_lines(server.url))
    summary = build(server.url, store, allow_partial=True)
    assert (summary.items, summary.partial) == (20 if sent else 100, True)


@pytest.mark.parametrize(
    ("content", "framing", "items"),
    [
        (TABLE, "chunked", 100),
        (gzip.compress(TABLE), None, 100),
        (TEXT, None, 300),
        (TEXT.replace(b"\n", b""), None, 300),
    ],
    ids=["chunks", "gzip", "dump", "array"],
)
def test_an_end_that_the_server_or_the_content_marks(server, store, content, framing, items):
    server.content, server.framing = content, framing
    summary = build(server.url, store, wikidata=False)
    assert (summary.items, summary.partial) == (items, False)


@pytest.mark.parametrize("ranges", [True, False])
@pytest.mark.parametrize("sent", [1000, -5])
def test_a_chunked_first_reply_is_resumed(server, ranges, sent):
    server.framing, server.script, server.ranges = "chunked", [sent], ranges
    assert fetch(server.url) == server.content
    assert server.heard[1]["If-Range"] == '"one"'


@pytest.mark.parametrize(
    ("etag", "age", "resumes"), [('W/"one"', 99, False), (None, -99, False), (None, 99, True)]
)
def test_only_a_strong_validator_joins_two_bodies(server, etag, age, resumes):
    server.etag, server.script = etag, [1000]
    server.extra = {"Last-Modified": formatdate(time.time() - age, usegmt=True)}
    if resumes:
        assert fetch(server.url) == server.content
        return
    with pytest.raises(InputError, match="exact enough"):
        fetch(server.url)
    with open_source(server.url) as stream:
        assert stream.version is None


def test_the_user_agent_has_a_version_and_the_contact(server, monkeypatch):
    monkeypatch.delenv("PROPSUGGEST_CONTACT", raising=False)
    server.script = ["403"]
    with pytest.raises(InputError, match=r"403.*set PROPSUGGEST_CONTACT"):
        fetch(server.url)
    monkeypatch.setenv("PROPSUGGEST_CONTACT", "Łucja\r\n l@example.org ")
    fetch(server.url)
    name = f"propsuggest/{product_version()}"
    assert [headers["User-Agent"] for headers in server.heard] == [name, f"{name} (%C5%81ucja l@example.org)"]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(server, monkeypatch, as_date):
    slept = []
    monkeypatch.setattr(asking, "time", SimpleNamespace(sleep=slept.append, time=time.time))
    server.script = ["429"]
    server.extra = {"Retry-After": formatdate(time.time() + 30, usegmt=True) if as_date else "30"}
    with pytest.warns(Notice, match="Waiting"):
        assert fetch(server.url) == server.content
    assert slept == [pytest.approx(30, abs=5)]
    server.script, server.extra = ["503"], {"Retry-After": "86400"}
    with pytest.raises(InputError, match="asks to wait 86,400 s"):
        fetch(server.url)


@pytest.mark.skipif(not shutil.which("openssl"), reason="makes its certificate with openssl")
def test_an_untrusted_certificate_and_the_step_that_works(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setenv("no_proxy", "*")
    with FileServer(tls) as server:
        server.content = TABLE
        with pytest.raises(InputError, match=r"certificate .* is not trusted.*SSL_CERT_FILE"):
            fetch(server.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert fetch(server.url) == TABLE
        server.shutdown()


@pytest.mark.parametrize("script", [[], ["401"], ["404"], ["503"] * 9, [9, "404"]])
@pytest.mark.parametrize("content", [TABLE, b"nothing known"], ids=["table", "other"])
def test_no_secret_is_echoed(server, store, script, content):
    server.content, server.script = content, script[:]
    result = call("build", server.url.replace("//", "//me:hunter2@") + "?token=hunter2", "--store", store)
    assert (result.status == 0) == (content is TABLE and not script)
    assert "hunter2" not in result.out + result.err
    assert not store.exists() or b"hunter2" not in store.read_bytes()


@pytest.mark.parametrize("password", ["hunter2/x", "hunter2#x", "hunter2?x"])
def test_nor_a_password_that_spoils_the_url(server, password):
    with pytest.raises(InputError, match="not a valid URL") as caught:
        fetch(server.url.replace("//", f"//me:{password}@"))
    assert "hunter2" not in str(caught.value)


def test_a_password_goes_to_its_own_server_alone(server):
    with FileServer() as other:
        server.script, server.extra = ["302"], {"Location": other.url}
        fetch(server.url.replace("//", "//me:a%40b@"))
        other.shutdown()
    assert (server.heard[0]["Authorization"], other.heard[0]["Authorization"]) == ("Basic bWU6YUBi", None)


@pytest.mark.parametrize("framing", ["length", "chunked", None])
def test_fetch_gives_a_whole_small_reply_or_none(server, framing):
    server.content, server.framing, server.etag = b'{"entities": {"Q1": {}}}', framing, None
    assert fetch(server.url) == server.content
    with pytest.raises(InputError, match="more than 10 bytes"):
        fetch(server.url, 10)
    server.script = [20]
    with pytest.raises(InputError, match=r"dropped|cut off"):
        fetch(server.url)


def test_fetch_reads_no_local_file(tmp_path):
    (tmp_path / "mine.json").write_text("{}")
    with pytest.raises(InputError, match="not a valid URL"):
        fetch((tmp_path / "mine.json").as_uri())


def test_a_large_bzip2_file_under_a_name_that_is_not_ascii(tmp_path):
    content, path = random.Random(0).randbytes(300_000), tmp_path / "Zoë 数据.bz2"
    path.write_bytes(bz2.compress(content))
    with open_source(path) as stream:
        assert b"".join(iter(stream.read, b"")) == content
