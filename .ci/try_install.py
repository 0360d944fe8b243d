"""Use an installed propsuggest as a new user would. Run it outside the checkout, given that path."""

import asyncio
import json
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import propsuggest.core
from propsuggest.sample_data import DUMP
from propsuggest.tui.app import Propsuggest

COMMAND = Path(sys.executable).with_name("propsuggest")
source, installed = Path(sys.argv[1]), Path(propsuggest.core.__file__).parents[1]
files = [file for top in ("core", "sample_data", "store", "tui") for file in (source / top).rglob("*.*")]
missing = [str(f) for f in files if f.suffix != ".pyc" and not (installed / f.relative_to(source)).exists()]
assert not missing, f"the wheel lacks {missing}"


def propsuggest_command(*arguments):
    return subprocess.check_output([COMMAND, *arguments])


real = Path(__file__).parents[2] / "shared/data/wikidata/dumps/2015-head.json.gz"
propsuggest_command("build", real if real.exists() else DUMP, "--store", "tried.db")
on_store = "--store", "tried.db", "--ranker", "WD,neural", "--format", "json"
suggested = json.loads(propsuggest_command("suggest", "instance of=human", *on_store))
assert "sex or gender" in [suggestion["label"] for suggestion in suggested["WD"]], suggested
evaluated = json.loads(propsuggest_command("evaluate", *on_store, "--output", "report.html"))
assert evaluated["rankers"]["neural"]["recall@7"] > 0.5, evaluated["rankers"]
reviewed = propsuggest_command("review", "--store", "tried.db", "--limit", "3", "--format", "json")
assert all(json.loads(line)["missing"] for line in reviewed.splitlines()) and reviewed, reviewed


def serve():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = (
        Path(sys.executable).with_name("propsuggest"),
        "serve",
        "--store",
        "tried.db",
        "--port",
        str(port),
    )
    with subprocess.Popen(command) as server:
        try:
            for _ in range(600):
                with suppress(OSError):
                    request = b'{"Properties": ["P31"], "Types": ["Q5"]}'
                    return json.load(urlopen(f"http://127.0.0.1:{port}/recommender", request, 5))
                time.sleep(0.2)
        finally:
            server.terminate()


assert "P21" in [each["property"] for each in serve()["recommendations"][:10]]


async def open_every_screen():
    """On the sample, which this builds in the empty home folder."""
    app = Propsuggest()
    async with app.run_test(size=(120, 40)) as pilot, asyncio.timeout(120):
        while "rank&#160;1" not in app.export_screenshot():
            await pilot.pause(0.1)
        for page in app.pages:
            await app.switch_mode(page)
            await pilot.pause()
            assert type(app.screen).__name__ == page, app.screen


asyncio.run(open_every_screen())
print("The installed package builds, suggests, evaluates, reviews, serves and opens the app.")
