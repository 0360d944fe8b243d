"""The Books screen."""

import json

import pytest
from bookshop import library_files, table
from driving import driving

from propsuggest.store import open_store
from propsuggest.tui.screens.books import reading_lists
from propsuggest.tui.screens.books import screen as books

QUICK = ("neighbours", "IDEAL", "popularity")


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """The ensemble learns in a child process, which one test covers."""
    monkeypatch.setattr(books, "_FIRST_SHOWN", QUICK)


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "my [b]books"
    path.mkdir()
    library_files(path, *(f"a{n % 9} s{n % 4}" for n in range(30)))
    mapping = path / "mapping.tsv"
    mapping.write_text(mapping.read_text().replace("Book ", "[red]Book "))
    rows = [(user, (user + 3 * n) % 30 + 1, int(n % 3 > 0)) for user in range(1, 21) for n in range(8)]
    table(path / "train-binary.tsv", rows[::2])
    table(path / "gold.tsv", rows[1::2])
    return path


def titles(d, name):
    lists = d.app.screen.lists
    return [lists.collection.titles[book] for book in lists.lists[name].books]


async def test_typed_books_get_lists_with_reasons(tiny_store):
    async with driving(tiny_store, page="Books") as d:
        await d.until("ILD 0.4")
        assert "Reader 1:" in d.text and "synthetic readers" in d.text
        await d.enter("hobit")
        assert "Your books: 1 liked" in d.text and "The Hobbit ×" in d.text
        assert "same author: J. R. R. Tolkien" in d.text and "same readers: The Hobbit" in d.text
        assert all(len(titles(d, name)) == 20 and "The Hobbit" not in titles(d, name) for name in QUICK)
        reasons = {
            name: {why.brief.split()[0] for whys in listed.reasons for why in whys}
            for name, listed in d.app.screen.lists.lists.items()
        }
        assert reasons["popularity"] == {"liked"} and "liked" not in reasons["IDEAL"]

        first = titles(d, "neighbours")[0]
        await d.press("escape", "enter")
        assert "Your books: 2 liked" in d.text and first not in titles(d, "neighbours")
        await d.press("ctrl+l")
        assert "Type a book that you like." in d.text
        await d.press("1")
        assert d.app.current_mode == "Explore"


async def test_the_dial_trades_accuracy_for_diversity(tiny_store):
    async with driving(tiny_store, size=(80, 24), page="Books") as d:
        await d.enter("reader 17")
        assert "Reader 17:" in d.text
        await d.press("pagedown")
        accurate = d.app.screen.lists.lists["neighbours"]
        await d.click_on(" diversity")
        diverse = d.app.screen.lists.lists["neighbours"]
        assert accurate.kept == 20 > diverse.kept and accurate.ild < diverse.ild
        assert "diversity 1.0" in d.text and f"ILD {diverse.ild:.3f}" in d.text


async def test_mistakes_are_explained(tiny_store):
    async with driving(tiny_store, page="Books") as d:
        await d.enter("[/]zzzz")
        assert "No book or reader matches '[/]zzzz'" in await d.dismiss_error()
        await d.press("escape", "ctrl+o")
        await d.enter("nowhere")
        assert "is not a folder" in await d.dismiss_error()
        await d.press("escape", "ctrl+t")
        d("#seed").value = "-1"
        await d.press("g")
        assert "whole number" in await d.dismiss_error()


async def test_a_folder_is_opened_compared_and_run_to_a_kept_result(tiny_store, folder, tmp_path):
    async with driving(tiny_store, page="Books") as d:
        await d.press("ctrl+o")
        d("#gold").value = "gold.tsv"
        await d.enter(str(folder))
        await d.until("my [b]books: 30 books, 20 readers")
        await d.press("ctrl+r", "home", "space", "enter")
        await d.until(lambda: "ensemble" in d.app.screen.lists.lists)
        assert "[red]Book " in d.text

        await d.press("ctrl+t", "enter")
        await d.until(lambda: d.app.screen.runs)
        run = open_store(tiny_store).runs.load()
        assert (run.kind, run.settings["gold"]) == ("challenge-3", "gold.tsv")
        await d.until(f"{run.figure('LDOS', 'f@20'):.4f}")
        assert "F@20 against ILD@20" in d.text
        await d.press("m")
        assert f"{run.figure('LDOS', 'ild@20'):.4f}" in d.text

        await d.press("ctrl+t", "e")
        d("Input").value = "results.json"
        await d.press("enter")
        await d.until((tmp_path / "results.json").exists)
        assert (
            json.loads((tmp_path / "results.json").read_text())["tasks"]["3"]["approaches"] == run.figures()
        )
        await d.press("c")
        assert "challenge run" in d.app.command and "gold.tsv' --task 3 --seed 0" in d.app.command


async def test_a_run_can_be_stopped(tiny_store):
    async with driving(tiny_store, page="Books") as d:
        await d.press("ctrl+t", "g")
        await d.until("Cancel")
        await d.press("x")
        await d.until("Stopped before the end.")
        assert not open_store(tiny_store).runs.entries()


async def test_with_many_books_the_approaches_learn_in_a_child_process(tiny_store, monkeypatch):
    monkeypatch.setattr(reading_lists, "_FEW_BOOKS", 0)
    monkeypatch.setattr(books, "_FIRST_SHOWN", ["popularity"])
    async with driving(tiny_store, page="Books") as app:
        await app.until(lambda: "popularity" in app.app.screen.lists.lists)
        assert len(app.app.screen.lists.lists["popularity"].books) == 20
