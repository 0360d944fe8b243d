import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from app_data import HOSTILE
from driving import driving
from rich.cells import cell_len

from propsuggest.core.text import printable
from propsuggest.store import build_store, open_store
from propsuggest.store.home import home_folder
from propsuggest.tui.screens.explore.screen import Explore


def titles(app):
    return [column.title for column in app("Columns").columns]


async def test_markup_wide_characters_and_escapes_in_labels_stay_text_on_every_screen(tiny_store):
    open_store(tiny_store).evaluate(["popularity", "WD"], items=100)
    async with driving(tiny_store, ["WD"], (160, 40)) as app:

        def check():
            assert printable(HOSTILE)[:17] in app.text
            assert not {"\x1b", "\x07"} & set(app.text)
            assert {cell_len(line) for line in app.text.split("\n")} == {160}

        await app.type("bold red")
        check()
        await app.press("escape")
        await app.enter("P31=Q16970 P17 P625 P131")
        assert app("Columns").key == 9001 and printable(HOSTILE) in app.text
        check()
        await app.press("4", "i")
        check()
        await app.press("1", "ctrl+o")
        await app.type("Q666")
        check()
        await app.press("enter")
        check()
        await app.press("2", "o")
        await app.enter("Q666")
        check()
        await app.press("5", "f")
        await app.enter("P9001")
        check()
        await app.press("f")
        await app.enter("P17")
        check()
        assert "tiny [b].db" in app.text
        await app.press("escape", "1", "ctrl+s")
        check()


async def test_a_store_with_rules_only(rules_store):
    async with driving(rules_store, ["SchemaTree"]) as app:
        assert titles(app) == ["SN", "AN", "WD", "WD_context"] and "Example" in app.text
        await app.enter("P31=Q5")
        suggested = open_store(rules_store).suggest("P31=Q5", "SN")["SN"]
        assert [row.id for row in app("Columns").column.rows[:7]] == [s.property for s in suggested]
        await app.press("ctrl+o")
        assert "rules only" in await app.dismiss_error()
        await app.press("ctrl+r")
        assert "SchemaTree  needs items" in app.text
        await app.press("escape")
        for key in "237":
            await app.press(key, "space", "g", "t", "f1", "escape")
            assert "This screen needs items" in app.text
        await app.press("4")
        assert len(app("Ballot").marks) >= 7
        await app.press("5")
        assert "no items to count" in app.text
        await app.press("t")
        assert "confidence" in app.text and "lift" not in app.text


async def test_a_read_only_store_can_be_explored_and_replayed(tiny_store, monkeypatch):
    # File permissions do not bind root, so SQLite is told instead.
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda name, **more: connect(name.replace("=rw", "=ro"), **more))
    async with driving(tiny_store, ["WD", "SchemaTree"]) as app:
        await app.enter("P31=Q5")
        assert [len(column.rows[:7]) for column in app("Columns").columns] == [7, 7]
        await app.press("2")
        assert "Step 1" in app.text
        await app.press("4", "y")
        await app.enter("Bo")
        assert "read-only" in await app.dismiss_error()


async def test_rankers_theme_and_item_are_remembered(tiny_store):
    async with driving(tiny_store) as app:
        await app.enter("P31=Q5 P570")
        await app.press("ctrl+r", "space", "enter", "ctrl+p")
        await app.type("light or dark")
        await app.until("Switch between the two themes")
        await app.press("enter")
        await app.until(lambda: not app.app.current_theme.dark)
    async with driving(tiny_store, []) as app:
        assert titles(app) == ["popularity", "SN", "AN", "WD"]
        assert "date of death ×" in app.text and not app.app.current_theme.dark


@pytest.mark.parametrize(
    "content",
    [b"\xff{", b'{"theme": "gone", "rankers": ["gone:Ranker"], "drafts": {"STORE": {"terms": [-1]}}}'],
)
async def test_broken_preferences_are_passed_over(rules_store, content):
    home_folder().mkdir()
    (home_folder() / "preferences.json").write_bytes(
        content.replace(b"STORE", rules_store.as_posix().encode())
    )
    async with driving(rules_store, []) as app:
        assert "Example" in app.text and titles(app)[0] == "SN"


async def test_errors_open_a_dialog_and_the_app_lives_on(tiny_store, monkeypatch):
    async with driving(tiny_store) as app:
        with monkeypatch.context() as patch:
            patch.setattr(Explore, "_change", lambda *_: 1 / 0)
            for keys in (["ctrl+l"], ["backspace"], ["ctrl+n"]):
                await app.press(*keys)
                assert "division by zero" in await app.dismiss_error()
        tiny_store.rename("away.db")
        await app.type("d")
        assert "does not exist" in await app.dismiss_error()
        Path("away.db").rename(tiny_store)
        await app.enter("ate of death")
        assert "date of death ×" in app.text
        await app.click_on("5 Data")
        assert "distinct properties" in app.text


async def test_an_error_on_arrival_opens_one_dialog_not_an_endless_row():
    Path("two.tsv").write_text("item\tproperty\tvalue\nQ1\tP31\tQ5\nQ2\tP21\t\n")
    build_store("two.tsv", "two.db")
    async with driving("two.db") as app:
        await app.press("2")
        assert "no item with 4 properties" in await app.dismiss_error()
        await app.press("space", "p", "3", "g")
        assert "no item with 4 properties" in await app.dismiss_error()
        await app.press("5")
        assert "distinct properties" in app.text


async def test_with_no_store_it_sets_up_the_sample_and_calls_it_synthetic():
    async with driving(None, size=(80, 24)) as app:
        assert "synthetic" in app.text.split("\n")[0] and "Example: " in app.text
        assert all(len(column.rows) >= 7 for column in app("Columns").columns)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["absent.db"], 1, "absent.db does not exist"),
        (["--ranker", "WDD"], 2, "Did you mean WD?"),
        (["--ranker", "WD", "--param", "x=1"], 2, "parameter 'x'"),
        ([], 2, "needs a terminal"),
    ],
)
def test_a_wrong_launch_says_why_in_one_line(arguments, status, message):
    call = [sys.executable, "-c", "from propsuggest.tui.cli.launch import main; main()", *arguments]
    done = subprocess.run(call, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert done.returncode == status and message in done.stderr and done.stderr.count("\n") == 1
