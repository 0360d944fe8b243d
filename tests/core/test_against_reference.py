import pytest
import reference
from corpora import item, spelled
from hypothesis import given
from hypothesis import strategies as st

from propsuggest.core.evaluation.settings import Settings

RANKERS = [*reference.EIGHT, "popularity", "Recoin", "SchemaTree"]
TERMS = [
    *(f"P{number}" for number in [*range(1000, 1024), 2000, 2001, 31, 279, 9999]),
    *(f"P31=Q{number}" for number in (5, 5, 5, 11, 12, 13, 9999)),
    *["P279=Q14", "P17=Q30", "P106=Q20", "P106=Q21", "P106=Q9999"],
]


@pytest.mark.filterwarnings("ignore::propsuggest.core.errors.Notice")
@given(st.lists(st.sampled_from(TERMS), max_size=7), st.booleans())
def test_rankings(generated, terms, human):
    items, store = generated
    terms = [*terms, "P31=Q5", "P106=Q22"] if human else terms
    for name, found in store.suggest(terms, RANKERS, top=100, all=True).items():
        expected = reference.ranking(name, items, item(" ".join(terms)))
        assert [s.property for s in found] == [prop for prop, _ in expected], name
        assert [(s.rules or 0, s.score) for s in found] == [
            (n, pytest.approx(float(v))) for _, (n, v) in expected
        ]


def held_out(items, store, settings):
    experiment = store.experiments.prepare(settings)
    ids = {case.id for case in experiment.cases}
    training = [each for number, each in enumerate(items, 1) if number not in ids]
    return training, [(items[case.id - 1], spelled(case.shown)) for case in experiment.cases]


@pytest.mark.parametrize("ranker", RANKERS)
def test_reconstruction(generated, ranker, monkeypatch):
    items, store = generated
    training, cases = held_out(items, store, Settings(items=6, seed=3))
    assert all(len(reference.plain(shown)) == 3 for _, shown in cases)
    monkeypatch.setattr(reference, "ranking", remembering(reference.ranking))
    expected = {}
    for k in range(1, 11):
        expected |= reference.reconstruction_measures(ranker, training, cases, k)
    assert store.evaluate(ranker, items=6, seed=3).figures()[ranker] == pytest.approx(expected)


@pytest.mark.parametrize("ranker", RANKERS)
def test_leave_one_out(generated, ranker):
    items, store = generated
    training, cases = held_out(items, store, Settings("leave-one-out", 12, 4))
    assert all({"P31", "P279"} & whole <= shown for whole, shown in cases)
    run = store.evaluate(ranker, protocol="leave-one-out", items=12, seed=4)
    assert run.figures()[ranker] == pytest.approx(reference.leave_one_out_measures(ranker, training, cases))


def remembering(ranking):
    known = {}

    def remembered(name, corpus, terms):
        if frozenset(terms) not in known:
            known[frozenset(terms)] = ranking(name, corpus, terms)
        return known[frozenset(terms)]

    return remembered
