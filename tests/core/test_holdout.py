from collections import Counter

import pytest
from corpora import generate, item, spelled, store_of

from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.rankers.registry import built_in
from propsuggest.core.terms import format_term


def described(corpus, antecedents):
    rules = {term: corpus.rules(term) for term in antecedents}
    return {
        "size": corpus.size,
        "properties": list(
            zip(corpus.properties.ids.tolist(), corpus.properties.counts.tolist(), strict=True)
        ),
        "rules": {t: r and (r.support, r.consequents.tolist(), r.counts.tolist()) for t, r in rules.items()},
        "sets": Counter(dict(zip(map(spelled, corpus.sets), corpus.sets.counts.tolist(), strict=True))),
        "set terms": corpus.sets.terms.tolist(),
        "sample": dict(zip(corpus.sample.ids.tolist(), corpus.sample, strict=True)),
        "sample terms": corpus.sample.terms.tolist(),
    }


def test_subtracting_equals_rebuilding(generated, tmp_path):
    items, store = generated
    held = store.experiments.prepare(Settings(items=15)).corpus
    rest = {number: each for number, each in enumerate(items, 1) if number not in held.held_out}
    rebuilt = store_of(tmp_path, rest).corpus
    antecedents = store.corpus.sets.terms.tolist()
    assert len(rest) == len(items) - 15
    assert described(held, antecedents) == described(rebuilt, antecedents)


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """A store in which the test items, and they alone, have P7777 and the class Q7777."""
    folder, items = tmp_path_factory.mktemp("leak"), [each | item("P1 P2 P3 P4") for each in generate(5, 300)]
    tested = store_of(folder, items, "plain").experiments.prepare(Settings(items=60)).held.ids
    items = [each | item("P7777 P31=Q7777") if n in tested else each for n, each in enumerate(items, 1)]
    return store_of(folder, items)


@pytest.mark.parametrize("name", built_in())
def test_no_ranker_suggests_what_only_test_items_have(marked, name):
    (choice,) = marked.choose(name)
    assert "P7777" in [s.property for s in marked.suggest("P31=Q7777", name, top=100)[name]]
    assert not marked.models.needs_training(choice, marked.corpus, 0)

    experiment = marked.experiments.prepare(Settings(items=60))
    assert all(7777 in whole for whole in experiment.held)
    ranker = marked.models.fit(choice, experiment.corpus, 0)
    lists = ranker.suggest([case.shown for case in experiment.cases], 100)
    assert any(lists)
    assert "P7777" not in {format_term(c.property) for candidates in lists for c in candidates}
    run = marked.evaluate(name, protocol="leave-one-out", items=60)
    assert 7777 not in run.systems[name].parts["ranking"]
