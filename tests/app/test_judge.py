import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from commands import call
from driving import driving
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from propsuggest.core.comparison.judging import Judgement, pool, wilson
from propsuggest.core.rankers.fitted import Candidate
from propsuggest.store import build_store, open_store
from propsuggest.store.sqlite import connection
from propsuggest.store.sqlite.judgements import Judgements


async def start(app, name="=Ada [b]"):
    await app.press("j")
    await app.enter(name)
    await app.press("o")
    await app.enter("Q42")


async def test_blind_marks_are_saved_at_once_revealed_exported_and_outlive_a_rebuild(tiny_store, tiny_dump):
    store, kept = open_store(tiny_store), Judgements(tiny_store)
    offered = {
        name: {s.property for s in found}
        for name, found in store.suggest(store.items.get(42).terms, ["popularity", "WD"]).items()
    }
    async with driving(tiny_store, ["popularity", "WD"], page="Judge") as app:
        await app.press("v")
        assert "no judgements yet" in await app.dismiss_error()
        await start(app)
        order = [f"P{prop}" for prop in app("Ballot").marks]
        assert sorted(order) == sorted(offered["WD"] | offered["popularity"])
        assert "WD" not in app.text and "popularity" not in app.text

        await app.press("n")
        assert [j[:4] for j in kept.all()] == [("=Ada [b]", "Q42", order[0], False)]
        await app.press("u")
        assert kept.all() == []
        await app.type("".join("y" if prop in offered["WD"] else "n" for prop in order))
        assert {j.property: j.useful for j in kept.all()} == {prop: prop in offered["WD"] for prop in order}

        await app.press("v")
        shared = len(offered["WD"] & offered["popularity"])
        assert "1 WD (7/7)" in app.text and "1.00 [0.65, 1.00]" in app.text
        assert f"2 popularity ({shared}/7)" in app.text
        await app.press("escape", "e", "enter")
    rows = list(csv.DictReader(Path("judgements.csv").read_text("utf-8").splitlines()))
    assert [(row["judge"], row["property"]) for row in rows] == [("'=Ada [b]", prop) for prop in order]
    assert all(("WD" in row["rankers"].split("|")) == (row["useful"] == "1") for row in rows)

    build_store(tiny_dump, tiny_store, force=True, wikidata=True)
    call("export", "judgements", "--store", tiny_store, "--output", "again.csv")
    assert Path("again.csv").read_bytes() == Path("judgements.csv").read_bytes()


async def test_the_first_mark_asks_for_a_name_and_is_not_lost(tiny_store):
    async with driving(tiny_store, page="Judge") as app:
        await app.press("i", "down")
        prop = app("Ballot").current
        await app.press("y")
        await app.enter("Bo")
        (judgement,) = Judgements(tiny_store).all()
        assert (judgement.judge, judgement.property, judgement.useful) == ("Bo", f"P{prop}", True)
        assert "P31=Q" in judgement.item


async def test_a_ranker_that_joins_later_is_credited_with_earlier_marks(tiny_store):
    Judgements(tiny_store).save(Judgement("Bo", "Q42", "P27", True, ("SN",)))
    async with driving(tiny_store, ["WD"], page="Judge") as app:
        await start(app, "Bo")
        assert app("Ballot").marks[27] is True
        assert Judgements(tiny_store).all()[0].rankers == ("SN", "WD")
        await app.press("j")
        await app.enter("Cy")
        assert app("Ballot").marks[27] is None


async def test_a_mark_that_cannot_be_saved_is_taken_off_the_screen(tiny_store, monkeypatch):
    monkeypatch.setattr(connection, "LOCK_SECONDS", 0.05)
    async with driving(tiny_store, page="Judge") as app:
        await start(app)
        with closing(sqlite3.connect(tiny_store)) as other:
            other.execute("BEGIN IMMEDIATE")
            await app.press("y")
            assert "locked" in await app.dismiss_error()
        assert set(app("Ballot").marks.values()) == {None}


@given(st.integers(1, 500).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_intervals_are_wilsons(counts):
    assert wilson(*counts)[1:] == pytest.approx(binomtest(*counts).proportion_ci(method="wilson"), abs=1e-9)


@given(st.dictionaries(st.sampled_from("ABC"), st.lists(st.integers(1, 12), unique=True)), st.text())
def test_the_pools_order_tells_nothing_of_rankers_or_ranks(lists, seed):
    def pooled(lists):
        return pool(
            {name: [Candidate(prop, 0, None) for prop in props] for name, props in lists.items()}, seed
        )

    everything = {prop for props in lists.values() for prop in props}
    assert list(pooled(lists)) == list(pooled({"Z": sorted(everything, reverse=True)}))
    assert pooled(lists) == {prop: tuple(n for n in lists if prop in lists[n]) for prop in everything}
