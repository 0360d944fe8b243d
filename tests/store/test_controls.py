"""Controls, seeds and grids, against counts that are made here from the items themselves."""

import math
import random
import shlex
import statistics
from functools import partial

import numpy as np
import pytest
from commands import call
from corpora import generate, spelled, store_of
from histories import ITEMS, ORDERS, ordered_store

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.grid import Several, variants
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.evaluation.splits import in_half
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.ranking import Scores
from propsuggest.core.terms import MAX_PROPERTY
from propsuggest.store import open_store
from propsuggest.store.experiments.reruns import choices_of, command_of_run
from propsuggest.store.reports.run_report import run_report


class Noisy(Ranker):
    def __init__(self, noise=1.0, most=100, kind="plain", layers=(1,)):
        self.noise, self.most = noise, most

    def fit(self, corpus, seed, progress):
        counts = corpus.properties.counts
        self.row = counts * np.exp(self.noise * np.random.default_rng(seed).normal(size=len(counts)))

    def score(self, items):
        value = np.tile(self.row, (len(items), 1))
        for row, item in zip(value, items, strict=True):
            row[np.isin(self.corpus.properties.ids, item)] = -np.inf
            row[np.argsort(-row)[self.most :]] = -np.inf
        return Scores(value)


NOISY = f"{__name__}:Noisy"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return ordered_store(tmp_path_factory.mktemp("controls"))


def evaluated(store, *options):
    return store.runs.load(call("evaluate", "--store", store.path, "--format", "json", *options).json["run"])


def refusal(store, *options):
    result = call("evaluate", "--store", store.path, "--ranker", "WD", *options)
    assert result.status in (1, 2) and "Traceback" not in result.err
    return " ".join(result.err.split())


def table(run, key):
    (found,) = run_report(run, [key]).tables
    return {row[0]: dict(zip(found.columns, row, strict=True)) for row in found.rows}


@pytest.mark.parametrize(
    "text", ["Q{}\nQ{}\nQ{}\n", '\ufeffitem,label\r\n"Q{}",a\r\nwd:Q{},b\r\n\r\nq{},c', "Q{}, Q{}, Q{}"]
)
def test_own_test_items_are_exactly_the_cases(store, tmp_path, text):
    chosen = [number for number, order in ORDERS.items() if len(order) >= 4][3:6]
    (file := tmp_path / "mine.csv").write_bytes(text.format(*chosen).encode())
    run = evaluated(store, "--ranker", "WD", "--test-items", file)
    assert run.cases["item"].tolist() == chosen
    assert run_report(run).notes[0].startswith("3 items listed in mine.csv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--test-items Q999998,Q999999", "rules out Q999998, Q999999"),
        ("--test-items Q1 --items 5", "Leave out --items"),
        ("--test-items nowhere.txt", "nowhere.txt"),
        ("--without test-half", "--split validation"),
        ("--without labels", "identifiers, twins, test-half"),
        ("--shown 2 --protocol leave-one-out", "no use for --shown"),
        ("--shown -1", "Cannot show -1"),
        ("--shown 90", "more than the 90 shown"),
        ("--train-fraction 10", "at most 1"),
        ("--train-fraction nan", "at most 1"),
        ("--train-fraction 0.0001", "to learn from"),
        ("--seed 1,000", "1000"),
        ("--seed 1 --seed x", "whole numbers"),
        ("--seed 1 --seed -1", "not -1"),
    ],
)
def test_controls_that_cannot_be_met_are_refused(store, options, message):
    assert message in refusal(store, *options.split())


@pytest.mark.parametrize("protocol", ["reconstruction", "history"])
@pytest.mark.parametrize("shown", [0, 1, 5])
def test_so_many_properties_are_shown_at_first(store, protocol, shown):
    for case in store.experiments.prepare(Settings(protocol, 15, shown=shown)).cases:
        visible = {term for term in spelled(case.shown) if "=" not in term}
        assert case.hidden and len(visible) + len(case.hidden) == len(ORDERS[case.id])
        if not shown:
            assert visible == {"P31", "P279"} & ITEMS[case.id] and store.corpus.classes(case.shown)
        elif protocol == "history":
            assert visible == set(ORDERS[case.id][:shown])
        else:
            assert len(visible) == shown


@pytest.mark.parametrize("protocol", ["reconstruction", "history", "leave-one-out"])
def test_identifiers_are_in_no_case_and_no_list(store, protocol):
    barred, (choice,) = store.names.identifiers, store.choose("WD_context")
    for without, expected in (((), True), (("identifiers",), False)):
        experiment = store.experiments.prepare(Settings(protocol, 15, without=without))
        ranker = store.models.fit(choice, experiment.corpus, 0)
        listed = experiment.protocol.run(ranker, experiment.cases).properties.tolist()
        terms = [term & MAX_PROPERTY for case in experiment.cases for term in (*case.shown, *case.hidden)]
        assert bool(barred & set(listed)) == bool(barred & set(terms)) == expected


def test_without_twins_no_test_item_has_one(store):
    def kind(number):
        return {t for t in ITEMS[number] if "=" not in t or t.startswith(("P31=", "P279="))}

    assert evaluated(store, "--ranker", "WD").cases["twin"].any()
    for number in evaluated(store, "--ranker", "WD", "--without", "twins").cases["item"].tolist():
        assert [other for other in ITEMS if kind(other) == kind(number)] == [number]


def test_a_validation_run_can_go_without_the_test_half(store):
    usual, strict = (
        store.experiments.prepare(Settings(split="validation", without=w)) for w in ((), ("test-half",))
    )
    assert strict.cases == usual.cases and in_half(usual.corpus.sample, "test").any()
    assert not in_half(strict.corpus.sample, "test").any()
    assert strict.corpus.size == in_half(usual.corpus.sample, "validation").sum()


def described(corpus, terms):
    rules = {
        t: (r := corpus.rules(t)) and (r.support, r.consequents.tolist(), r.counts.tolist()) for t in terms
    }
    sets = sorted(zip(corpus.sets, corpus.sets.counts.tolist(), strict=True))
    twins = corpus.count_sets(np.unique(corpus.sets.digests())).tolist()
    properties = corpus.properties.ids.tolist(), corpus.properties.counts.tolist()
    return corpus.size, properties, rules, sets, twins, list(corpus.sample)


@pytest.mark.parametrize("sample", [200, 80])
def test_a_fraction_equals_a_build_from_those_items(tmp_path, sample):
    items = dict(enumerate(generate(random.Random(sample).randrange(99), 200), 1))
    store = store_of(tmp_path, items, sample=sample)
    small, half, whole = (
        store.experiments.prepare(Settings(items=10, train_fraction=f)) for f in (0.2, 0.5, 1)
    )
    ids = [set(each.corpus.sample.ids.tolist()) for each in (small, half, whole)]
    assert ids[0] < ids[1] < ids[2] and len(ids[1]) == (sample - 10) / 2 and small.cases == whole.cases
    assert not ids[2] & {case.id for case in whole.cases}
    rebuilt, terms = (
        store_of(tmp_path, {n: items[n] for n in ids[1]}, "half"),
        store.corpus.sample.terms.tolist(),
    )
    assert described(half.corpus, terms) == described(rebuilt.corpus, terms)

    (choice,), usual = store.choose("factorization"), store.experiments.prepare(Settings(items=10))
    store.models.fit(choice, usual.corpus, 0)
    assert not store.models.needs_training(choice, usual.corpus, 0)
    assert all(store.models.needs_training(choice, each.corpus, 0) for each in (half, whole))


def test_several_seeds_give_the_mean_and_deviation_of_single_runs(store):
    common = "--ranker", NOISY, "--protocol", "history"
    singles = [evaluated(store, *common, "--seed", seed, "--draw-seed", 4) for seed in (4, 5, 6)]
    run = evaluated(store, *common, "--seed", "4", "--seed", "5,6")
    figures = [single.figure(NOISY, "hit@7") for single in singles]
    assert len(set(figures)) == 3 and len({each.settings["digest"] for each in (run, *singles)}) == 1
    row = table(run, "seeds")[NOISY]
    assert row["hit@7"] == pytest.approx(statistics.mean(figures)) == run.figure(NOISY, "hit@7")
    assert row["hit@7 sd"] == pytest.approx(statistics.stdev(figures))


@pytest.mark.parametrize(
    ("params", "names"),
    [
        ({"noise": [0, 2]}, ["Noisy,noise=0", "Noisy,noise=2"]),
        ({"noise": "0, 2", "most": 3}, ["Noisy,noise=0", "Noisy,noise=2"]),
        ({"Noisy.most": range(1, 3), "kind": ["a"]}, ["Noisy,most=1,kind=a", "Noisy,most=2,kind=a"]),
        ({"kind": "a,b", "layers": [2, 3]}, ["Noisy"]),
        ({"layers": Several(["(1,)", "(2,)"])}, ["Noisy,layers=(1,)", "Noisy,layers=(2,)"]),
    ],
)
def test_several_values_give_a_variant_each(params, names):
    choices = variants([Noisy, "WD"], params)
    assert sorted(choice.name for choice in choices) == [*names, "WD"]
    assert len({repr(choice.changed) for choice in choices}) == len(choices)
    with pytest.raises(UsageError, match="no value"):
        variants([Noisy], {"noise": []})


def test_short_lists_and_unranked_answers_are_shown(store):
    run = evaluated(
        store, "--ranker", NOISY, "--param", "most=0,2", "--param", "most=99", "--protocol", "leave-one-out"
    )
    none, two, full = (table(run, "lists")[f"{NOISY},most={most}"] for most in (0, 2, 99))
    assert [row["mean length"] for row in (none, two, full)] == [0, 2, 7]
    assert [row["no candidate"] for row in (none, two, full)] == [1, 0, 0]
    assert two["answer not ranked"] == pytest.approx(1 - run.figure(two["ranker"], "hit@2"))
    assert "most=2 2.0" in run_report(run).tables[0].note
    ranks = run.parts(full["ranker"], "mean_rank")[0].tolist()
    gains = [1 / math.log2(rank + 1) if rank <= 10 else 0 for rank in ranks]
    assert run.figure(full["ranker"], "ndcg@10") == pytest.approx(statistics.mean(gains))


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ("--shown 0 --seed 2 --seed 3 --draw-seed 9", "classes alone were shown"),
        ("--split validation --without test-half,twins --without identifiers", "from the test half"),
        ("--protocol history --train-fraction 0.25 --param noise=0,1 --param most=5", "from 25% of"),
        ("--seed 1 --draw-seed 2 --test-items Q3,Q4", "trained with seed 1"),
    ],
)
def test_controls_are_noted_and_come_back_in_the_command(store, options, note):
    run = evaluated(store, "--ranker", NOISY, *options.split())
    assert note in " ".join(run_report(run).notes)
    command = shlex.split(
        command_of_run(open_store(store.path), run, partial(choices_of, given=store.choose(NOISY)))
    )
    again = store.runs.load(call(*command[1:], "--format", "json").json["run"])
    assert (again.settings, again.figures()) == (run.settings, run.figures())
