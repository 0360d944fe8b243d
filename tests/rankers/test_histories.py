"""Synthetic histories with known answers, which `next` and `neural` must recover."""

import random

import numpy as np
import pytest
from building import dump
from corpora import item, write_table
from histories import in_order

from propsuggest.core.evaluation.calibration import calibration_error
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.choice import choose
from propsuggest.core.rankers.fitted import fit, restore
from propsuggest.core.terms import make_item, parse_term
from propsuggest.store import build_store, open_store

NAMES = ("next", "neural")


def history(rng):
    """The country decides the order of a place's next two; 30% go on. A person gets any number of
    identifiers, and those who have P50 got it second."""
    if rng.random() < 0.5:
        country = rng.randrange(2)
        more = ["P18", "P373"] * (rng.random() < 0.3)
        return ["P31=Q6", f"P17=Q{30 + country}", *(["P131", "P625"], ["P625", "P131"])[country], *more]
    early = ["P50"] * (rng.random() < 0.5)
    identifiers = [f"P{100 + n}" for n in range(rng.randrange(12))]
    return ["P31=Q5", *early, "P21", "P569", "P27", *identifiers]


def built(folder, histories, name="store", tables=()):
    entities = [
        in_order(number, item(" ".join(terms)), [term.partition("=")[0] for term in terms])
        for number, terms in enumerate(histories, 1)
    ]
    (folder / f"{name}.json").write_text(dump(entities))
    build_store([folder / f"{name}.json", *tables], folder / f"{name}.db")
    return open_store(folder / f"{name}.db")


def drawn(count):
    rng = random.Random(0)
    return [history(rng) for _ in range(count)]


def scores(ranker, text):
    (candidates,) = ranker.suggest([make_item(map(parse_term, text.split()))], 1000)
    return {candidate.property: candidate.score for candidate in candidates}


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    store = built(tmp_path_factory.mktemp("histories"), drawn(3000))
    return store.experiments.prepare(Settings("history", items=600))


@pytest.fixture(scope="module")
def rankers(experiment):
    return {name: fit(choose([f"{name},effort=0.5"])[0], experiment.corpus) for name in NAMES}


@pytest.mark.parametrize(
    ("shown", "prop", "is_next", "comes_later"),
    [
        ("P31=Q6", 17, 1, 1),
        ("P31=Q6", 18, 0, 0.3),
        ("P31=Q6 P17=Q30", 131, 1, 1),
        ("P31=Q6 P17=Q31", 131, 0, 1),
        ("P31=Q6 P17=Q30 P131 P625", 18, 0.3, 0.3),
        ("P31=Q6 P17=Q30 P131 P625", 373, 0, 0.3),
        ("P31=Q5", 50, 0.5, 0.5),
        # Half of the items with these properties have P50, but none got it after them.
        ("P31=Q5 P21 P569", 50, 0, 0),
        ("P31=Q5 P21 P569", 27, 1, 1),
    ],
)
def test_a_score_is_the_share_among_items_that_stood_there(rankers, shown, prop, is_next, comes_later):
    assert scores(rankers["next"], shown)[prop] == pytest.approx(is_next, abs=0.08)
    assert scores(rankers["neural"], shown)[prop] == pytest.approx(comes_later, abs=0.08)


@pytest.mark.parametrize("name", NAMES)
def test_a_finished_item_is_promised_nothing(rankers, name):
    assert sum(scores(rankers[name], "P31=Q6 P17=Q30 P131 P625 P18 P373").values()) < 0.05


def test_neural_finds_a_gap_that_no_history_has(rankers):
    assert next(iter(scores(rankers["neural"], "P31=Q6 P131 P625 P18 P373"))) == 17


def test_neural_lists_first_what_comes_next_of_what_is_sure_to_come(rankers):
    for shown, first in {
        "P31=Q6": 17,
        "P31=Q5 P50 P21": 569,
        "P31=Q5 P50": 21,
    }.items():
        assert next(iter(scores(rankers["neural"], shown))) == first


def test_neural_is_restored_with_its_guide(rankers, experiment):
    fitted, items = rankers["neural"], [case.shown for case in experiment.cases[:50]]
    restored = restore(fitted.choice, fitted.corpus, fitted.state(), 0)
    assert np.array_equal(restored.score(items).value, fitted.score(items).value)


def test_neural_is_not_sure_of_what_one_huge_item_got(tmp_path):
    huge = ["P31=Q9", *(f"P{1000 + n}" for n in range(60))]
    ranker = fit(choose(["neural"])[0], built(tmp_path, [*drawn(40), huge]).corpus)
    assert 0.2 < max(scores(ranker, " ".join(huge[:30])).values()) < 0.6


def test_the_scores_of_next_sum_to_at_most_one(rankers, experiment):
    rng, terms = random.Random(0), experiment.corpus.sample.terms.tolist()
    items = [make_item(rng.sample(terms, rng.randrange(len(terms) + 1))) for _ in range(300)]
    value = rankers["next"].score([*items, *(case.shown for case in experiment.cases)]).value
    assert value.min() >= 0
    assert 0.99 < value.sum(axis=1, dtype=float).max() <= 1


@pytest.mark.parametrize("name", NAMES)
def test_probabilities_come_true_at_every_size(rankers, experiment, name):
    (system,) = experiment.run([rankers[name].choice], lambda *_: rankers[name]).systems.values()
    for band in np.array(system.details["reliability"]):
        assert band[:, 0].sum() > 1000
        # The last band rests on about 150 people, so chance alone gives a few hundredths.
        assert calibration_error(band) < 0.06


@pytest.mark.parametrize("name", NAMES)
def test_a_test_items_order_reaches_no_model(tmp_path, name):
    histories, settings = drawn(300), Settings("history", items=60)

    def model(label, turned):
        store = built(tmp_path, [h[::-1] if n in turned else h for n, h in enumerate(histories, 1)], label)
        experiment, (choice,) = store.experiments.prepare(settings), choose([f"{name},effort=0.1"])
        state = fit(choice, experiment.corpus_for(choice)).state()
        return {part: array.tobytes() for part, array in state.items()}, set(experiment.held.ids.tolist())

    first, held = model("first", ())
    assert model("tested", held) == (first, held)
    assert model("trained", set(range(1, 301)) - held)[0] != first


def test_items_with_and_without_an_order_are_learned_from_together(tmp_path):
    books = {number: item("P31=Q7 P1476 P577 P407") for number in range(5000, 5600)}
    store = built(tmp_path, drawn(600), tables=[write_table(tmp_path / "books.tsv", books)])
    ranker = fit(choose(["next"])[0], store.corpus)
    assert scores(ranker, "P31=Q6 P17=Q31")[625] > 0.85
    book = scores(ranker, "P31=Q7")
    assert [book[prop] for prop in (1476, 577, 407)] == pytest.approx([1 / 3] * 3, abs=0.12)
