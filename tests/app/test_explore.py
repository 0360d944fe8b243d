import json
from pathlib import Path

from app_data import entity
from driving import driving
from textual.events import Paste

from propsuggest.core.terms import format_term, make_item
from propsuggest.store import open_store
from propsuggest.tui.screens.explore.completing import Completing


def terms(app):
    return [format_term(term) for term in app.app.screen.draft.terms]


def lists(app):
    return {column.title: [row.id for row in column.rows[:7]] for column in app("Columns").columns}


def expected(store, given, rankers=("SN", "AN", "WD"), top=7):
    answers = open_store(store).suggest(given, rankers, top)
    return {name: [suggestion.property for suggestion in found] for name, found in answers.items()}


async def paste(app, text):
    app.app.post_message(Paste(text))
    await app.settle()


async def test_it_opens_on_an_example_on_which_rankers_differ_and_a_key_finds_another(tiny_store):
    async with driving(tiny_store) as app:
        seen = set()
        for _ in range(4):
            assert "Example: " in app.text
            assert lists(app) == expected(tiny_store, terms(app))
            assert len(set(map(tuple, lists(app).values()))) > 1
            seen.add(app.app.screen.draft)
            await app.press("ctrl+n")
        assert len(seen) > 1


async def test_a_typed_class_starts_an_item_and_fills_the_columns_with_labels(tiny_store):
    async with driving(tiny_store) as app:
        await app.enter("instance of=human")
        assert terms(app) == ["P31=Q5"]
        assert lists(app) == expected(tiny_store, ["P31=Q5"])
        assert "instance of = human ×" in app.text and "sex or gender" in app.text and "P21" in app.text

        for typed in ("birth dat", "p19", "https://www.wikidata.org/wiki/Property:P27"):
            await app.enter(typed)
        assert terms(app) == ["P31=Q5", "P569", "P19", "P27"]
        await app.press("backspace")
        await app.click_on("date of birth ×")
        assert terms(app) == ["P31=Q5", "P19"]
        await app.type("birthday")
        assert "also “birthday”" in app.text
        await app.press("escape")
        await app.type("occupati")
        await app.press("tab")
        assert "occupation = painter" in app.text and "occupation = footballer" in app.text
        await app.click_on("occupation = painter")
        assert terms(app) == ["P31=Q5", "P19", "P106=Q1028181"]

        await app.press("shift+tab", "left", "delete", "escape")
        assert terms(app) == ["P31=Q5", "P106=Q1028181"]
        await app.press("ctrl+z", "ctrl+z", "ctrl+y")
        assert terms(app) == ["P31=Q5", "P19", "P106=Q1028181"]
        assert lists(app) == expected(tiny_store, terms(app))


async def test_keys_that_come_faster_than_the_screen_keep_their_order(tiny_store):
    async with driving(tiny_store) as app:
        await app.type("P31=Q5\rP21\rP5690\b\rdate of death\r")
        assert terms(app) == ["P31=Q5", "P21", "P569", "P570"]


async def test_an_unknown_name_gets_the_nearest_and_stays_to_be_corrected(tiny_store):
    async with driving(tiny_store) as app:
        before = terms(app)
        await app.enter("date of brith")
        assert "P569 (date of birth)" in await app.dismiss_error()
        assert (terms(app), app("TermInput").value) == (before, "date of brith")
        await app.press("escape")
        await app.enter("P31=Q50")
        assert terms(app) == ["P31=Q50"] and "not in store" in app.text


async def test_pasting_ids_names_and_json(tiny_store):
    async with driving(tiny_store) as app:
        await paste(app, "P31=Q5, p21 P569")
        assert terms(app) == ["P31=Q5", "P21", "P569"]
        await paste(app, "place of birth\r\n\r\nno such thing\r\nP27\r\n")
        assert "no such thing" in await app.dismiss_error()
        assert terms(app)[3:] == ["P19", "P27"]
        await paste(app, '["P18", "P20"]')
        assert terms(app)[5:] == ["P18", "P20"]

        document = json.dumps(
            {"entities": {"Q7": entity("Q7", "Saint [i]X", {31: 16970, 17: None})}}, indent=2
        )
        await paste(app, document)
        assert terms(app) == ["P17", "P31=Q16970"] and "Saint [i]X (Q7)" in app.text
        await paste(app, document[:-20])
        assert "JSON" in await app.dismiss_error()
        assert terms(app) == ["P17", "P31=Q16970"]
        await paste(app, "https://www.wikidata.org/wiki/Q42\n")
        await app.press("enter")
        assert "Ada Quill (Q42)" in app.text


async def test_opening_a_stored_item_by_name_by_id_and_at_random(tiny_store):
    store = open_store(tiny_store)
    async with driving(tiny_store) as app:
        await app.press("ctrl+o")
        await app.enter("quill ad")
        item = store.items.get("Q42").terms
        assert make_item(app.app.screen.draft.terms) == item
        completeness = store.completeness(item, item).share
        assert f"{completeness:.0%} complete beside its peers: painter" in app.text

        await app.press("ctrl+o")
        await app.enter("Q77")
        assert "Q77 is not in this store" in await app.dismiss_error()
        await app.press("enter")
        draft = app.app.screen.draft
        assert make_item(draft.terms) == store.items.get(draft.title.rpartition("(")[2][:-1]).terms


async def test_the_highlight_its_ranks_the_marks_and_the_reasons(tiny_store):
    async with driving(tiny_store) as app:
        await app.enter("P31=Q16970")
        await app.press("right", "right", "down")
        shown, deep = lists(app), expected(tiny_store, terms(app), top=100)
        prop = shown["WD"][1]
        footers = next(line for line in app.text.split("\n") if "┗━" in line)
        assert [int(part.split()[0]) for part in footers.split("rank")[1:]] == [
            ranking.index(prop) + 1 for ranking in deep.values()
        ]
        assert app.text.count("▷") == sum(prop in deep[name][:11] for name in ("SN", "AN"))
        marked = {row.id for column in app("Columns").columns for row in column.rows if row.mark == "◆"}
        assert marked == set(shown["WD"]) - set(shown["SN"]) != set()
        (reason,) = open_store(tiny_store).explain(terms(app), prop, "WD").reasons
        assert (
            f"{reason.count} of the {reason.support} items with “instance of = church building”"
            in app("#why").text
        )
        assert "SN = AN: " in app.text
        await app.press("question_mark")
        assert "Wikidata's own suggester" in app.text


async def test_a_line_says_why_columns_agree(tiny_store):
    async with driving(tiny_store, ["AN", "WD"]) as app:
        await app.press("ctrl+l")
        assert "AN = WD: an empty item gets the commonest" in app.text
        await app.enter("P569 P21")
        assert "AN = WD: the item has no known class" in app.text


async def test_one_key_hides_identifiers_and_others_fill_the_lists(tiny_store):
    async with driving(tiny_store, ["WD"]) as app:
        await app.enter("P31=Q5 P21 P569")
        assert "P214" in lists(app)["WD"] and "↗" in app.text.partition("┗")[0]
        await app.press("ctrl+t")
        (deep,) = expected(tiny_store, terms(app), ["WD"], 20).values()
        assert lists(app)["WD"] == [prop for prop in deep if prop not in ("P214", "P227")][:7]
        assert "IDs hidden" in app.text


async def test_accepting_leads_on_only_where_there_is_something_to_suggest(tiny_store):
    async with driving(tiny_store, ["WD"]) as app:
        await app.press("ctrl+l", "enter")
        assert isinstance(app.app.screen, Completing)
        await app.enter("hum")
        await app.settle()
        assert terms(app) == ["P31=Q5"]
        assert lists(app)["WD"][0] == "P106"
        await app.press("enter", "escape")
        assert terms(app) == ["P31=Q5", "P106"]
        await app.press("ctrl+z", "ctrl+r", "a", "a", *["down"] * 9, "space", "enter")
        assert list(lists(app)) == ["Recoin"]
        await app.click_on("occupation", times=2)
        await app.enter("painter")
        assert terms(app) == ["P31=Q5", "P106=Q1028181"] and lists(app)["Recoin"][0] == "P135"


async def test_nine_rankers_are_usable_at_80_columns(tiny_store):
    names = ["popularity", "SN", "SN_context", "SN_context_classified", "AN", "WD", "Recoin", "SchemaTree"]
    async with driving(tiny_store, [*names, "WD_context"], (80, 24)) as app:
        await app.enter("P31=Q5")
        assert "6 more ›" in app.text
        for name in names:
            assert f"┏━ {name[:18]}" in app.text and "date of birth" in app.text
            await app.press("right")
        assert "‹ 6 more" in app.text


async def test_a_model_trains_in_its_column_while_the_others_work(tiny_store):
    async with driving(tiny_store, ["SN", "WD", "app_rankers:Learner"]) as app:
        await app.until("Learning")
        assert "40%" in app.text
        await app.enter("P31=Q5")
        assert lists(app)["WD"] == expected(tiny_store, ["P31=Q5"])["WD"]
        Path("go").touch()
        await app.until(lambda: lists(app)["app_rankers:Learner"][:2] == ["P9002", "P9001"])


async def test_a_ranker_that_fails_says_so_in_its_column_and_the_others_go_on(tiny_store):
    async with driving(tiny_store, ["WD", "app_rankers:Brittle"]) as app:
        await app.enter("P31=Q5 P570")
        assert "ZeroDivisionError: no [b]luck" in app("Columns").columns[1].message
        assert len(lists(app)["WD"]) == 7
        await app.press("backspace")
        assert len(lists(app)["app_rankers:Brittle"]) == 7
