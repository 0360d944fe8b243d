"""`propsuggest serve` under wrk, with one thread and eight connections. Needs Linux, and wrk on the PATH.

    python benchmarks/serve.py ../shared/data/wikidata/property-sets.tsv.gz

Each request is a random part of a real item, and none is sent twice in a run. The bare handler is the same
server with a fixed reply of the mean size. The last run has a rebuild, of other contents, in its middle.
"""

import argparse
import json
import multiprocessing
import os
import random
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from measuring import PROPSUGGEST

from propsuggest.core.terms import properties_of
from propsuggest.store import open_store
from propsuggest.store.serving.routes import Application, Route
from propsuggest.store.serving.server import run

_FASTEST = 16_000
"""Requests a second for which there are bodies enough."""
_SCRIPT = """
local bodies = io.open(os.getenv("BODIES"))
wrk.method, wrk.headers["Content-Type"] = "POST", "application/x-www-form-urlencoded"
function request()
  local body = bodies:read()
  if not body then bodies:seek("set"); body = bodies:read() end
  return wrk.format(nil, nil, nil, body)
end
function done(summary, latency)
  local e = summary.errors
  print(summary.requests, summary.duration / 1e6, summary.bytes, latency:percentile(50) / 1e3,
    latency:percentile(99) / 1e3, latency.max / 1e3, e.connect + e.read + e.write + e.status + e.timeout)
end
"""


class Load(NamedTuple):
    requests: float
    seconds: float
    bytes: float
    median: float
    centile: float
    longest: float
    errors: float


def write_bodies(store: Path, path: Path, count: int) -> None:
    items, generator = list(map(properties_of, open_store(store).corpus.sample)), random.Random(0)
    seen: set[int] = set()
    bodies = []
    for _ in range(20 * count):
        item = generator.choice(items)
        part = generator.sample(item, generator.randint(1, len(item)))
        if (digest := hash(tuple(sorted(part)))) not in seen:
            seen.add(digest)
            bodies.append(json.dumps({"Properties": [f"P{prop}" for prop in part], "Types": []}))
        if len(bodies) == count:
            break
    # Small parts run out first, and would otherwise all stand at the start.
    generator.shuffle(bodies)
    path.write_text("\n".join(bodies) + "\n")


def start_wrk(url: str, folder: Path, seconds: int) -> subprocess.Popen[str]:
    (folder / "post.lua").write_text(_SCRIPT)
    command = ["wrk", "-t1", "-c8", f"-d{seconds}s", "-s", str(folder / "post.lua"), f"{url}/recommender"]
    bodies = {"BODIES": str(folder / "bodies")}
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | bodies)


def finish(wrk: subprocess.Popen[str]) -> Load:
    return Load(*map(float, wrk.communicate()[0].splitlines()[-1].split()))


def family(pid: int) -> list[int]:
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return []
    return [pid, *(each for child in children for each in family(int(child)))]


def usage(pid: int) -> tuple[float, float]:
    """The CPU seconds and resident megabytes of a process and its children."""
    stats = [Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in family(pid)]
    ticks, pages = sum(int(s[11]) + int(s[12]) for s in stats), sum(int(s[21]) for s in stats)
    return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGESIZE") / 1e6


@contextmanager
def serving(store: Path, ranker: str) -> Iterator[tuple[str, int]]:
    command = [PROPSUGGEST, "serve", "--store", str(store), "--ranker", ranker, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield (
                next(m[0] for line in server.stderr if (m := re.search(r"http://[\d.:]+", line))),
                server.pid,
            )
        finally:
            server.terminate()


def _answer_with(size: int, listener: socket.socket, supervisor: object) -> None:
    reply = b" " * size
    run(Application({"/recommender": Route(("POST",), lambda *_: reply)}), listener, supervisor)


@contextmanager
def bare_handler(size: int) -> Iterator[tuple[str, int]]:
    context = multiprocessing.get_context("spawn")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        ours, theirs = context.Pipe()
        workers = [context.Process(target=_answer_with, args=(size, listener, theirs)) for _ in range(2)]
        for worker in workers:
            worker.start()
        try:
            time.sleep(3)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}", os.getpid()
        finally:
            ours.close()
            for worker in workers:
                worker.join()


def measure(name: str, url: str, pid: int, folder: Path, seconds: int) -> Load:
    before, _ = usage(pid)
    load = finish(start_wrk(url, folder, seconds))
    print(
        f"| {name} | {load.requests / load.seconds:,.0f} | {load.median:.1f} ms | {load.centile:.1f} ms | "
        f"{(usage(pid)[0] - before) / load.requests * 1e6:.0f} µs | {load.bytes / load.requests:,.0f} | "
        f"{load.errors:.0f} |",
        flush=True,
    )
    return load


def rebuild_under_load(source: Path, store: Path, folder: Path, seconds: int) -> None:
    def build() -> str:
        with urlopen(f"{url}/health") as reply:
            return str(json.load(reply)["build"])

    fewer = str(open_store(store).corpus.size * 99 // 100)
    command = [PROPSUGGEST, "build", str(source), "--store", str(store), "--force", "--limit", fewer]
    with serving(store, "SchemaTree") as (url, pid):
        first, wrk, started = build(), start_wrk(url, folder, seconds), time.monotonic()
        builder, memory = None, []
        for tick in range(1, 20):
            time.sleep(max(0, started + seconds * tick / 20 - time.monotonic()))
            memory.append(f"{usage(pid)[1]:.0f}{'' if build() == first else '*'}")
            if tick == 7:
                builder = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        load = finish(wrk)
        assert builder and builder.wait() == 0
    print(
        f"\n{seconds} s with a rebuild: {load.requests:,.0f} requests, {load.errors:.0f} errors, "
        f"99th centile {load.centile:.1f} ms, longest {load.longest:.0f} ms.\n"
        f"Megabytes of all processes, every {seconds / 20:g} s (* on the new build): {' '.join(memory)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--rankers", nargs="*", default=["SchemaTree", "next"])
    parser.add_argument("--seconds", type=int, default=10, help="of each run for speed")
    parser.add_argument("--rebuild-seconds", type=int, default=60, help="0 leaves that run out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, store = Path(name), Path(name) / "store.db"
        os.environ["PROPSUGGEST_HOME"] = name
        subprocess.run(
            [PROPSUGGEST, "build", options.source, "--store", store], check=True, capture_output=True
        )
        bodies = _FASTEST * max(options.seconds, options.rebuild_seconds)
        write_bodies(store, folder / "bodies", bodies)
        print("| Answered by | Requests/s | Median | 99th centile | Server's CPU | Bytes | Errors |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        for ranker in options.rankers:
            with serving(store, ranker) as server:
                load = measure(ranker, *server, folder, options.seconds)
            assert load.requests <= bodies, "requests were repeated: raise _FASTEST"
            with bare_handler(round(load.bytes / load.requests)) as server:
                measure("A bare handler", *server, folder, options.seconds)
        if options.rebuild_seconds:
            rebuild_under_load(options.source, store, folder, options.rebuild_seconds)


if __name__ == "__main__":
    main()
