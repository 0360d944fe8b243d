"""Synthetic data with known answers, which the learned rankers must recover."""

import random
import subprocess
import sys

import numpy as np
import pytest
from corpora import generate, item, store_of

from propsuggest.core.errors import UsageError
from propsuggest.core.evaluation.experiment import Experiment
from propsuggest.core.evaluation.protocols.reconstruction import Reconstruction
from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.choice import choose
from propsuggest.core.rankers.fitted import fit
from propsuggest.core.terms import make_item, make_term, parse_term


def terms(text):
    return make_item(map(parse_term, text.split()))


def fitted(name, store, **options):
    return fit(choose([name])[0], store.corpus, **options)


def scores(ranker, text):
    return {candidate.property: candidate.score for candidate in ranker.suggest([terms(text)], 1000)[0]}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """People, whose occupation decides a property; places, where P12 goes with exactly one of P10, P11."""
    rng, items = random.Random(0), []
    for number in range(600):
        job, first, second = rng.randrange(3), rng.random() < 0.5, rng.random() < 0.5
        # The people with P569 are much larger, so a stand-in history seldom starts like theirs.
        born = " P569 " + " ".join(f"P{500 + n}" for n in range(8)) if number % 5 else ""
        items.append(item(f"P31=Q5 P21 P106=Q{20 + job} P{2000 + job}{born}"))
        items.append(
            item("P31=Q6 P17 P625" + " P10" * first + " P11" * second + (" P13", " P12")[first != second])
        )
    return store_of(tmp_path_factory.mktemp("learned"), items)


@pytest.fixture(scope="module")
def neural(store):
    return fitted("neural", store)


@pytest.mark.parametrize("name", ["neural", "factorization"])
def test_a_class_brings_its_own_properties(store, neural, name):
    ranker = neural if name == "neural" else fitted(name, store)
    assert set(list(scores(ranker, "P31=Q6"))[:2]) == {17, 625}
    assert set(list(scores(ranker, "P31=Q5"))[:2]) == {21, 106}


def test_neural_learns_what_no_pair_of_properties_shows(neural):
    assert next(iter(scores(neural, "P31=Q6 P17 P625 P10 P11"))) == 13
    one = scores(neural, "P31=Q6 P17 P625 P10 P12")
    assert one[11] < 0.5 < scores(neural, "P31=Q6 P17 P625 P10 P13")[11]


def test_discovered_values_count_unless_turned_off(store, neural):
    for job in range(3):
        assert scores(neural, f"P31=Q5 P21 P106=Q{20 + job}")[2000 + job] > 0.9
    plain = fitted("neural,discovered=false,effort=0.1", store)
    assert scores(plain, "P31=Q5 P21 P106=Q20") == scores(plain, "P31=Q5 P21 P106")


def test_neural_explains_by_the_deciding_term_and_matching_items(store, neural):
    explanation = neural.explain(terms("P31=Q5 P21 P106=Q22 P999"), 2002)
    weights = {reason.terms: reason.weight for reason in explanation.reasons}
    assert weights[(make_term(106, 22),)] > 0.4
    assert (999,) not in weights
    having = store.corpus.sample.ids[store.corpus.sample.rows_with(2002)]
    assert explanation.examples
    assert set(explanation.examples) <= set(having.tolist())


def test_neural_beats_the_rules(tmp_path):
    corpus = store_of(tmp_path, generate(3, 2500)).corpus
    run = Experiment(Reconstruction(corpus, Settings(items=500))).run(
        choose(["WD_context", "neural,effort=0.5"])
    )
    assert run.standings() == ["neural,effort=0.5", "WD_context"]


@pytest.mark.parametrize("name", ["neural", "next", "factorization", "WD_discovered"])
@pytest.mark.parametrize(
    "items",
    [
        ["P1"],
        ["P1", "P2"],
        ["P1 P2"],
        ["P31=Q5 P1 P2 P3 P4"],
        ["P1 P2 P3 P4"] * 64,
        ["P31 P279 P1 P2", "P3"] * 40,
    ],
    ids=lambda items: f"{len(items)} of {items[0]}",
)
def test_tiny_corpora(tmp_path, name, items):
    ranker = fitted(name, store_of(tmp_path, list(map(item, items))))
    queries = [terms(text) for text in ("P1", "P77", "P1 P2 P3", "P1 P2 P3 P4 P31=Q5 P279")]
    assert np.isfinite(ranker.score(queries).value).all()
    for query in queries:
        assert ranker.explain(query, 1).kind in ("rules", "influence")


def test_a_property_outside_the_sample_follows_its_companions(tmp_path):
    items = [
        item(("P31=Q5 P21 P569 P570", "P31=Q6 P17 P625 P131")[n % 2] + f" P{5000 + n}" * (n < 40))
        for n in range(900)
    ]
    store = store_of(tmp_path, items, sample=200)
    unsampled = set(range(5000, 5040)) - set(store.corpus.sample.terms.tolist())
    ranker = fitted("neural", store)
    person, place = scores(ranker, "P31=Q5 P21"), scores(ranker, "P31=Q6 P17")
    assert len(unsampled) > 10
    for prop in unsampled:
        own, other = (place, person) if prop % 2 else (person, place)
        assert 5 * other[prop] < own[prop] < 0.01


def test_training_reports_progress_and_depends_on_the_seed(store):
    updates = []
    first = fitted("neural,effort=0.05", store, progress=updates.append)
    steps = [(update.done, update.total) for update in updates if update.unit == "steps"]
    assert steps == sorted(steps)
    assert len(steps) > 5
    assert steps[-1][0] == steps[-1][1]
    assert scores(first, "P21") != scores(fitted("neural,effort=0.05", store, seed=1), "P21")


@pytest.mark.parametrize(
    "name", ["neural,effort=0", "neural,effort=nan", "next,effort=0", "factorization,factors=0"]
)
def test_parameters_out_of_range_are_refused(store, name):
    with pytest.raises(UsageError, match="takes"):
        fitted(name, store)


@pytest.mark.parametrize("name", ["neural,effort=0.05", "next,effort=0.05"])
def test_a_kept_model_suggests_without_scipy(store, name):
    store.suggest(["P21"], name)
    script = (
        "import sys; from propsuggest.store import open_store;"
        "open_store(sys.argv[1]).suggest(['P21', 'P31=Q5', 'P569'], sys.argv[2]);"
        "sys.exit(any(name in sys.modules for name in ('scipy', 'sklearn')))"
    )
    assert subprocess.run([sys.executable, "-c", script, store.path, name]).returncode == 0
