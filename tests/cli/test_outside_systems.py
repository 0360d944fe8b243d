"""Systems that see only what `export cases` writes, and answer in a TREC run."""

import csv
import json
import shlex
from collections import Counter, defaultdict
from itertools import pairwise

import pytest
from commands import call
from corpora import item, store_of
from histories import ITEMS, ORDERS, ordered_store

from propsuggest.core.errors import UsageError
from propsuggest.store import open_store
from propsuggest.store.experiments.reruns import choices_of, command_of_run


def training(folder):
    items = defaultdict(list)
    with (folder / "train.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            items[row["item"]].append(row)
    return items


def cases(folder):
    return [json.loads(line) for line in (folder / "cases.jsonl").read_text().splitlines()]


def independent_wd(folder):
    support, together = Counter(), defaultdict(Counter)
    for rows in training(folder).values():
        properties = {row["property"] for row in rows}
        classes = {
            f"{r['property']}={r['value']}" for r in rows if r["property"] in ("P31", "P279") and r["value"]
        }
        for antecedent in properties | classes:
            support[antecedent] += 1
            together[antecedent].update(properties)
    lines = []
    for case in cases(folder):
        had = {term.partition("=")[0] for term in case["terms"]}
        classes = {term for term in case["terms"] if "=" in term and support[term]}
        scores = Counter()
        for antecedent in classes | had - {term.partition("=")[0] for term in classes}:
            scores.update({prop: n / support[antecedent] for prop, n in together[antecedent].items()})
        ranked = sorted(scores, key=lambda p: (-round(scores[p], 9), -support[p], int(p[1:])))
        lines += [f"{case['case']} Q0 {p} {n} {round(scores[p], 9)} mine\n" for n, p in enumerate(ranked, 1)]
    return lines


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    store_of(
        folder, {n: terms | item(f"P{1000 + n % 24} P{1000 + n % 7}") for n, terms in ITEMS.items()}, "later"
    )
    return ordered_store(folder)


def exported(store, folder, *options):
    result = call("export", "cases", "--store", store.path, "--output", folder, *options)
    assert result.status == 0, result.err
    return folder


def scored(store, file, lines, *options):
    file.write_text("".join(lines), "utf-8")
    given = "--ranker", "WD", "--predictions", f"mine={file}", "--format", "json"
    return call("evaluate", "--store", store.path, *given, *options)


@pytest.mark.parametrize(
    "options",
    [
        "--protocol leave-one-out --items 30 --seed 3",
        "--protocol history",
        "--later {}/later.db",
        "--protocol history --shown 2 --without identifiers --train-fraction 0.5",
        "--protocol leave-one-out --split validation --without test-half,identifiers",
    ],
)
def test_an_independent_wd_scores_level_and_sees_no_test_item(store, tmp_path, options):
    options = [word.format(store.path.parent) for word in options.split()]
    folder = exported(store, tmp_path / "new" / "cases", *options)
    result = scored(store, tmp_path / "mine.run", reversed(independent_wd(folder)), *options).json
    run = store.runs.load(result["run"])
    assert result["rankers"]["mine"] == result["rankers"]["WD"] and result["rankers"]["WD"]["hit@10"] > 0.3
    for name, values in run.systems["WD"].parts.items():
        assert run.systems["mine"].parts[name].tolist() == values.tolist(), name
    assert result["tables"]["significance"][0]["Wilcoxon p"] == 1

    trained = training(folder)
    assert len(trained) == run.systems["WD"].details["learned_from"]["rules"]
    assert not trained.keys() & {f"Q{number}" for number in run.cases["item"]}
    for name, rows in trained.items():
        order = ORDERS[int(name[1:])]
        assert {row["property"]: int(row["position"]) for row in rows} == {
            p: n for n, p in enumerate(order, 1)
        }

    again = call(*shlex.split(command_of_run(store, run))[1:], "--format", "json").json
    assert again["rankers"] == result["rankers"]
    with pytest.raises(UsageError, match="answered in a file"):
        choices_of(run, ["mine"])


def test_cases_tell_neither_their_item_nor_its_order(store, tmp_path):
    asked = cases(exported(store, tmp_path, "--protocol", "history"))
    assert all(list(case) == ["case", "terms"] for case in asked)
    assert [case["case"].partition("-")[2] for case in asked] == [str(n + 1) for n in range(len(asked))]
    sets = [set(case["terms"]) for case in asked]
    assert sum(a < b for a, b in pairwise(sets)) < len(sets) / 4
    plain = [[int(term[1:]) for term in case["terms"] if "=" not in term] for case in asked]
    assert plain == list(map(sorted, plain))
    assert call("build", tmp_path / "train.tsv", "--store", tmp_path / "own.db").status == 0
    assert open_store(tmp_path / "own.db").summary.items == len(training(tmp_path))


LOO = "--protocol", "leave-one-out"


@pytest.fixture(scope="module")
def lines(store, tmp_path_factory):
    return independent_wd(exported(store, tmp_path_factory.mktemp("cases"), *LOO))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: [*lines, lines[0]], "repeated cases: {}"),
        (lambda lines: [*lines, f"{lines[0].split()[0]} Q0 P77 1 0.001 other\n"], "repeated cases: {}"),
        (lambda lines: [*lines, "Q42 Q0 P21 1 1 mine\n"], "unknown cases: Q42"),
        (lambda lines: [*lines, "Q42 P21 1\n"], "does not have six fields"),
        (lambda _: ["a Q0 birth 1 1 mine\n"], "Line 1 of"),
        (lambda _: ["a Q0 P1 1 nan mine\n"], "NaN"),
        (lambda _: ["a Q0 P1 1 0,5 mine\n"], "not a number"),
        (lambda _: ["\n"], "is empty"),
    ],
)
def test_a_faulty_file_is_refused(store, tmp_path, lines, change, message):
    result = scored(store, tmp_path / "mine.run", change(lines), *LOO)
    assert result.status == 1 and message.format(lines[0].split()[0]) in " ".join(result.err.split())


@pytest.mark.parametrize("other", ["--seed 1", "--items 5", "--train-fraction 0.9", "--split validation"])
def test_a_file_for_other_cases_is_refused(store, tmp_path, lines, other):
    result = scored(store, tmp_path / "mine.run", lines, *LOO, *other.split())
    assert result.status == 1 and "made for other cases" in " ".join(result.err.split())


def test_missing_cases_are_named_and_count_as_empty_lists(store, tmp_path, lines):
    gone, empty = lines[0].split()[0], lines[-1].split()[0]
    kept = [line.replace("\n", "\r\n") for line in lines if line.split()[0] not in (gone, empty)]
    result = scored(store, tmp_path / "mine.run", ["\ufeff", *kept, f"{empty}\tQ0\tnone\t1\t0\tmine"], *LOO)
    size = result.json["items"]
    assert f"missing 1 of {size} cases, which count as empty lists: {gone}." in " ".join(result.err.split())
    assert f"lacks 1 of {size}" in " ".join(result.json["notes"])
    assert {row["ranker"]: row["no candidate"] for row in result.json["tables"]["lists"]}["mine"] == 2 / size


def test_what_cannot_be_answered_from_a_file_is_refused(store, tmp_path, lines):
    result = call(
        "export", "cases", "--store", store.path, "--protocol", "reconstruction", "--output", tmp_path
    )
    assert result.status == 2 and "leave-one-out" in result.err and not list(tmp_path.iterdir())
    file = tmp_path / "mine.run"
    assert "another name" in scored(store, file, lines, *LOO, "--predictions", f"WD={file}").err
    assert "NAME=FILE" in call("evaluate", "--store", store.path, "--predictions", file).err
