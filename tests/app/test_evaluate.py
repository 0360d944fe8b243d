import json
import shlex
from pathlib import Path

import pytest
from commands import call
from driving import driving

from propsuggest.core.evaluation.replay import recovered
from propsuggest.store import build_store, open_store
from propsuggest.tui.state.preferences import Preferences


def column(table, n):
    return [cell.plain.strip() for cell in table.get_column_at(n)]


async def test_an_evaluation_from_the_form_to_an_exported_report(tiny_store):
    async with driving(tiny_store, page="Evaluate") as app:
        screen = app.app.screen
        await app.press("r", "a", "a", "space", *["down"] * 7, "space", "enter")
        await app.click("#items")
        await app.type("50")
        await app.press("tab", "3", "enter")
        await app.until("Measures on 50 cases")
        await app.settle()
        expected = open_store(tiny_store).evaluate(["popularity", "WD"], protocol="history", items=50, seed=3)
        assert screen.run.figures() == expected.figures()
        assert f"{expected.figure('WD', 'hit@1'):.3f} ±." in app.text and "Wilcoxon p" in app.text
        assert app("Leaderboard").standings["WD"] == expected.figure("WD", "hit@1")
        assert app("Curves").curves["WD"] == [(k, expected.figure("WD", f"hit@{k}")) for k in range(1, 11)]

        assert column(app("#measures"), 0) == ["WD", "popularity"]
        await app.press("right", "s", "s")
        assert column(app("#measures"), 0) == ["popularity", "WD"]
        await app.press("right", "f1")
        assert "that an editor added next was in the top 7" in app.text
        await app.press("escape", "m", "t", "t")
        assert "hit@7 by class" in app.text and "church building" in app.text

        await app.press("e")
        await app.enter("report.json")
        assert json.loads(Path("report.json").read_text("utf-8"))["rankers"] == expected.figures()
        await app.press("e")
        await app.enter("report.json")
        assert "exists already" in app.text
        await app.press("escape", "escape", "c", "escape")
        printed = call(*shlex.split(app.app.clipboard)[1:], "--format", "json")
        assert printed.json["rankers"] == expected.figures()


@pytest.mark.parametrize("protocol", ["reconstruction", "leave-one-out", "history"])
async def test_a_past_run_opens_and_its_most_different_item_replays_as_it_went(tiny_store, protocol):
    run = open_store(tiny_store).evaluate(["popularity", "WD"], protocol=protocol, items=80, seed=5)
    async with driving(tiny_store, page="Evaluate") as app:
        await app.press("t", "enter")
        await app.until("Measures on 80 cases")
        await app.type("ttt")
        assert app("#differences").has_focus
        gaps = abs(run.per_case("WD", run.headline[0]) - run.per_case("popularity", run.headline[0]))
        await app.press("enter")
        await app.until("Step 1")
        screen, case = app.app.screen, gaps.argmax()
        assert screen.case.id == run.cases["item"][case] and set(screen.lanes) == {"WD", "popularity"}
        for name, turns in screen.lanes.items():
            assert len(recovered(turns)) == run.systems[name].parts["found"][case]


async def test_progress_is_live_explore_works_meanwhile_and_cancel_keeps_nothing(tiny_store):
    Preferences(rankers=["WD"]).save()
    async with driving(tiny_store, ["app_rankers:Learner"], shown=False) as app:
        app.app.session.choices = app.app.session.usable(["app_rankers:Learner"])
        await app.press("3")
        app.app.session.choices = app.app.session.usable(["WD"])
        await app.press("enter")
        await app.until("Learning")
        await app.until(lambda: "40%" in app.text and len(app("Leaderboard").standings) == 8)
        await app.press("1")
        await app.enter("P31=Q482994")
        assert "performer" in app.text and "Evaluate 40%" in app.text
        await app.press("ctrl+q")
        assert "cancels the work that is running in Evaluate" in app.text
        await app.press("escape", "3", "x")
        await app.until("Stopped before the end")
        assert Path("cleaned up").exists() and open_store(tiny_store).runs.entries() == []

        Path("go").touch()
        await app.press("g", "1")
        await app.until(lambda: not app.app.running)
        await app.press("3")
        await app.until("Measures on")
        assert len(open_store(tiny_store).runs.entries()) == 1


async def test_wrong_settings_open_a_dialog_and_leave_the_last_run_in_place(tiny_store):
    open_store(tiny_store).evaluate(["WD"], items=20)
    async with driving(tiny_store, page="Evaluate") as app:
        await app.press("t", "enter")
        await app.until("Measures on 20 cases")
        for typed, message in (
            ("1.5", "whole number"),
            ("1,000", "the test split holds"),
            ("0", "Ask for 1 to"),
        ):
            app("#items").value = typed
            await app.press("g")
            assert message in await app.dismiss_error()
            assert "Measures on 20 cases" in app.text


async def test_later_asks_for_its_store_and_its_items_replay(tiny_store, tiny_dump):
    gains = "".join(f"Q{n}\tP{prop}\t\n" for n in range(1001, 1200) for prop in (18, 9999))
    Path("gains.tsv").write_text(f"item\tproperty\tvalue\n{gains}")
    build_store([tiny_dump, "gains.tsv"], "later.db")
    async with driving(tiny_store, ["WD", "popularity"], page="Evaluate") as app:
        assert "Later store" not in app.text
        app("#protocol").value = "later"
        await app.press("g")
        assert "Type the path" in await app.dismiss_error()
        await app.click("#later")
        await app.enter("later.db")
        await app.until("Measures on 39 cases")
        await app.settle()
        run = app.app.screen.run
        await app.type("ttt")
        await app.press("enter")
        await app.until("at the earlier date")
        await app.settle()
        screen = app.app.screen
        case = run.cases["item"].tolist().index(screen.case.id)
        for name, shown in zip(screen.lanes, app("Columns").columns, strict=True):
            assert (
                shown.footer
                == f"{run.systems[name].parts['found'][case]} of {run.cases['hidden'][case]} gains"
            )


async def test_a_strangers_run_imports_nothing(tiny_store, monkeypatch):
    Path("planted.py").write_text("open('imported', 'w').close()")
    monkeypatch.syspath_prepend(Path.cwd())
    store = open_store(tiny_store)
    run = store.evaluate(["popularity", "WD"], items=40)
    run.systems["planted:Ranker"] = run.systems.pop("WD")
    run.systems["planted:Ranker"].details["ranker"] = "planted:Ranker"
    store.runs.save(run)
    async with driving(tiny_store, page="Evaluate") as app:
        await app.press("t", "enter")
        await app.until("Measures on 40 cases")
        await app.press("f1", "escape", "c")
        assert "--ranker planted:Ranker" in await app.dismiss_error()
        await app.type("ttt")
        await app.press("enter")
        assert "--ranker planted:Ranker" in await app.dismiss_error()
    assert not Path("imported").exists()
