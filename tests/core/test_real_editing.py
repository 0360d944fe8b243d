"""The protocols `history` and `later`, twins and calibration, against plain references on synthetic items."""

import json
from collections import Counter

import numpy as np
import pytest
import reference
from building import dump
from commands import call
from corpora import store_of
from histories import ITEMS, ORDERS, in_order
from hypothesis import given, settings
from hypothesis import strategies as st

from propsuggest.core.errors import StoreError, UsageError
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.popularity import Popularity
from propsuggest.core.terms import format_term
from propsuggest.store import build_store, open_store
from propsuggest.store.reports.run_report import run_report

RANKERS = ["WD", "SN_context", "SchemaTree", "Recoin"]


def built(folder, *texts, **options):
    for n, text in enumerate(texts):
        (folder / f"{n}.txt").write_text(text)
    build_store([folder / f"{n}.txt" for n in range(len(texts))], folder / "store.db", force=True, **options)
    return open_store(folder / "store.db")


def histories(store):
    sample = store.corpus.sample
    rows = np.flatnonzero(sample.ordered)
    return {int(sample.ids[row]): list(map(format_term, sample.history(row))) for row in rows}


ENTITIES = [in_order(n, terms, ORDERS[n]) for n, terms in ITEMS.items()]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return built(tmp_path_factory.mktemp("ordered"), dump(ENTITIES))


def first(number, k):
    return {term for term in ITEMS[number] if term.partition("=")[0] in ORDERS[number][:k]}


def listed(name, training, terms):
    return [prop for prop, _ in reference.ranking(name, training, terms)]


def test_the_store_keeps_each_order_and_a_hold_out_takes_it_away(store):
    assert histories(store) == ORDERS and store.summary.ordered == len(ITEMS)
    experiment = store.experiments.prepare(Settings("history", 20))
    assert histories(experiment) == {n: o for n, o in ORDERS.items() if n not in experiment.held.ids}


@pytest.mark.parametrize("name", RANKERS)
def test_history(store, name):
    run = store.evaluate(name, protocol="history", items=10, seed=2)
    tested = run.cases["item"].tolist()
    training, results = [terms for n, terms in ITEMS.items() if n not in tested], []
    for number in tested:
        order, steps = ORDERS[number], []
        for k in range(1, len(order)):
            ranking = listed(name, training, first(number, k))
            rank = ranking.index(order[k]) + 1 if order[k] in ranking else 99
            later = len({*ranking[:7]} & {*order[k:]}) / 7
            steps.append([rank == 1, rank <= 7, (rank <= 10) / rank, later, reference.ndcg([rank], 1)])
        results.append(np.mean(steps, axis=0))
    assert [run.figure(name, m) for m in (*run.headline, "ndcg@10")] == pytest.approx(
        np.mean(results, axis=0).tolist()
    )
    assert run.headline == ["hit@1", "hit@7", "mrr@10", "precision@7"] and run.cases["size"].min() >= 4


@pytest.mark.parametrize("name", RANKERS)
def test_later(tmp_path, name):
    before = {n: frozenset(first(n, 1 + n % 5)) if n % 3 else terms for n, terms in ITEMS.items()}
    after = {
        n: terms | {f"P{9000 + k}" for k in range(8 * (n % 4 == 0))} for n, terms in ITEMS.items() if n > 9
    }
    earlier, later = store_of(tmp_path, before, "earlier"), store_of(tmp_path, after, "later")
    run = earlier.evaluate(name, later=later.path, items=30)
    tested = run.cases["item"].tolist()
    training, results, unseen = [terms for n, terms in before.items() if n not in tested], [], 0
    for number in tested:
        gained = reference.plain(after[number]) - before[number]
        ranks = [r for r, p in enumerate(listed(name, training, before[number])[:10], 1) if p in gained]
        recall = sum(rank <= 7 for rank in ranks) / min(len(gained), 7)
        results.append([1 in ranks, recall, 1 / ranks[0] if ranks else 0, reference.ndcg(ranks, len(gained))])
        unseen += len(gained.difference(*before.values()))
    assert [run.figure(name, m) for m in (*run.headline, "ndcg@10")] == pytest.approx(
        np.mean(results, axis=0).tolist()
    )
    assert run.cases["size"].min() == 1 and unseen
    assert f"had never seen {unseen} of those gains" in " ".join(run_report(run).notes)
    with pytest.raises(UsageError, match="none has gained"):
        earlier.evaluate(name, later=earlier)


def test_the_command_implies_later_and_refuses_a_contradiction(tmp_path):
    earlier = store_of(tmp_path, {n: frozenset(first(n, 2)) for n in ITEMS}, "earlier")
    later = store_of(tmp_path, ITEMS, "later")
    both = "evaluate", "--store", earlier.path, "--ranker", "WD", "--later", later.path
    printed = call(*both, "--format", "json").json
    assert (printed["kind"], printed["settings"]["later"]) == ("later", "later.db")
    assert "Leave one of them out" in call(*both, "--protocol", "history").err
    assert "--later" in call(*both[:-2], "--protocol", "later").err
    store_of(tmp_path, {n: frozenset(first(n, 3)) for n in ITEMS}, "later", force=True)
    with pytest.raises(StoreError, match="other data"):
        open_store(earlier.path).experiments.settings_of(earlier.runs.load())


@pytest.mark.parametrize("protocol", ["history", "reconstruction", "leave-one-out"])
def test_twins_and_kinds_of_property_are_counted(store, protocol):
    def signature(terms):
        return frozenset(term for term in terms if "=" not in term or term.startswith(("P31=", "P279=")))

    run = store.evaluate("WD", protocol=protocol, items=40)
    tested = run.cases["item"].tolist()
    training = {signature(terms) for n, terms in ITEMS.items() if n not in tested}
    twins = np.array([signature(ITEMS[n]) in training for n in tested])
    report, measured = run_report(run), run.per_case("WD", run.headline[0])
    assert f"{twins.sum()} of them ({twins.mean():.0%}) have a twin" in " ".join(report.notes)
    assert next(table.rows for table in report.tables if table.key == "twins") == [
        ["with a twin", twins.sum(), pytest.approx(measured[twins].mean())],
        ["without", (~twins).sum(), pytest.approx(measured[~twins].mean())],
    ]


def test_rare_properties_identifiers_and_coverage_are_counted(tmp_path):
    extra = {n: [f"P{5000 + n}", "P214"] for n in ITEMS}
    entities = [in_order(n, {*terms, *extra[n]}, ORDERS[n] + extra[n]) for n, terms in ITEMS.items()]
    store = built(tmp_path, dump([*entities, {"id": "P214", "datatype": "external-id"}]), wikidata=False)
    run = store.evaluate("popularity", protocol="history", items=10)
    tested = run.cases["item"].tolist()
    training = [terms | {*extra[n]} for n, terms in ITEMS.items() if n not in tested]
    counts = Counter(prop for terms in training for prop in reference.plain(terms))
    rare = [sum(counts[p] < 0.01 * len(training) for p in (ORDERS[n] + extra[n])[1:]) for n in tested]
    assert run.cases["hidden_rare"].tolist() == rare and run.cases["hidden_identifiers"].tolist() == [1] * 10
    offered = {
        prop
        for n in tested
        for k in range(1, len(ORDERS[n]) + 2)
        for prop in listed("popularity", training, {*(ORDERS[n] + extra[n])[:k]})[:7]
    }
    assert run.systems["popularity"].details["coverage"] == pytest.approx(len(offered) / len(counts))


class Promising(Popularity):
    calibrated = True


class PromisingNext(Promising):
    predicts = "next"


@pytest.mark.parametrize("ranker", [Promising, PromisingNext])
def test_probabilities_are_checked_on_held_out_items_of_every_size_up_to_the_whole(store, ranker):
    run = store.evaluate(ranker, protocol="history", items=40)
    (choice,) = store.choose(ranker)
    held = store.experiments.prepare(Settings("history", 40)).corpus_for(choice).held_out.tolist()
    assert {len(ORDERS[n]) < 4 for n in held} == {True, False}
    training, bins = [terms for n, terms in ITEMS.items() if n not in held], {}
    for number in held:
        order = ORDERS[number]
        for k in range(1, len(order) + 1):
            true = order[k : k + 1] if ranker.predicts == "next" else order[k:]
            for prop, (_, share) in reference.ranking("popularity", training, first(number, k))[:7]:
                bins.setdefault((k > 2, int(10 * share)), []).append(float(share) - (prop in true))
    few = [gaps for (larger, _), gaps in bins.items() if not larger]
    report = run_report(run, ["calibration"])
    assert report.tables[0].rows[0][2] == pytest.approx(sum(abs(sum(g)) for g in few) / sum(map(len, few)))
    assert np.array(run.systems[choice.name].details["reliability"])[..., 0].sum() == sum(
        map(len, bins.values())
    )
    assert report.charts[-1].title == "Reliability" and choice.name in report.charts[-1].series


@pytest.mark.parametrize("key", [str, lambda prop: int(prop[1:])])
def test_sorted_keys_are_no_history(tmp_path, key):
    resorted = [in_order(n, terms, sorted(ORDERS[n], key=key)) for n, terms in ITEMS.items()]
    with pytest.raises(StoreError, match="keys of 150 items were sorted"):
        built(tmp_path, dump(resorted)).evaluate("WD", protocol="history")
    mixed = built(tmp_path, dump(resorted[:100]), dump(ENTITIES[80:]))
    assert histories(mixed) == {n: ORDERS[n] for n in range(81, 151)} and mixed.summary.sorted_keys == 80


def test_a_table_has_no_order_and_spoils_that_of_an_item_which_it_adds_to(tmp_path):
    table = "item,property\nQ1,P7777\nQ900,P31\n"
    assert histories(built(tmp_path, dump(ENTITIES), table)).keys() == ORDERS.keys() - {1}
    with pytest.raises(StoreError, match="Tables, triples and property sets have no order"):
        built(tmp_path, table).evaluate("WD", protocol="history")


@settings(max_examples=5)
@given(st.permutations([31, 17, 625, 18, 1435, 2]), st.sets(st.sampled_from([17, 18, 2])))
def test_deprecated_properties_and_replaced_entities_are_no_part_of_a_history(tmp_path_factory, order, gone):
    claims = {f"P{p}": [{"rank": "deprecated" if p in gone else "normal"}] * 2 for p in order}
    lines = [*ENTITIES[:30], {"id": "Q1", "claims": claims}]
    store = built(tmp_path_factory.mktemp("again"), "\n".join(map(json.dumps, lines)))
    assert histories(store)[1] == [f"P{p}" for p in order if p not in gone]
