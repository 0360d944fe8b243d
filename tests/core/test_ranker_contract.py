"""What every registered ranker must do."""

import numpy as np
import pytest
from corpora import generate, store_of

from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.fitted import fit, restore
from propsuggest.core.rankers.registry import built_in
from propsuggest.core.ranking import top_k
from propsuggest.core.terms import make_item, make_term
from propsuggest.store.sqlite.arrays import pack, unpack


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return store_of(tmp_path_factory.mktemp("contract"), generate(7, 400))


@pytest.fixture(scope="module")
def cases(store):
    return store.experiments.prepare(Settings(items=40)).cases


@pytest.fixture(scope="module", params=built_in())
def ranker(request, store):
    return fit(store.choose(request.param)[0], store.corpus)


def same(first, second):
    assert [c.property for c in first] == [c.property for c in second]
    assert [c.score for c in first] == pytest.approx([c.score for c in second], rel=1e-4)


def test_batch_equals_single(ranker, cases):
    items = [case.shown for case in cases]
    for each, batched in zip(items, ranker.suggest(items, 10), strict=True):
        same(ranker.suggest([each], 10)[0], batched)


def test_the_order_of_terms_does_not_matter(ranker, store):
    items = list(store.corpus.sample)[:60]
    for forwards, backwards in zip(
        ranker.suggest(items, 10), ranker.suggest([i[::-1] for i in items], 10), strict=True
    ):
        same(forwards, backwards)


def test_extend_equals_score(ranker, cases):
    before = [case.shown for case in cases]
    added = [next(iter(case.hidden.values())) for case in cases]
    after = [shown + more for shown, more in zip(before, added, strict=True)]
    extended, fresh = ranker.extend(ranker.score(before), after, added), ranker.score(after)
    assert np.allclose(extended.value, fresh.value, rtol=1e-4, atol=1e-6)
    assert np.array_equal(
        *(top_k(scores, after, ranker.corpus.properties, 10) for scores in (extended, fresh))
    )


def test_a_second_fit_and_a_restored_model_equal_the_first(ranker, cases, store):
    items, state = [case.shown for case in cases], ranker.ranker.state()
    others = [fit(ranker.choice, store.corpus)]
    if state is not None:
        others.append(
            restore(ranker.choice, store.corpus, unpack(pack(state, compress=False), store.path), 0)
        )
    for other in others:
        assert other.suggest(items, 10) == ranker.suggest(items, 10)


def test_never_suggests_what_the_item_has(ranker, store):
    items = list(store.corpus.sample)[:60]
    for each, candidates in zip(items, ranker.suggest(items, 1000), strict=True):
        suggested = [candidate.property for candidate in candidates]
        assert len(suggested) == len(set(suggested) - set(each))


def test_unknown_terms_change_nothing(ranker):
    known = make_item([make_term(31, 5), 1000])
    same(*ranker.suggest([known, make_item([*known, 999_999, make_term(31, 9_999_999_999)])], 10))


def test_explains_its_first_suggestion_by_the_items_terms(ranker, cases):
    for case in cases[:5]:
        ((best,),) = ranker.suggest([case.shown], 1)
        explanation = ranker.explain(case.shown, best.property)
        assert explanation.reasons
        assert all(set(reason.terms) <= set(case.shown) for reason in explanation.reasons)
        if explanation.kind != "influence":
            assert sum(reason.weight for reason in explanation.reasons) == pytest.approx(best.score)
