from datetime import date

import pytest
from commands import call
from hypothesis import given
from hypothesis import strategies as st
from wiki_data import ANCIENT, DEAD, LIVING, YOUNG, entity, wiki_store, write_entities

from propsuggest.core.editing.holding_back import Ground
from propsuggest.core.errors import Notice, UsageError
from propsuggest.core.terms import make_item, make_term
from propsuggest.store import build_store, open_store

TERMS = st.sets(st.sampled_from([21, 569, 570, 625, 17, 18, 225, make_term(31, 5), make_term(31, 515)]))


def offered(store, terms, ranker="popularity", **options):
    return [each.property for each in store.suggest(terms, ranker, 100, **options)[ranker]]


def test_each_ground(store):
    (answers,) = store.offer([store.item(LIVING)], "popularity", 100, hide="P214")
    assert {held.property: held.ground for held in answers["popularity"].held} == {
        646: Ground.RETIRED,
        373: Ground.RETIRED,
        580: Ground.NOT_FOR_STATEMENTS,
        17: Ground.CONFLICTS,
        625: Ground.CONFLICTS,
        570: Ground.MAY_BE_LIVING,
        20: Ground.MAY_BE_LIVING,
        214: Ground.HIDDEN,
    }


def test_a_conflict_holds_both_ways_but_one_with_a_value_leaves_the_property_open(store):
    assert "P21" not in offered(store, ["P625"])
    assert "P31" in offered(store, ["P17"])
    assert "P17" in offered(store, ["P31=Q515"])


def test_only_who_may_be_living_is_offered_no_death(store):
    assert "P20" not in offered(store, store.items.get(LIVING).terms)
    with pytest.warns(Notice):
        assert "P570" not in offered(store, [f"P569={YOUNG}", "P31=Q5", "P535", "P119"])
    assert "P20" in offered(store, store.items.get(DEAD).terms)
    assert "P570" in offered(store, store.items.get(ANCIENT).terms)
    assert "P570" in offered(store, ["P31=Q5", "P569"])
    limit = date.today().year - 110
    assert ["P570" in offered(store, [f"P569={year}"]) for year in (limit - 1, limit)] == [True, False]


@pytest.mark.parametrize("typed", ["{}", "{}-01-31", "+{}-01-31T00:00:00Z/11", "31.1.{}", "January 31, {}"])
def test_a_date_of_birth_can_be_typed(store, typed):
    assert "P570" not in offered(store, ["P31=Q5", f"date of birth={typed.format(YOUNG)}"])


def test_what_is_no_date_is_refused(store):
    with pytest.raises(UsageError, match="is not a date"):
        store.suggest("date of birth=1990 BC")


@given(TERMS, st.sampled_from(["WD_context", "SchemaTree", "Recoin", "SN"]), st.integers(1, 8))
def test_the_others_move_up_in_the_rankers_own_order(store, terms, name, top):
    item, ranker = make_item(terms), store.ranker(store.choose(name)[0])
    (own,) = ranker.suggest([item], 100)
    assert store.suggest(item, name, 100, all=True)[name] == store.labelled(own)
    kept = [each for each in own if not store.holding_back().why(item, each.property)]
    assert store.suggest(item, name, top)[name] == store.labelled(kept[:top])


def test_the_command_says_what_it_held_back_and_keeps_the_json(store):
    asked = "suggest", "--store", store.path, "--item", f"Q{LIVING}", "P18", "--format", "json"
    result, everything = call(*asked, "--hide", "identifiers"), call(*asked, "--all")
    assert {each["property"] for each in result.json["WD_context"]}.isdisjoint({"P570", "P646", "P214"})
    assert "may be living: date of death (P570)" in result.err
    assert {"P570", "P646"} <= {each["property"] for each in everything.json["WD_context"]}
    assert everything.err == ""


def test_wikidatas_ids_mean_nothing_on_another_wikibase(tmp_path):
    other = wiki_store(tmp_path, wikidata=False)
    assert {"P570", "P646", "P17", "P580"} <= set(offered(other, other.item(LIVING)))


def test_completeness_needs_a_class_and_counts_only_what_may_be_offered(store):
    assert store.completeness(()).share is store.completeness((21, 31)).share is None
    living = store.item(LIVING).terms
    assert store.completeness(living).share > store.completeness(tuple(living)).share
    assert store.completeness(living, all=True) == store.completeness(tuple(living), all=True)


@given(TERMS, st.booleans())
def test_accepting_a_suggestion_never_lowers_completeness(store, terms, everything):
    given_terms = [*terms, "P31=Q5", f"P569={YOUNG}"]
    before = store.completeness(store.names.item(given_terms), all=everything).share
    for prop in offered(store, given_terms, all=everything):
        assert store.completeness(store.names.item([*given_terms, prop]), all=everything).share >= before


def test_an_explanation_leads_with_what_speaks_for_it(store):
    for item in map(store.item, range(1001, 1021)):
        for suggestion in store.suggest(item, "factorization", 3)["factorization"]:
            first, *others = store.explain(item, suggestion.property, "factorization").reasons
            assert first.count or first.weight >= 0.0005
            assert all(abs(reason.weight) >= 0.0005 for reason in others)


def test_schematree_says_why_it_has_nothing(store):
    terms = "P21", "P569", "P625", "P17", "P105", "P171", "P131", "P20"
    result = call("suggest", *terms, "--store", store.path, "--ranker", "SchemaTree")
    assert "and there are none. Give fewer terms" in result.out


def test_a_label_may_say_that_a_property_is_retired(tmp_path):
    labels = ["A ID (former scheme)", "B ID (old)", "C (DEPRECATED)", "Old Bailey ID", "D ID (archived)"]
    named = [entity(f"P{n}", {}, label) for n, label in enumerate(labels, 1)]
    item = entity("Q1", {each["id"]: None for each in named})
    build_store(write_entities(tmp_path / "dump.json", [item, *named]), tmp_path / "s.db", wikidata=False)
    assert open_store(tmp_path / "s.db").names.retired == {1, 2, 3}
