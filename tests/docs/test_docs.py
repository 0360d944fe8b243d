"""The manual's examples run, and what it lists is what there is."""

import os
import re
import runpy
import shlex
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from commands import call

from propsuggest.core.rankers.registry import built_in

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(sh|python|console|csv)(?: title="(\S+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


def commands_in(code, prompt=""):
    lines = code.replace("\\\n", " ").splitlines()
    return [
        shlex.split(line, comments=True)[len(prompt) + 1 :]
        for line in lines
        if line.startswith(f"{prompt} propsuggest ".lstrip())
    ]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    """`sh` and `python` blocks run in order. Of `console` blocks, only the options are checked."""
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, title, code in blocks(page):
        if title:
            (tmp_path / title).write_text(code, "utf-8")
        elif language == "python":
            exec(code, namespace)
        else:
            for arguments in commands_in(code, "$" * (language == "console")):
                result = call(*arguments, *(["--help"] if language == "console" else []))
                assert result.status == 0, (arguments, result.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "generate_commands.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run docs/generate_commands.py"


def test_every_ranker_and_table_is_described(labelled):
    rankers, store = ((ROOT / "docs" / name).read_text("utf-8") for name in ("rankers.md", "store.md"))
    assert [name for name in built_in() if f"`{name}`" not in rankers] == []
    with closing(sqlite3.connect(labelled.path)) as db:
        query = (
            "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB '*_search_*'"
        )
        assert [name for (name,) in db.execute(query) if f"`{name}`" not in store] == []


def test_the_example_ranker_is_found_by_entry_point(labelled, tmp_path):
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    (tmp_path / "strongest.py").write_text(next(code for _, title, code in BLOCK.findall(page) if title))
    (info := tmp_path / "strongest-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: strongest\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[propsuggest.rankers]\nstrongest = strongest:Strongest\n")
    script = f"""if True:
        from propsuggest.store import open_store
        store = open_store({str(labelled.path)!r})
        print(store.suggest("P1000", "strongest", params={{"smoothing": "0"}})["strongest"])"""
    printed = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", script],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        encoding="utf-8",
    )
    # With one term and no smoothing, the strongest rule is the only rule.
    assert printed.strip() == str(labelled.suggest("P1000", "AN")["AN"])
