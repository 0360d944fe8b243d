"""What the extension is told, without the server around it."""

import json
import random

import numpy as np
import pytest
from corpora import generate, item, store_of
from hypothesis import given
from hypothesis import strategies as st

from propsuggest.core.errors import UsageError
from propsuggest.core.rankers.base import Ranker
from propsuggest.core.rankers.registry import built_in
from propsuggest.core.ranking import Scores
from propsuggest.store.serving.recommender import Recommender


class Logits(Ranker):
    def fit(self, corpus, seed, progress):
        self.logits = np.log(corpus.properties.counts / corpus.size) - 5

    def score(self, items):
        return Scores(np.tile(self.logits, (len(items), 1)))


def asker(store, ranker):
    recommender = Recommender(store, store.ranker(store.choose(ranker)[0]), store.holding_back())

    def ask(properties="", types="", body=None):
        body = (
            json.dumps({"Properties": properties.split(), "Types": types.split()}) if body is None else body
        )
        answer = json.loads(recommender.answer(body if isinstance(body, bytes) else body.encode()))
        return {each["property"]: each["probability"] for each in answer["recommendations"]}

    return ask


def suggested(store, terms, ranker):
    (found,) = store.suggest(terms, ranker, top=500).values()
    return {each.property: each.score for each in found}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    subclasses = [item("P279=Q5 P3000")] * 3 + [item("P31=Q11 P279=Q5 P3001"), item("P31=Q5 P279=Q14 P3002")]
    return store_of(tmp_path_factory.mktemp("store"), generate(3, 200) + subclasses)


@pytest.mark.parametrize(
    "ranker",
    [f"{name},effort=0.05" if name in ("next", "neural") else name for name in built_in()] + [Logits],
)
def test_every_ranker_keeps_its_order_on_a_probabilitys_scale(store, ranker):
    ask, generator = asker(store, ranker), random.Random(1)
    for whole in generate(4, 15):
        plain = generator.sample(sorted(t for t in whole if "=" not in t), 2 if len(whole) > 3 else 1)
        types = ["Q5"] if "P31=Q5" in whole and "P279" not in plain else []
        answer = ask(" ".join(plain), " ".join(types))
        assert list(answer) == list(suggested(store, plain + ["P31=Q5"] * len(types), ranker))
        assert list(answer.values()) == sorted(answer.values(), reverse=True)
        assert all(0 < chance <= 1 for chance in answer.values())
    assert sum(chance > 0.05 for chance in ask("P31", "Q5").values()) >= 7


@pytest.mark.parametrize("ranker", ["SchemaTree", "Recoin", "popularity", "neural,effort=0.05"])
def test_shares_and_probabilities_stay_as_they_are(store, ranker):
    expected = suggested(store, ["P31=Q11", "P1000"], ranker)
    assert asker(store, ranker)("P31 P1000", "Q11") == pytest.approx(expected, abs=1e-11)


def test_next_gives_the_chance_in_seven_draws_and_wd_the_extensions_own_rating(store):
    terms, learned = ["P31=Q11", "P1000"], "next,effort=0.05"
    draws = {prop: 1 - (1 - score) ** 7 for prop, score in suggested(store, terms, learned).items()}
    assert asker(store, learned)("P31 P1000", "Q11") == pytest.approx(draws, abs=1e-11)
    assert asker(store, learned)() == pytest.approx(suggested(store, [], learned))
    means = {prop: score / 2 for prop, score in suggested(store, terms, "WD").items()}
    assert asker(store, "WD")("P31 P1000", "Q11") == pytest.approx(means)


@pytest.mark.parametrize(
    ("properties", "types", "terms"),
    [
        ("P31 P1000 P1000 P1000", "Q5", "P31=Q5 P1000"),
        ("P31 P31", "Q5 Q5", "P31=Q5"),
        ("", "Q5", "P31=Q5"),
        ("P1000", "Q14", "P279=Q14 P1000"),
        ("P279", "Q5", "P279=Q5"),
        ("P31 P279", "Q11 Q5", "P31=Q11 P279=Q5"),
        ("P279 P31", "Q14 Q5", "P31=Q5 P279=Q14"),
        ("P31 P279", "Q14 Q11", "P31=Q11 P279=Q14"),
        ("P31 P279", "Q14", "P31 P279=Q14"),
        ("P31 P1000", "Q987654", "P31 P1000"),
        ("P1000 P987654 Q5 P0 P-1 P99999999999999999999 é", "Q987654 P31 L1", "P1000"),
        ("P987654", "Q987654", ""),
        ("p1000 http://www.wikidata.org/prop/direct/P31", "t#Q5", "P31=Q5 P1000"),
    ],
)
@pytest.mark.parametrize("ranker", ["SchemaTree", "WD_context"])
def test_a_request_stands_for_these_terms(store, ranker, properties, types, terms):
    answer = asker(store, ranker)(properties, types)
    assert answer
    assert list(answer) == list(suggested(store, terms.split(), ranker))


@pytest.mark.parametrize("ranker", ["WD_context", "SchemaTree", "factorization"])
def test_an_item_that_has_everything_gets_an_empty_list(store, ranker):
    assert asker(store, ranker)(" ".join(f"P{prop}" for prop in store.corpus.properties.ids)) == {}


def test_keys_have_any_case_and_may_be_left_out(store):
    ask = asker(store, "SchemaTree")
    assert ask(body='{"properties": ["P31"], "TYPES": ["Q5"], "lang": 1}') == ask("P31", "Q5") != ask("P31")
    assert ask(body="{}") == ask(body='{"Properties": null}') == ask()


def test_another_wikibase_has_its_own_classifier_or_none(tmp_path):
    items = [item("P1=Q1 P2")] * 2 + [item("P1=Q2 P3")] * 3
    classed = store_of(tmp_path, items, classifiers=["P1"], wikidata=False)
    assert asker(classed, "SchemaTree")("", "Q1") == {"P2": 1}
    labels = tmp_path / "labels.csv"
    labels.write_text("id,language,label\nP31,en,colour\nP279,en,weight\n")
    plain = store_of(tmp_path, items, "plain", wikidata=False, labels=[labels])
    assert plain.corpus.classifiers == ()
    assert asker(plain, "SchemaTree")("P1", "Q1") == {"P3": 0.6, "P2": 0.4}


def test_five_hundred_of_many_and_none_that_is_held_back(tmp_path):
    items = [item(f"P31=Q5 P646 P{10_000 + n} P{10_000 + n // 2}") for n in range(700)]
    wide = store_of(tmp_path, items, wikidata=True)
    answer = asker(wide, "SchemaTree")("P31", "Q5")
    assert list(answer) == list(suggested(wide, ["P31=Q5"], "SchemaTree"))
    assert len(answer) == 500
    assert "P646" not in answer


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.sampled_from(["P31", "P279", "Q5", "Q14"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["Properties", "types"]), inner),
)


@given(JSON.map(json.dumps) | st.binary() | st.sampled_from([b'{"types": ["\xff"]}', '{"a":' + "[" * 99_999]))
def test_any_body_is_answered_or_refused_with_an_example(store, body):
    try:
        assert all(0 < chance <= 1 for chance in asker(store, "WD")(body=body).values())
    except UsageError as error:
        assert '{"Properties"' in str(error)
