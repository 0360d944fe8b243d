import json
from pathlib import Path

import pytest
from driving import driving
from textual.events import Paste
from wiki_data import LIVING, MIXED, STUB, YOUNG, WikiServer, entity, wiki_store

from propsuggest.store import open_store


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return wiki_store(tmp_path_factory.mktemp("wiki")).path


@pytest.fixture(autouse=True)
def browsed(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda url, *_, **__: opened.append(url))
    return opened


def offered(app):
    return {row.id: row for row in app("Columns").column.rows}


async def test_the_living_are_offered_no_death_however_they_arrive(store):
    far = entity("Q5000", {"P31": "Q5", "P569": YOUNG}, "Far Away")
    with WikiServer([far]) as server:
        async with driving(store, ["WD"], wiki=server.url) as app:
            await app.enter("instance of=human")
            assert "P570" in offered(app)
            await app.enter(f"date of birth={YOUNG}-01-31")
            assert "P570" not in offered(app) and f"date of birth = {YOUNG} ×" in app.text
            assert "may be living: date of death (P570)" in app.text
            await app.press("ctrl+a")
            assert offered(app)["P570"].mark == "⊘"
            await app.press("ctrl+a", "backspace")
            assert "P570" in offered(app)

            await app.enter(f"Q{LIVING}")
            await app.enter("place of birth")
            assert "Liv Young (Q901), edited" in app.text and "P570" not in offered(app)
            await app.press("ctrl+l", "ctrl+o")
            await app.type("Q5000\r")
            await app.until("Far Away (Q5000)")
            await app.settle()
            assert "P570" not in offered(app) and server.asked == [["Q5000"]]
            await app.press("ctrl+l")
            app.app.post_message(Paste(json.dumps(far)))
            await app.settle()
            assert "Far Away" in app.text and "P570" not in offered(app)


async def test_the_meter_needs_a_class_and_names_new_peers(store):
    async with driving(store, ["WD"]) as app:
        await app.press("ctrl+l")
        assert "completeness needs a class" in app.text and "% complete" not in app.text
        await app.enter("P31=Q5")
        assert "beside its peers: human" in app.text
        await app.enter("P106=Q82955")
        assert "beside new peers: politician (were human)" in app.text


async def test_odd_statements_are_marked_and_can_be_taken_off(store):
    async with driving(store, ["WD"], (80, 24)) as app:
        await app.enter(f"Q{MIXED}")
        assert "3 odd" in app.text and "! taxon name ×" in app.text
        await app.enter("P18 P19 P214 P569 P20 P570")
        await app.click_on(" more ^s")
        assert "other items with “instance of = human”" in app.text and "politician" in app.text
        await app.press("delete")
        assert "2 odd" in app.text


async def test_lists_scroll_and_shares_are_percentages_on_a_fixed_scale(store):
    async with driving(store, ["popularity", "WD"], (80, 24)) as app:
        await app.press("ctrl+l")
        await app.enter("P570")
        first, *_, last = rows = list(offered(app).values())
        assert (first.id, first.figure) == ("P31", "100%") and len(rows) > 7
        assert last.label not in app.text and "sum of shares" in app.text
        await app.press(*["down"] * len(rows))
        assert f"rank {len(rows)}" in app.text and app("Columns").row == last
        await app.enter("P31=Q5")
        assert all(f"{row.share:.0%}" == row.figure != "100%" for row in offered(app).values())


async def test_suggestions_can_be_copied_and_exported_and_the_page_opened(store, browsed):
    async with driving(store, ["WD"]) as app:
        await app.enter(f"Q{STUB}")
        await app.press("ctrl+k")
        assert app.app.clipboard.startswith("P17\tcountry\t0.99\n")
        await app.press("ctrl+e", "enter")
        assert Path("suggestions.csv").read_text().splitlines()[1].startswith("WD,1,P17,country,0.99")
        await app.press("ctrl+w")
        assert browsed == [f"https://www.wikidata.org/wiki/Q{STUB}"]
        await app.press("ctrl+l", "ctrl+w")
        assert "has no page" in await app.dismiss_error()


async def test_a_worklist_leads_to_explore_and_back(store, browsed):
    async with driving(store, ["WD"], (80, 24), page="Review") as app:
        await app.press("i")
        await app.enter(f"Q{STUB}, Q{MIXED} Q77")
        await app.until("2 items, the neediest first")
        assert "▶ Stubton (Q904)" in app.text and "country (P17)" in app.text
        assert "does not hold Q77" in app.text
        await app.press("down", "w", "e", "enter")
        assert "none of the" in app.text and browsed == [f"https://www.wikidata.org/wiki/Q{MIXED}"]
        assert f'href="{browsed[0]}">Mix Up' in Path("worklist.html").read_text("utf-8")
        await app.press("enter")
        await app.until("3 odd")
        assert "Mix Up (Q905)" in app.text
        await app.press("7", "o")
        await app.until("1 with something odd")


async def test_an_export_waits_for_the_list_that_was_asked_for(store):
    async with driving(store, ["WD"], page="Review") as app:
        await app.press("i")
        await app.enter(f"Q{STUB} Q{MIXED}")
        await app.until("2 items, the neediest first")
        await app.type("oe")
        await app.press("enter")
        await app.until(Path("worklist.html").exists)
        assert "1 with something odd" in Path("worklist.html").read_text("utf-8")


async def test_explore_gives_a_worklists_item_the_reviews_scores(store):
    def scores():
        return {row.id: row.share for row in app("Columns").column.rows[:3]}

    (listed,) = open_store(store).review(f"Q{STUB}")
    expected = pytest.approx({each.property: each.score for each in listed.missing[:3]}, abs=1e-5)
    async with driving(store, ["neural"], page="Review") as app:
        await app.press("i")
        await app.enter(f"Q{STUB}")
        await app.until("1 item, the neediest first")
        await app.press("enter")
        await app.until(lambda: "Stubton" in app.text and "Why neural suggests" in app.text)
        assert scores() == expected
        await app.press("ctrl+l")
        await app.enter("P31=Q515")
        await app.until(lambda: scores() and scores() != expected)


async def test_replays_keys_are_in_view_in_a_small_window(store):
    async with driving(store, ["WD"], (80, 24), page="Replay") as app:
        await app.until("Space for the next")
        assert all(key in app.text.splitlines()[-1] for key in ("space Step", "m Mode", "? Help"))
