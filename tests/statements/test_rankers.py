import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from statement_data import CITIES, FOOT, FRANCE, MAYOR, METRE, SENATOR, USA, built, entities, item, statement

from propsuggest.core.errors import Notice
from propsuggest.core.statements import weighing
from propsuggest.core.statements.values import denoiser, regression
from propsuggest.store import open_store

BOTH = ["frequency", "context"]
TARGETS = ["value", "unit", "qualifier", "reference"]


def first(store, *question, **options):
    return {name: listed[0].id for name, listed in store.complete(*question, rankers=BOTH, **options).items()}


def test_a_qualifier_follows_the_value(store):
    assert first(store, "qualifier", f"P39=Q{SENATOR}", given="P580") == {
        "frequency": "P1534",
        "context": "P768",
    }
    assert first(store, "qualifier", f"P39=Q{MAYOR}", given="P580")["context"] == "P1534"


def test_a_reference_follows_its_other_parts_and_the_item(store):
    assert first(store, "reference", "P39", given="P248", all=True) == {
        "frequency": "P813",
        "context": "P813",
    }
    for country, source in ((USA, "P248"), (FRANCE, "P854")):
        assert (
            first(store, "reference", "P39", f"P27=Q{country}", given="P813", all=True)["context"] == source
        )


def test_a_unit_follows_the_item(store):
    assert first(store, "unit", "P2048", f"P27=Q{USA}") == {"frequency": f"Q{METRE}", "context": f"Q{FOOT}"}


def test_a_citizenship_is_the_country_of_the_birthplace(store):
    for city in list(CITIES)[:8]:
        assert first(store, "value", "P27", ["P31=Q5", f"P19=Q{city}"])["context"] == f"Q{CITIES[city]}"
    completions = store.completions
    question = completions.question("value", "P27", "P19=Q500")
    reason = completions.reasons(question, completions.choose("value")[0], FRANCE)[0]
    assert reason.startswith("this item → place of birth → City 500 → country → France: 240 of the 240")


def test_a_spouse_points_back(store):
    assert first(store, "value", "P26", store.item("Bo"))["context"] == "Q2000"


@given(
    st.sampled_from(TARGETS),
    st.sampled_from(["P39", "P27", "P2048", "P26", "P9999"]),
    st.lists(st.sampled_from(["P31=Q5", "P27=Q30", "P27=Q142", "P19=Q501", "P26=Q1001", "P7=Q7", "P18"])),
    st.lists(st.sampled_from(["P580", "P813", "P1534", "P7"])),
)
def test_lists_are_sorted_nested_and_hold_nothing_that_was_given(store, target, prop, terms, others):
    others = others if target in TARGETS[2:] else []
    short, long = (store.complete(target, prop, terms, BOTH, top, given=others, all=True) for top in (2, 500))
    for name, listed in long.items():
        ids, scores = [s.id for s in listed], [s.score for s in listed]
        assert listed[:2] == short[name] and len(set(ids)) == len(ids)
        assert scores == pytest.approx(sorted(scores, reverse=True)) and all(0 <= s <= 1 for s in scores)
        assert not any(each in others or f"{prop}={each}" in terms for each in ids)
        assert name == "frequency" or sum(scores) <= 1.0001


@pytest.mark.parametrize("target", TARGETS)
def test_a_kept_model_answers_as_the_fitted_one_did(store, target):
    question = target, "P2048" if target == "unit" else "P39", ["P31=Q5", "P19=Q501"]
    fitted, again = store.complete(*question), open_store(store.path)
    assert not again.needs_training(again.completions.choose(target)[0])
    assert fitted["context"] and again.complete(*question) == fitted


def test_the_smallest_stores(tmp_path):
    one = built(tmp_path, [item(1, {39: [statement(5, [580], [[248]])], 2048: [statement(unit=METRE)]})])
    offered = [first(one, target, "P2048" if target == "unit" else "P39")["context"] for target in TARGETS]
    assert offered == ["Q5", f"Q{METRE}", "P580", "P248"]
    bare = built(tmp_path, [item(1, {18: [statement()]})], "bare")
    assert bare.complete("value", "P18", rankers=BOTH) == {"frequency": [], "context": []}


def test_the_exact_counts_speak_for_a_property_that_the_sample_lacks(tmp_path):
    members = [item(n, {1000 + n % 30: [statement(None, [600 + n % 30])]}) for n in range(1, 301)]
    store = built(tmp_path, members, sample=8)
    assert all(
        first(store, "qualifier", f"P{1000 + n}", all=True)["context"] == f"P{600 + n}" for n in range(30)
    )


def test_the_gradients_of_the_network():
    rng = np.random.default_rng(0)
    weights = {name: rng.normal(0, 0.2, w.shape) for name, w in weighing._untrained(5, 2, rng).items()}
    batch = rng.normal(size=(3, 4, 5)), np.arange(4) < [[4], [2], [3]], np.array([0, 1, 1])
    right = np.eye(5)[[1, 4, 2]]

    def loss(changed):
        return -np.log((weighing._Pass(weights | changed, *batch).chances * right).sum(axis=1)).sum()

    forward = weighing._Pass(weights, *batch)
    for name, gradient in forward.gradients(forward.chances - right).items():
        step = 1e-3 * rng.normal(size=gradient.shape)
        slope = (loss({name: weights[name] + step}) - loss({name: weights[name] - step})) / 2
        assert slope == pytest.approx((gradient * step).sum(), rel=0.03, abs=2e-5), name


def test_the_denoiser_learns_what_no_sum_of_traits_can():
    rng = np.random.default_rng(0)
    left, right = rng.integers(2, size=(2, 2100))
    rows = np.hstack(
        [np.eye(2)[left].repeat(4, axis=1), np.eye(2)[right].repeat(4, axis=1), np.eye(2)[left ^ right]]
    )
    rows = np.hstack([np.ones((len(rows), 1)), rows]).astype(np.float32)
    weights = denoiser.train(csr_array(rows), np.array([17, 18]), rng)
    guessed = [denoiser.logits(weights, np.flatnonzero(row[:17]), 2).argmax() for row in rows[:30]]
    assert guessed == (left ^ right)[:30].tolist()


@given(st.lists(st.lists(st.booleans(), min_size=5, max_size=5), min_size=1, max_size=8))
def test_the_regression_equals_one_on_every_way_of_hiding_a_value(rows):
    x = np.array([[1, *row] for row in rows], np.float32)
    shown, wanted = [], []
    for row in x:
        weight, scale = row[:3].sum() ** -0.25, max(row.sum() - 1, 1) ** -regression._DAMPING
        for hidden in np.flatnonzero(row[:3]):
            shown.append(weight * scale * (row - np.eye(6)[hidden]))
            wanted.append(weight * np.eye(3)[hidden])
    shown, wanted = np.array(shown), np.array(wanted)
    plain = np.linalg.solve(shown.T @ shown + regression._RIDGE * np.eye(6), shown.T @ wanted)
    assert regression._solve(csr_array(x), np.arange(3), x[:, :3].sum(axis=1)) == pytest.approx(
        plain, abs=1e-5
    )


def test_only_a_quantity_gets_a_unit_and_an_unknown_property_is_named(tmp_path):
    store = built(
        tmp_path,
        [*entities(), {"id": "P27", "datatype": "wikibase-item", "labels": {"en": {"value": "citizenship"}}}],
    )
    assert store.complete("unit", "P2048")["context"]
    assert store.complete("unit", "P27") == {"context": []}
    with pytest.warns(Notice, match="No item in this store has P9999"):
        store.complete("unit", "P9999")
