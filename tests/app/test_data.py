import os
import re
import sys
from pathlib import Path

import pytest
from app_data import ITEMS
from driving import driving

from propsuggest.core.terms import make_term
from propsuggest.store import open_store
from propsuggest.tui.screens.explore.screen import Explore


async def test_the_summary_the_histogram_and_the_rule_browser(tiny_store):
    store = open_store(tiny_store)
    rules = store.corpus.rules(make_term(31, 482994))
    async with driving(tiny_store, page="Data") as app:
        assert re.search(rf"│ items +{ITEMS + 3} ", app.text) and "█" in app.text
        assert app("Histogram").render().plain.split()[0] == str(max(store.summary.sizes.values()))
        await app.press("f")
        await app.enter("album")
        count, overall = rules.count(175), store.corpus.rules(175).support
        confidence = count / rules.support
        row = ["performer", "P175", count, confidence, pytest.approx(confidence * (ITEMS + 3) / overall)]
        assert (
            row in app("#rules").table.rows and f"{rules.support} items have instance of = album" in app.text
        )
        await app.click("#filter")
        await app.enter("DATE pub")
        assert [row[1] for row in app("#rules").table.rows] == ["P577"]
        await app.press("enter")
        assert "items have publication date (P577)" in app.text
        await app.press("backspace")
        assert "items have instance of = album" in app.text
        await app.press("f")
        await app.enter("P106=Q937857")
        assert "No rule starts from" in await app.dismiss_error()


async def test_opening_another_store_or_a_file_that_is_none(tiny_store, rules_store, tiny_dump):
    async with driving(tiny_store, page="Data") as app:
        for path in (tiny_dump, rules_store):
            await app.press("o")
            app("Input").focus().value = str(path)
            await app.press("enter")
            if path == tiny_dump:
                assert "not a propsuggest store" in await app.dismiss_error()
        await app.until("rules.db · rules only")
        await app.until("rank 1")
        assert isinstance(app.app.screen, Explore)


async def test_building_a_store_opens_it(tiny_store):
    Path("mine.tsv").write_text("item\tproperty\tvalue\nQ1\tP31\tQ5\nQ1\tP21\t\nQ2\tP31\tQ5\nQ2\tP569\t\n")
    async with driving(tiny_store, page="Data") as app:
        await app.press("b")
        await app.enter("absent.tsv")
        assert "absent.tsv" in await app.dismiss_error()
        await app.press("b")
        app("#language").value, app("#classifiers").value = "de", "P31, P106"
        await app.enter("'mine.tsv'")
        await app.until("wikidata.db · 2 items")
        summary = open_store("wikidata.db").summary
        assert (summary.properties, summary.language, summary.classifiers) == (3, "de", ["P31", "P106"])


@pytest.mark.skipif(sys.platform == "win32", reason="a named pipe stands in for a dump that takes long")
async def test_a_cancelled_rebuild_leaves_the_store_whole(tiny_store):
    os.mkfifo("endless.json")
    before = tiny_store.read_bytes()
    async with driving(tiny_store, page="Data") as app:
        await app.press("b")
        app("#store").value = str(tiny_store)
        await app.enter("endless.json")
        await app.click("#accept")
        await app.until(lambda: any(Path().glob("*tiny*/")))
        assert "Data" in app.app.running
        await app.press("x")
        await app.until("Stopped before the end")
    assert tiny_store.read_bytes() == before
