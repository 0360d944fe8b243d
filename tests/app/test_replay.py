import pytest
from driving import driving

from propsuggest.core.evaluation.replay import recovered
from propsuggest.core.terms import properties_of
from propsuggest.store import open_store
from propsuggest.tui.screens.replay import screen as replay


async def test_steps_mark_hits_and_misses_and_end_where_the_evaluation_does(tiny_store, monkeypatch):
    monkeypatch.setattr(replay, "_SECONDS_A_STEP", 0.01)
    store = open_store(tiny_store)
    run = store.evaluate(["SN", "AN", "WD"])
    async with driving(tiny_store, page="Replay") as app:
        await app.press("m")
        screen = app.app.screen
        case = screen.case
        assert len(properties_of(case.shown)) == 3
        for column in app("Columns").columns:
            assert [row.mark != "✗" for row in column.rows] == [row.key in case.hidden for row in column.rows]
        await app.press("space", "space", "b")
        assert "Step 2" in app.text
        await app.press("p")
        await app.until("the end")
        position = run.cases["item"].tolist().index(case.id)
        for name, turns in screen.lanes.items():
            share = run.per_case(name, "reconstruction@7")[position]
            assert len(recovered(turns)) / len(case.hidden) == pytest.approx(share)
            assert f"{len(recovered(turns))} of {len(case.hidden)} " in app.text
        await app.press("n")
        assert screen.case != case and "Step 1" in app.text


async def test_a_real_history_is_played_first(tiny_store):
    store = open_store(tiny_store)
    async with driving(tiny_store, page="Replay") as app:
        await app.press("o")
        await app.enter("Ada Quill")
        for step, prop in enumerate([21, 569, 19, 106, 135], 1):
            assert f"added next: {store.names.describe(prop)}" in app.text and f"it had {step} of" in app.text
            for column in app("Columns").columns:
                keys = [row.key for row in column.rows]
                assert column.footer == (
                    f"saw it at rank {keys.index(prop) + 1}" if prop in keys else "missed it"
                )
                assert [row.key for row in column.rows if row.mark == "✔"] == [prop] * (prop in keys)
            await app.press("space")
        assert "the end" in app.text and "occupation = painter" in app.text


async def test_no_ranker_has_learned_from_the_replayed_item(tiny_store):
    async with driving(tiny_store, page="Replay") as app:
        await app.press("o")
        await app.enter("Q43")
        assert "4 properties or more" in await app.dismiss_error()
        await app.press("o")
        await app.enter("Q666")
        screen = app.app.screen
        assert screen.case.id == 666
        # The item is the only one of its class, so rules for that class could come from nowhere else.
        (only_class,) = open_store(tiny_store).corpus.classes(open_store(tiny_store).items.get(666).terms)
        rankers = screen.loader.ready(screen.choices).values()
        assert [ranker.corpus.rules(only_class) for ranker in rankers] == [None] * 3


async def test_runs_with_other_parameters_are_replayed_with_their_own_models(tiny_store):
    store = open_store(tiny_store)
    runs = [store.evaluate("factorization", params={"factors": factors}) for factors in (1, 64)]
    async with driving(tiny_store, page="Replay") as app:
        screen = app.app.screen
        for run, factors in zip(runs, (1, 64), strict=True):
            pair = app.app.session.choices_of(run, run.systems)
            screen.open(int(run.cases["item"][0]), store.experiments.settings_of(run), pair)
            await app.settle()
            await app.until(lambda: "factorization" in screen.lanes)
            assert screen.loader.ready(screen.choices)["factorization"].ranker.factors == factors
