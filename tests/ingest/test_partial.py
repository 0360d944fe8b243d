import gzip
import io
import json
import sys

import pytest
from building import ITEMS, dump, entities, entity, random_items, sample_of, table, triples

from propsuggest.core.errors import InputError
from propsuggest.store.ingest.pipeline import build

OPEN = dump().removesuffix("\n]\n") + ",\n"
MANY = random_items(200)


def test_an_open_array_in_a_plain_file_is_partial(built):
    summary = built(OPEN)
    assert (summary.items, summary.caveats) == (3, ["partial"])


def test_an_open_array_on_standard_input_is_partial(store, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(OPEN.encode())))
    summary = build("-", store, wikidata=False)
    assert (summary.items, summary.partial, summary.sources) == (3, True, ["standard input"])


def test_json_lines_are_whole(built):
    assert not built("\n".join(map(json.dumps, entities()))).partial


@pytest.mark.parametrize(
    ("content", "items"),
    [
        (gzip.compress(b"[\n") + gzip.compress(OPEN[2:].encode()), 3),
        (gzip.compress(dump().encode(), 0)[:-40], 2),
        (gzip.compress(table().encode(), 0)[:-25], 2),
        (dump()[:-30], 2),
        (triples()[:-130], 2),
    ],
    ids=["between members", "within a member", "a table", "within a line", "within a triple"],
)
def test_a_cut_off_file_needs_allow_partial(built, store, tmp_path, content, items):
    with pytest.raises(InputError, match=r"cut off.* lines were read.*--allow-partial"):
        built(content)
    assert [path.name for path in tmp_path.iterdir()] == ["source-0"]
    summary = built(content, allow_partial=True)
    assert (summary.items, summary.partial) == (items, True)
    assert sample_of(store).items() <= ITEMS.items()
    assert str(tmp_path) not in str(summary)


def test_a_broken_line_is_refused_by_number_or_counted(built, small_blocks):
    lines = dump(entities(random_items(30))).splitlines(keepends=True)
    lines[24] = lines[27] = "{oops},\n"
    with pytest.raises(InputError, match=r"line 25: .*--skip-broken"):
        built("".join(lines))
    summary = built("".join(lines), skip_broken=True)
    assert (summary.items, summary.skipped, summary.partial) == (28, {"broken lines": 2}, False)


def test_line_numbers_count_the_title_and_the_header(built):
    with pytest.raises(InputError, match="line 12: 'x' is not an item id"):
        built("Title\n" + table() + "x\tP1\t\n")


@pytest.mark.parametrize("form", [lambda items: dump([entity("Q1"), *entities(items)]), table, triples])
def test_limit_keeps_the_first_items_whole(built, store, monkeypatch, form):
    monkeypatch.setattr("propsuggest.store.sources.blocks.BLOCK_BYTES", 1500)
    summary = built(form(MANY), "never opened", limit=70)
    assert (summary.items, summary.partial) == (70, True)
    assert sample_of(store) == dict(list(MANY.items())[:70])


def test_a_limit_that_is_not_passed_leaves_the_store_whole(built):
    assert not built(dump(), limit=3).partial


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[\n]\n", "holds no items"),
        ("item,property\n", "holds no items"),
        ('{"id": "M1", "statements": {}}', "MediaInfo entities: 1"),
        ('{"error": {"info": "No such entity"}}', "No such entity"),
        ("id,label\nP31,is a\n", "give it as --labels"),
    ],
)
def test_an_empty_corpus_says_what_the_file_holds(built, tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        built(content)
    assert [path.name for path in tmp_path.iterdir()] == ["source-0"]
