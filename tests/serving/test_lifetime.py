"""Starting, following a rebuild, and stopping."""

import os
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import groupby

import pytest
from commands import call
from corpora import generate, item, store_of
from serving import Server, until

from propsuggest.core.statements.questions import Target
from propsuggest.store import build_store
from propsuggest.store.serving.plan import Options, prepare
from propsuggest.store.serving.snapshots import own_folder

QUICK = "--target", "property"
posix = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")


def built(folder, companion):
    return store_of(folder, [item(f"P31=Q5 {companion}")] * 5, force=True).path


def test_a_rebuild_fails_no_request_and_a_bad_file_changes_nothing(tmp_path, own_home):
    path, done = built(tmp_path, "P21"), threading.Event()

    def keep_asking(lasting):
        answers = []
        with closing(server.connect()) as connection:
            while not done.wait(0.005):
                answers += server.recommend(["P31"], ["Q5"], connection if lasting else None)
                assert server.ask("/suggest", {"terms": [f"P31=Q{len(answers)}"]}).status == 200
        return answers

    with Server(path, *QUICK, "--ranker", "WD", "--workers", 2) as server, ThreadPoolExecutor() as pool:
        asking = [pool.submit(keep_asking, lasting) for lasting in (True, False)]
        try:
            path.write_bytes(b"not a store" * 100)
            until(lambda: "Still serving" in server.log)
            path.unlink()
            built(tmp_path, "P569")
            until(lambda: "Now serving" in server.log)
            until(lambda: len(list(own_home.glob("serving/*/snapshots/*.db"))) == 1)
        finally:
            done.set()
        for answers in asking:
            runs = [answer for answer, _ in groupby(answers.result())]
            assert (runs[0], runs[-1], set(runs)) == ("P21", "P569", {"P21", "P569"})


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_to_all_its_processes_stops_it_cleanly(tmp_path, own_home, name):
    stalled = b"POST /suggest HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{"
    with Server(built(tmp_path, "P21"), *QUICK, start_new_session=True) as server, server.socket(stalled):
        assert server.health["rankers"]["property"] == ["next"]
        assert (
            "--target value" in server.ask("/suggest", {"target": "value", "statement": "P31"}).json["error"]
        )
        os.killpg(server.process.pid, getattr(signal, name))
        assert server.ended() == 0
    assert server.log.endswith("Ctrl+C stops it.\nStopped.\n")
    assert not list(own_home.glob("serving/*/snapshots"))


@posix
def test_a_lost_worker_is_replaced_and_none_outlives_the_server(tmp_path):
    (tmp_path / "telling.py").write_text(
        "import os\nfrom propsuggest.core.rankers.popularity import Popularity\n"
        "class Telling(Popularity):\n"
        "    def score(self, items):\n"
        "        open('pid', 'w').write(str(os.getpid()))\n"
        "        assert (21, 31) not in items, 'a secret'\n"
        "        return super().score(items)\n"
    )
    path = store_of(tmp_path, [item("P31 P18"), item("P31 P18 P21"), item("P18")]).path
    with Server(path, *QUICK, "--ranker", "telling:Telling", cwd=tmp_path) as server:
        failed = server.ask("/recommender", {"Properties": ["P21", "P31"]})
        assert (failed.status, "secret" in failed.json["error"]) == (500, False)
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
        until(lambda: "another has taken its place" in server.log)
        assert list(server.recommend(["P31"])) == ["P18", "P21"]
        server.process.kill()
    assert "a secret" in server.log


def test_what_cannot_be_served_is_refused_before_any_work(labelled):
    def refusal(*options):
        result = call("serve", "--store", labelled.path, *options)
        assert result.status
        return result.err

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in refusal("--port", taken.getsockname()[1])
    assert "no ranker 'nxt'" in refusal("--ranker", "nxt")
    assert "no target" in refusal("--target", "label")
    assert "https://" in refusal("--allow-origin", "wiki.example.org")


def test_models_are_trained_once_and_outside_the_store(tmp_path):
    path, options = store_of(tmp_path, generate(1, 60)).path, Options(("factorization",), (Target.PROPERTY,))
    before, stages = path.read_bytes(), [set(), set()]
    for seen in stages:
        with own_folder(path) as folder, own_folder(path) as another_servers:
            assert folder != another_servers
            prepare(path, folder / "1.db", options, lambda update, seen=seen: seen.add(update.stage))
    assert ["Factorizing" in seen for seen in stages] == [True, False]
    assert path.read_bytes() == before


def test_a_rule_table_is_served_by_its_best_ranker_even_with_no_home(tmp_path, monkeypatch):
    (table := tmp_path / "pairs.csv").write_text(
        "pid1,qid1,pid2,count,probability,context\n21,,569,8,0.8,item\n"
    )
    build_store([table], tmp_path / "rules.db")
    monkeypatch.setenv("PROPSUGGEST_HOME", str(table / "home"))
    with Server(tmp_path / "rules.db") as server:
        assert server.health["rankers"]["property"] == ["WD_context"]
        assert server.recommend(["P21"]) == {"P569": 0.8}
        assert server.ask("/suggest", {"item": "Q1"}).status == 400
