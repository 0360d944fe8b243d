"""The real process, asked as the extension, a gadget and a bad client ask it."""

import json
import shutil
from contextlib import ExitStack
from itertools import product

import pytest
from commands import call
from serving import Server
from statement_data import built, entities
from wiki_data import LIVING, wiki_store

from propsuggest.store.serving.routes import LARGEST_BODY

WIKI = "https://wiki.example.org"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return wiki_store(tmp_path_factory.mktemp("wiki")).path


@pytest.fixture(scope="module")
def server(store):
    served = shutil.copy(store, store.with_name("served.db"))
    before = served.read_bytes()
    rankers = "--ranker", "next,effort=0.1", "--ranker", "SchemaTree,WD_context"
    with Server(served, *rankers, "--hide", "P214", "--allow-origin", f"{WIKI.upper()}:443/wiki/") as server:
        yield server
    assert served.read_bytes() == before


def command(store, *arguments, ranker="next,effort=0.1"):
    return call(
        "suggest", "--store", store, "--ranker", ranker, "--hide", "P214", "--format", "json", *arguments
    ).json


@pytest.mark.parametrize(
    ("properties", "types", "terms"),
    [
        (["P31", "P106", "P106", "P21"], ["Q5"], ["P31=Q5", "P106", "P21"]),
        ([], ["Q515"], ["P31=Q515"]),
        (["P17"] * 5000 + ["P987654"], [], ["P17"]),
        ([], [], []),
    ],
)
def test_the_extension_gets_what_suggest_gives(server, store, properties, types, terms):
    (expected,) = command(store, *terms, "--top", 500).values()
    answer = server.recommend(properties, types)
    assert list(answer) == [each["property"] for each in expected]
    assert not {"P646", "P214", "P580"} & answer.keys()


@pytest.mark.parametrize(
    ("body", "arguments", "ranker"),
    [
        ({"terms": ["P31=human", "P21"]}, ["P31=human", "P21"], "next,effort=0.1"),
        (
            {"item": f"Q{LIVING}", "top": 20, "ranker": "schematree"},
            ["--item", f"Q{LIVING}", "--top", 20],
            "SchemaTree",
        ),
        (
            {
                "terms": ["P17"],
                "ranker": ["WD_context", "SchemaTree"],
                "all": True,
                "hide": ["P625"],
                "explain": True,
            },
            ["P17", "--all", "--hide", "P625", "--explain"],
            "WD_context,SchemaTree",
        ),
    ],
)
def test_suggest_mirrors_the_command(server, store, body, arguments, ranker):
    assert server.ask("/suggest", body).json == command(store, *arguments, ranker=ranker)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/recommender", b'{"Properties": [P31]}', "malformed"),
        ("/recommender", b"", "empty"),
        ("/recommender", b"[]", "Expected `object`"),
        ("/recommender", {"Properties": "P31"}, "`properties` must be a list"),
        ("/suggest", {"term": ["P31"]}, "unknown field `term`"),
        ("/suggest", {"terms": ["no such name"]}, "No property is called"),
        ("/suggest", {"hide": "a " * 501}, "length <= 1000"),
        ("/suggest", {"top": 0}, "top"),
        ("/suggest", {"top": 51, "explain": True}, "at most 50"),
        ("/suggest", {"item": "Q7"}, "not in this store"),
        ("/suggest", {"target": "label"}, "no target"),
        ("/suggest", {"target": "unit", "statement": "P1082"}, "no units"),
        ("/suggest", {"ranker": "neural"}, "not loaded"),
        ("/suggest", {"ranker": "next,effort=9"}, "not loaded"),
        ("/suggest", {"ranker": "this:s"}, "not loaded"),
    ],
)
def test_a_bad_request_is_told_its_cause(server, path, body, cause):
    reply = server.ask(path, body)
    assert reply.status == 400
    assert cause in reply.json["error"]


def test_a_header_says_what_was_held_back(server):
    reply = server.ask("/suggest", {"item": f"Q{LIVING}", "ranker": "SchemaTree", "top": 20})
    held = json.loads(reply.headers["Held-Back"])
    assert (held["P646"], held["P570"], held["P214"]) == ("retired", "may be living", "hidden by you")


def test_every_target_mirrors_the_command(tmp_path):
    path = built(tmp_path, entities()).path
    asked = [
        ("qualifier", "P39=mayor", ["P580"]),
        ("reference", "P39", []),
        ("unit", "P2048", []),
        ("value", "P27", []),
    ]
    with Server(path, "--ranker", "WD") as server:
        for (target, statement, given), ranker in product(asked, [None, "frequency"]):
            body = {"terms": ["P31=Q5", "P19=Q501"], "target": target, "statement": statement, "with": given}
            options = [*(f"--with={each}" for each in given), *([f"--ranker={ranker}"] if ranker else [])]
            arguments = "--store", path, "--target", target, "--statement", statement, "--format", "json"
            expected = call("suggest", *body["terms"], *arguments, *options).json
            assert expected[ranker or "context"]
            assert server.ask("/suggest", body | {"ranker": ranker}).json == expected
        assert "not loaded" in server.ask("/suggest", body | {"ranker": "this:s"}).json["error"]


def test_nothing_else_is_served(server):
    assert server.health["status"] == "ok"
    assert server.health["rankers"]["property"] == ["next,effort=0.1", "SchemaTree", "WD_context"]
    assert [server.ask(path, method="GET").status for path in ("/", "/served.db", "/runs")] == [404] * 3
    reply = server.ask("/recommender", method="GET")
    assert (reply.status, reply.headers["Allow"]) == (405, "POST")


def test_only_named_sites_may_read_the_answers(server):
    def allowed(origin, method):
        reply = server.ask("/suggest", {}, method, {"Origin": origin})
        assert reply.status == 200
        return reply.headers["Access-Control-Allow-Origin"]

    assert allowed(WIKI, "OPTIONS") == allowed(WIKI, "POST") == WIKI
    assert allowed("https://other.example.org", "POST") is None


def test_a_large_body_is_refused_before_it_ends(server):
    start = b"POST /recommender HTTP/1.1\r\nHost: x\r\n"
    chunk = b"%x\r\n%s\r\n" % (LARGEST_BODY + 1, b" " * (LARGEST_BODY + 1))
    for rest in (b"Content-Length: 9000000000\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n" + chunk):
        with server.socket(start + rest) as client:
            assert client.recv(12) == b"HTTP/1.1 413"
    assert server.ask("/recommender", b"{}".ljust(LARGEST_BODY)).status == 200
    assert server.ask("/recommender", b"{}".ljust(20 * LARGEST_BODY)).status == 413


def test_slow_clients_hold_up_nobody(server):
    request = b"POST /recommender HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\n{}"
    with ExitStack() as stack:
        slow = {cut: stack.enter_context(server.socket(request[:cut])) for cut in range(len(request))}
        assert server.recommend(["P21"])
        for cut, client in slow.items():
            client.sendall(request[cut:])
            assert client.recv(12) == b"HTTP/1.1 200"
