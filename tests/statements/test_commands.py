import json
import shlex
from collections import Counter

import numpy as np
import pytest
from commands import call
from statement_data import CUBIT, SENATOR, built, entities, people

from propsuggest.core.evaluation.settings import Settings
from propsuggest.core.progress import silent
from propsuggest.store.experiments.reruns import command_of_run


def suggest(store, target, *arguments):
    return call("suggest", "--store", store.path, "--target", target, "--format", "json", *arguments)


def ids(result):
    return [record.get("property") or record["value"] for record in result.json["context"]]


def test_the_shape_of_the_json_and_a_batch(store, tmp_path):
    one = suggest(store, "qualifier", "P31=Q5", "--statement", f"P39=Q{SENATOR}", "--with", "P580").json
    assert list(one["context"][0].items())[:2] == [("property", "P768"), ("label", "electoral district")]
    assert list(suggest(store, "unit", "--statement", "height").json["context"][0]) == [
        "value",
        "label",
        "score",
    ]
    line = {"terms": ["P31=Q5"], "statement": f"P39=Q{SENATOR}", "with": ["P580"]}
    (tmp_path / "in").write_text(
        json.dumps(line) + '\r\n{"item": "Q1001", "statement": "P39"}\n{"statment": 1}\n'
    )
    result = suggest(store, "qualifier", "--batch", tmp_path / "in")
    answers = list(map(json.loads, result.out.splitlines()))
    assert len(answers) == 2 and answers[0] == one == store.answer(json.dumps(line), "qualifier").json
    assert result.status == 1 and "line 3" in result.err and "statment" in result.err


def test_an_item_that_is_only_a_value_is_known_by_what_points_at_it(store):
    result = suggest(store, "value", "--item", "Q2003", "--statement", "P26")
    assert ids(result)[0] == "Q2002" and "point at it" in result.err
    assert "not in this store" in suggest(store, "value", "--item", "Q2004", "--statement", "P26").err


@pytest.mark.parametrize(
    ("target", "prop", "barred", "said"),
    [
        ("qualifier", "P39", "P1545", "not an allowed qualifier of “position held”: series ordinal (P1545)"),
        ("unit", "P2048", f"Q{CUBIT}", f"not an allowed unit of “height”: cubit (Q{CUBIT})"),
        ("reference", "P39", "P854", "not for references: reference URL (P854)"),
        ("reference", "P39", "P143", "retired: imported from"),
    ],
)
def test_constraints_hold_suggestions_back(store, target, prop, barred, said):
    held, every = (suggest(store, target, "--statement", prop, *more) for more in ([], ["--all"]))
    assert barred in ids(every) and barred not in ids(held) and said in held.err and "Held" not in every.err
    assert ids(held) == [each for each in ids(every) if each in ids(held)]


def test_what_is_not_held_back(store):
    assert "P1545" in ids(suggest(store, "qualifier", "--statement", "P39", "--item", "Q1020"))
    # Its scope keeps it from main statements only.
    assert "P580" in ids(suggest(store, "qualifier", "--statement", "P39"))
    assert "P580" not in ids(suggest(store, "qualifier", "--statement", "P39", "--hide", "P580"))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("suggest --target qualifer --statement P39", "no target 'qualifer'"),
        ("suggest --target unit", "needs --statement"),
        ("suggest --statement P39", "need --target"),
        ("suggest --target value --statement P39=Q5", "Give P39"),
        ("suggest --target value --statement P39 --with P580", "Give none"),
        ("suggest --target value --statement P39 --ranker WD", "Choose frequency or context"),
        ("suggest --ranker context", "add --target"),
        ("evaluate --target unit --protocol history", "Leave out --protocol"),
        ("evaluate --target unit --shown 2", "no use for --shown"),
        ("evaluate --target unit --without identifiers", "no use for --without"),
    ],
)
def test_a_wrong_request_names_the_next_step(store, arguments, said):
    result = call(*arguments.split(), "--store", store.path)
    assert result.status == 2 and said in result.err


@pytest.mark.parametrize("target", ["value", "unit", "qualifier", "reference"])
def test_context_leads_and_the_run_is_reported_like_any(store, target, tmp_path):
    run = store.evaluate(target=target, items=40)
    assert run.figure("context", "hit@1") > run.figure("frequency", "hit@1") + 0.05
    assert run.headline == ["hit@1", "hit@5", "hit@10", "mrr"]
    shown = call("runs", "show", run.id, "--store", store.path)
    assert shown.status == 0 and "hidden in turn" in shown.out and "Measures on 40 items" in shown.out
    again = call(*shlex.split(command_of_run(store, run))[1:], "--output", tmp_path / "run.html")
    assert again.status == 0 and store.runs.load(run.id + 1).figures() == run.figures()


@pytest.mark.parametrize("fraction", [None, 1.0])
def test_frequency_is_measured_as_by_hand(store, fraction):
    run = store.evaluate("frequency", target="qualifier", items=60, train_fraction=fraction)
    qualifiers = {int(each["id"][1:]): set(each["claims"]["P39"][0]["qualifiers"]) for each in people()}
    held = run.cases["item"].tolist()
    counts = Counter(prop for number, props in qualifiers.items() if number not in held for prop in props)

    def rank(hidden, props):
        return 1 + sum(count > counts[hidden] for prop, count in counts.items() if prop not in props)

    by_hand = [np.mean([1 / rank(hidden, qualifiers[n]) for hidden in qualifiers[n]]) for n in held]
    assert run.per_case("frequency", "mrr").tolist() == pytest.approx(by_hand)


@pytest.mark.parametrize("target", ["value", "qualifier"])
def test_a_model_is_the_same_as_if_the_test_items_had_never_been_there(store, target, tmp_path):
    settings, (choice,) = Settings(target, 40), store.completions.choose(target)
    held = {f"Q{number}" for number in store.experiments.prepare(settings).held.ids}
    other = built(tmp_path, [each for each in entities() if each["id"] not in held])
    ours, theirs = store.ranker(choice, silent, settings).state(), other.ranker(choice).state()
    assert all(np.array_equal(ours[name], theirs[name]) for name in theirs)


def test_a_batch_of_json_serves_the_target_property_too(store, tmp_path):
    (tmp_path / "in").write_text('{"terms": ["P31=Q5"]}\n{"item": "Q2000"}\n{"statement": "P39"}\n')
    result = suggest(store, "property", "--batch", tmp_path / "in")
    assert list(map(json.loads, result.out.splitlines())) == [
        suggest(store, "property", "P31=Q5").json,
        suggest(store, "property", "--item", "Q2000").json,
    ]
    assert result.status == 1 and "line 3" in result.err and "--target value" in result.err
