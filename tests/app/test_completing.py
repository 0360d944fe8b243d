import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from driving import driving
from statement_data import FOOT, MAYOR, SENATOR, built, entities, item, statement

from propsuggest.tui.screens.explore.completing import Completing
from propsuggest.tui.screens.page import Page


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Q3000 lacks only an office, and Q3001 only a height."""
    common = {31: [statement(5)], 19: [statement(501)], 27: [statement(30)], 26: [statement(3002)]}
    lacking = (
        item(3000, common | {2048: [statement(unit=FOOT)]}),
        item(3001, common | {39: [statement(SENATOR)]}),
    )
    store = built(tmp_path_factory.mktemp("completing"), [*entities(), *lacking])
    for target in ("value", "unit", "qualifier", "reference"):
        store.complete(target, "P39")
    return store.path


@pytest.fixture
def path(trained, tmp_path):
    return Path(shutil.copy(trained, tmp_path))


def shown(app):
    return {column.title: [row.id for row in column.rows] for column in app("Columns").columns}


async def listed(app):
    await app.until(lambda: isinstance(app.app.screen, Completing) and all(shown(app).values()))


async def back(app):
    await app.until(lambda: isinstance(app.app.screen, Page))
    await app.settle()


async def exported(app):
    Path("statements.tsv").unlink(missing_ok=True)
    await app.press("ctrl+b")
    await app.pilot.press("enter")
    await app.until("Export as QuickStatements")
    await app.pilot.press("enter")
    await back(app)
    return Path("statements.tsv").read_text().replace("\t", "|").splitlines()


async def test_from_a_property_to_quickstatements(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DELETE FROM models WHERE id = (SELECT max(id) FROM models)")
    async with driving(path, ["WD"], size=(80, 24)) as app:
        await app.enter("Q3000")
        await app.press("enter")
        await listed(app)
        assert list(shown(app)) == ["context", "frequency"]
        await app.enter("senat")
        await listed(app)
        assert shown(app)["context"][:2] in (["P580", "P768"], ["P768", "P580"])
        await app.until("not an allowed qualifier")
        await app.enter("start time")
        await app.enter("31.1.1990")
        assert "1990-01-31" in await app.dismiss_error()
        await app.enter("\b" * 9 + "1990-01")
        await listed(app)
        assert shown(app)["context"][0] == "P768" and shown(app)["frequency"][0] == "P1534"
        # The district is accepted, but gets no value. The references' model is trained meanwhile.
        await app.press("enter", "tab", "tab")
        await listed(app)
        await app.enter("P248")
        await app.enter("Q36578")
        await app.press("tab")
        await back(app)
        first = f"Q3000|P39|Q{SENATOR}|P580|+1990-01-00T00:00:00Z/10|S248|Q36578"
        assert "1 statement to export" in app.text and await exported(app) == [first]

        await app.enter("Q3001")
        await app.press("enter")
        await listed(app)
        await app.until("country of citizenship")
        await app.press("enter")
        await app.enter("6.1")
        await app.press("escape")
        await back(app)
        assert await exported(app) == [first, f"Q3001|P2048|6.1U{FOOT}"]
        await app.press("ctrl+z")
        assert await exported(app) == [first]


@pytest.mark.parametrize("keys", [["escape"], ["tab", "tab", "tab"]])
async def test_a_skipped_value_is_never_guessed(path, keys):
    async with driving(path, ["WD"]) as app:
        await app.enter("Q3000")
        await app.press("enter")
        await listed(app)
        await app.press(*keys)
        await back(app)
        assert 39 in app.app.screen.draft.terms
        await app.press("ctrl+b")
        assert "No statement has been completed" in await app.dismiss_error()


async def test_a_new_item_is_created_and_a_removed_term_takes_its_statement_along(path):
    async with driving(path, ["WD"]) as app:
        for value in ("Q5", "Q515", "Q5"):
            await app.press("ctrl+l", "enter")
            await listed(app)
            await app.enter(value)
            await app.press("escape")
            await back(app)
        await app.press("backspace")
    async with driving(path, ["WD"]) as app:
        assert await exported(app) == ["CREATE", "LAST|P31|Q5", "CREATE", "LAST|P31|Q515"]


async def test_evaluate_offers_every_target(path):
    async with driving(path, ["WD"], page="Evaluate") as app:
        app("#target").value = "unit"
        await app.until("frequency, context")
        await app.press("g")
        await app.until("Run 1: unit")
        await app.settle()
        assert app.app.screen.run.standings() == ["context", "frequency"]
        await app.press("c")
        assert "--target unit" in app.app.command


async def test_a_reference_is_offered_no_values_of_statements(path):
    async with driving(path, ["WD"]) as app:
        await app.enter("Q3000")
        for key in ("enter", "enter"):
            await app.press(key)
            await listed(app)
        await app.enter("P27")
        assert list(shown(app)) == ["commonest values"]
        await app.press("tab", "tab")
        await listed(app)
        await app.enter("P27")
        assert "The value of" in app.text and not shown(app)


async def begin(app, text, *keys):
    await app.type(text)
    await app.pilot.press("ctrl+d")
    await app.until(lambda: isinstance(app.app.screen, Completing))
    await app.settle()
    for key in keys:
        await (app.press(key) if key == "escape" else app.enter(key))
    await back(app)


async def test_any_property_can_be_completed_and_given_a_second_value(path):
    async with driving(path, ["WD"]) as app:
        await app.press("ctrl+l", "ctrl+d")
        assert "Type a property" in await app.dismiss_error()
        await app.enter("Q3001")
        await app.enter("P27=Q142")
        await begin(app, "", "Q30", "escape")
        await begin(app, "position held", "mayor", "escape")
        await begin(app, "P19=Q502", "P580", "1990", "escape")
        await begin(app, "position held=", "escape")
        assert await exported(app) == [
            "Q3001|P27|Q30",
            f"Q3001|P39|Q{MAYOR}",
            "Q3001|P19|Q502|P580|+1990-00-00T00:00:00Z/9",
        ]
        await app.type("P2048=1.8")
        await app.press("ctrl+d")
        assert "unit comes before" in await app.dismiss_error() and app("TermInput").value == "P2048=1.8"
        await app.press("f1")
        assert "ctrl+d" in str(app("#keys").content)


async def test_a_new_item_is_created_with_what_was_typed_and_nothing_else(path):
    async with driving(path, ["WD"]) as app:
        assert app.app.screen.draft.example and app.app.screen.draft.terms
        await begin(app, "P27=Q142", "escape")
        await app.press("ctrl+l")
        await app.enter("P31=Q515")
        assert "1 statement to export" in app.text
        await app.press("ctrl+l")
        for text in ("P31=Q5", "P569=1980", "P569=1990-01-31", "P26", "P39=Q30185", "P19=Q501"):
            await app.enter(text)
        await app.press("backspace")
    async with driving(path, ["WD"]) as app:
        await begin(app, "P39=Q30185", "P580", "2020", "escape")
        assert await exported(app) == [
            *("CREATE", "LAST|P27|Q142"),
            *("CREATE", "LAST|P31|Q5", "LAST|P569|+1990-01-31T00:00:00Z/11"),
            f"LAST|P39|Q{MAYOR}|P580|+2020-00-00T00:00:00Z/9",
        ]
        await app.press("ctrl+b")
        await app.pilot.press("x")
        await back(app)
        assert "to export" not in app.text
