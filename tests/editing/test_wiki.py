import pytest
from commands import call
from wiki_data import LIVING, YOUNG, WikiServer, entity

from propsuggest.core.errors import UsageError
from propsuggest.store import open_store
from propsuggest.store.lookup.wiki import Wiki


@pytest.fixture
def server():
    people = [entity(f"Q{n}", {"P31": "Q5", "P569": YOUNG}, f"Far {n}") for n in range(5000, 5120)]
    with WikiServer(people) as server:
        yield server


def test_only_what_the_store_lacks_is_fetched(store, server):
    asked = "suggest", "--store", store.path, "--wiki", server.url, "--format", "json", "--item"
    assert call(*asked, f"Q{LIVING}").json
    assert server.asked == []
    found = {each["property"] for each in call(*asked, "Q5000").json["WD_context"]}
    assert ("P21" in found, "P570" in found, server.asked) == (True, False, [["Q5000"]])
    assert "has no item Q7" in call(*asked, "Q7").err


def test_fifty_ids_a_request_with_redirects_and_gaps(store, server):
    server.redirects["Q6000"] = "Q5000"
    ids = [f"Q{n}" for n in (*range(5001, 5120), 6000, 7, 9_999_999_999, LIVING)]
    found = open_store(store.path, wiki=server.url).review(ids, ranker="WD")
    assert {each.label for each in found} == {"Liv Young", *(f"Far {n}" for n in range(5000, 5120))}
    assert list(map(len, server.asked)) == [50, 50, 22, 21]
    assert "does not have Q7, Q9999999999" in found.notes[0]


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (b"<html>", "does not answer as a Wikibase"),
        (b'{"batchcomplete": ""}', "does not answer as a Wikibase"),
        (b'{"error": {"code": "readapidenied", "info": "Log in."}}', "Log in."),
    ],
)
def test_a_wrong_reply_is_explained(store, server, reply, told):
    server.reply = reply
    result = call("suggest", "--store", store.path, "--wiki", server.url, "--item", "Q5000")
    assert (result.status, told in result.err) == (1, True)


@pytest.mark.parametrize(
    "end", ["", "/", "/w/api.php", "/wiki/Main_Page", "/w/index.php?title=Q1", "/entity/"]
)
def test_any_address_of_the_wiki_will_do(server, end):
    assert Wiki(server.url + end).item(5001, "en").label == "Far 5001"


@pytest.mark.parametrize("url", ["ftp://wiki.example", "http://", "a b", "http://me:secret@wiki.example"])
def test_what_is_no_wikis_address_is_refused(url):
    with pytest.raises(UsageError, match="takes a wiki's address"):
        Wiki(url)


def test_a_fetched_item_comes_with_the_labels_that_the_store_lacks(store, server):
    claims = {f"P{n}": f"Q{8000 + n}" for n in range(1, 90)} | {"P31": "Q9000", "P106": "Q82955"}
    server.entities |= {"Q5000": entity("Q5000", claims), "Q9000": entity("Q9000", {}, "tide mill")}
    opened = open_store(store.path, wiki=server.url)
    opened.item("Q5000")
    assert opened.names.label(opened.names.resolve("P31=Q9000")) == "tide mill"
    _, asked = server.asked
    assert (asked[0], len(asked), "Q82955" in asked) == ("Q9000", 50, False)


def test_an_item_opens_though_its_labels_fail(store, server, monkeypatch):
    server.entities["Q5000"], answer = entity("Q5000", {"P31": "Q9000"}, "Mill"), server.answer
    monkeypatch.setattr(
        server, "answer", lambda ids: answer(ids) if "Q5000" in ids else {"error": {"code": "x"}}
    )
    assert open_store(store.path, wiki=server.url).item("Q5000").label == "Mill"
