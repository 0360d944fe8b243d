"""Qualifier and reference rules against a plain count, from the build to `export rules`."""

import csv
import gzip
import json
import random
from collections import Counter

import pytest
from commands import call
from hypothesis import given, settings
from hypothesis import strategies as st
from statement_data import built, item, statement

from propsuggest.core.terms import make_term
from propsuggest.store import build_store, open_store
from propsuggest.store.ingest.claims import Thinning
from propsuggest.store.sources import blocks

PROPERTIES = st.lists(st.sampled_from([39, 580, 582, 248, 813]), unique=True, max_size=3)
STATEMENTS = st.builds(
    statement,
    st.sampled_from([None, 5, 6]),
    PROPERTIES,
    st.lists(PROPERTIES, max_size=2),
    rank=st.sampled_from(["normal", "preferred", "deprecated"]),
)
CLAIMS = st.dictionaries(st.sampled_from([31, 39, 580]), st.lists(STATEMENTS, min_size=1, max_size=3))
ITEMS = st.lists(st.builds(item, st.integers(1, 6), CLAIMS), max_size=10)
PLAIN = item(9, {31: [statement(5)], 18: [statement()]})


def plain_count(entities):
    counts, having = Counter(), Counter()
    for entity in {each["id"]: each for each in entities if each["id"][0] == "Q"}.values():
        for prop, statements in (entity["claims"] or {}).items():
            for one in (one for one in statements if one["rank"] != "deprecated"):
                cited = {p for reference in one.get("references", ()) for p in reference["snaks"]}
                for context, parts in (("qualifier", one.get("qualifiers") or ()), ("reference", cited)):
                    having[context, prop] += bool(parts)
                    counts.update((context, prop, part) for part in parts)
    return {key: (count, count / having[key[:2]]) for key, count in counts.items()}


def exported(store):
    result = call("export", "rules", "--store", store, "--output", "-", "--min-probability", 0)
    rows = [row for row in csv.DictReader(result.out.splitlines()) if row["context"] != "item"]
    assert result.status == 0 and not any(row["qid1"] for row in rows)
    keys = [(row["context"], f"P{row['pid1']}", f"P{row['pid2']}") for row in rows]
    return {
        k: (int(r["count"]), float(r["probability"])) for k, r in zip(keys, rows, strict=True)
    }, result.err


@settings(max_examples=6)
@given(ITEMS, st.integers(1, 8))
def test_exported_rows_equal_a_plain_count_whatever_is_sampled(tmp_path_factory, members, sample):
    store = built(tmp_path_factory.mktemp("counts"), [PLAIN, *members], sample=sample)
    assert exported(store.path)[0] == plain_count(members)


def test_real_entities_with_repeated_ids(real_data, tmp_path):
    import bz2

    source = real_data / "wikidata" / "dumps" / "2019-edited-items.json.bz2"
    lines = [line.strip().rstrip(",") for line in bz2.decompress(source.read_bytes()).decode().split("\n")]
    build_store(source, tmp_path / "real.db", sample=50)
    counted = plain_count(json.loads(line) for line in lines if len(line) > 2)
    assert len(counted) > 100 and exported(tmp_path / "real.db")[0] == counted


def test_held_out_counts_are_those_of_a_store_without_the_items(store, tmp_path):
    from statement_data import entities

    sample = store.corpus.sample
    held = store.corpus.without(sample.select(sample.ids % 3 == 0))
    other = built(
        tmp_path, [each for each in entities() if each["id"][0] == "P" or int(each["id"][1:]) % 3]
    ).corpus
    assert held.claims.codes.tolist() == other.claims.codes.tolist()
    for context in ("qualifier", "reference"):
        ours, theirs = (corpus.statement_rules(context, 39) for corpus in (held, other))
        assert (ours.support, ours.counts.tolist()) == (theirs.support, theirs.counts.tolist())


def test_only_items_that_may_be_drawn_keep_their_values_while_staged(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 40_000)
    thinned, real = [], Thinning.thinned
    monkeypatch.setattr(Thinning, "thinned", lambda *given: thinned.append(real(*given)) or thinned[-1])
    members = [
        item(n, {39: [statement(n + 7, [580])]}) for n in random.Random(0).sample(range(1, 10**6), 4000)
    ]
    store = built(tmp_path, members, sample=40)
    assert any(table is not None for table in thinned)
    parts = store.corpus.claims.parts("qualifier")
    assert parts.terms.tolist() == [make_term(39, n + 7) for n in store.corpus.sample.ids.tolist()]
    assert exported(store.path)[0] == {("qualifier", "P39", "P580"): (4000, 1.0)}


@pytest.mark.parametrize(
    ("rows", "counted"),
    [
        (
            "Q1,P39,Q5,P580,Q7,P580,Q8,P582,Q9\nQ2,P31,Q5\nQ1,P39,Q5,P580,Q7\nQ2,P39,Q6\n",
            {("qualifier", "P39", "P580"): (2, 1.0), ("qualifier", "P39", "P582"): (1, 0.5)},
        ),
        ("Q1\tP39\tQ5\tP580\tQ7\nQ2\tP39\tQ5\tP580\tQ7\n", {("qualifier", "P39", "P580"): (2, 1.0)}),
    ],
)
def test_wd50k_rows(tmp_path, rows, counted):
    (tmp_path / "train.txt").write_text(rows)
    build_store(tmp_path / "train.txt", tmp_path / "s.db")
    found, said = exported(tmp_path / "s.db")
    assert found == counted and "no reference rules" in said
    assert open_store(tmp_path / "s.db").corpus.claims.parts("qualifier").terms[0] == make_term(39, 5)


def test_the_rest_api_gives_the_same_statements(tmp_path):
    def part(prop, content):
        return {"property": {"id": prop}, "value": {"type": "value", "content": content}}

    height = part("P2048", {"amount": "+2", "unit": "http://www.wikidata.org/entity/Q11573"})
    height |= {
        "qualifiers": [part("P585", "x")],
        "references": [{"parts": [part("P248", "Q9"), part("P813", "x")]}],
    }
    rest = built(tmp_path, [{"id": "Q1", "statements": {"P2048": [height]}}], "rest")
    dump = built(tmp_path, [item(1, {2048: [statement(None, [585], [[248, 813]], 11573)]})])
    assert rest.corpus.claims.codes.tolist() == dump.corpus.claims.codes.tolist()
    assert rest.summary.statements == {"qualifier": 1, "reference": 1, "unit": 1}


def test_a_store_with_only_items_rules_says_so(tmp_path):
    store = built(tmp_path, [PLAIN, item(1, {2048: [statement(unit="1")]})])
    assert "only items' rules" in exported(store.path)[1]
    for target in ("qualifier", "reference", "unit"):
        refused = call("suggest", "--store", store.path, "--target", target, "--statement", "P31")
        assert refused.status == 1 and f"no {target}s to learn from" in refused.err


def test_frequency_on_a_published_table_gives_its_probabilities(real_data, tmp_path):
    source = real_data / "wikidata" / "propertypairs" / "2016-05-23.csv.gz"
    with gzip.open(source, "rt") as file:
        header, *lines = file.readlines()
    kept = [line for line in lines if line.startswith("39,")]
    (tmp_path / "pairs.csv").write_text(header + "".join(kept))
    build_store(tmp_path / "pairs.csv", tmp_path / "s.db")
    for context in ("qualifier", "reference"):
        rows = [row for row in csv.reader(kept) if row[5] == context]
        offered = open_store(tmp_path / "s.db").complete(context, "P39", top=99, all=True)["frequency"]
        assert rows and {s.id: s.score for s in offered} == pytest.approx(
            {f"P{r[2]}": float(r[4]) for r in rows}
        )
